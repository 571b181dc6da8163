package serin

import (
	"context"
	"net"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "serin.invalid/serin/internal/configpb"
)

// A fakeReplica does what the real service cannot be made to, and shows what a client has sent.
type fakeReplica struct {
	pb.UnimplementedConfigServiceServer
	address string
	// answer is for each subscription. If it is nil, there is none.
	answer    atomic.Pointer[pb.WatchResponse]
	peerList  atomic.Pointer[[]string]
	responses chan *pb.WatchResponse
	requests  chan *pb.WatchRequest
}

func startReplica(t *testing.T, answer *pb.WatchResponse, options ...grpc.ServerOption) *fakeReplica {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r := &fakeReplica{
		address:   listener.Addr().String(),
		responses: make(chan *pb.WatchResponse),
		requests:  make(chan *pb.WatchRequest, 1000),
	}
	r.answer.Store(answer)
	r.peerList.Store(new([]string))
	server := grpc.NewServer(options...)
	pb.RegisterConfigServiceServer(server, r)
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return r
}

func (r *fakeReplica) Watch(call pb.ConfigService_WatchServer) error {
	key := metadata.ValueFromIncomingContext(call.Context(), "authorization")
	if key != nil && key[0] != "Bearer good" {
		return status.Error(codes.Unauthenticated, "a bad key")
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for request, err := call.Recv(); err == nil; request, err = call.Recv() {
			if r.requests <- request; request.GetGoodbye() != nil {
				return
			}
		}
	}()
	for response := r.answer.Load(); ; {
		if response != nil {
			call.Send(response)
		}
		select {
		case response = <-r.responses:
		case <-ended:
			return nil
		}
	}
}

func (r *fakeReplica) GetConfig(
	_ context.Context, request *pb.GetConfigRequest,
) (*pb.GetConfigResponse, error) {
	if view := r.answer.Load().Updates[0].View; view.Id != request.ViewId {
		return &pb.GetConfigResponse{View: view}, nil
	}
	return &pb.GetConfigResponse{}, nil
}

func (r *fakeReplica) ListReplicas(
	context.Context, *pb.ListReplicasRequest,
) (*pb.ListReplicasResponse, error) {
	return &pb.ListReplicasResponse{Addresses: *r.peerList.Load()}, nil
}

// await returns the next part of a request that get finds.
func await[T any](t *testing.T, r *fakeReplica, get func(*pb.WatchRequest) *T) *T {
	t.Helper()
	for {
		if part := get(receive(t, r.requests)); part != nil {
			return part
		}
	}
}

func (r *fakeReplica) hasHeardGoodbye() bool {
	for len(r.requests) > 0 {
		if (<-r.requests).GetGoodbye() != nil {
			return true
		}
	}
	return false
}
