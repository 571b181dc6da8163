package serin

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	pb "serin.invalid/serin/internal/configpb"
)

const (
	tlsScheme   = "grpcs://"
	callTimeout = 2 * time.Second
	// Every namespace at its full size.
	maxMessageBytes = maxNamespaces * (4 << 20)
)

var wrongScheme = regexp.MustCompile(`(?i)^(http|grpc)s?://`)

func cutTLSScheme(address string) (target string, found bool) {
	if len(address) >= len(tlsScheme) && strings.EqualFold(address[:len(tlsScheme)], tlsScheme) {
		return address[len(tlsScheme):], true
	}
	return address, false
}

func usesTLS(address string) bool {
	_, found := cutTLSScheme(address)
	return found
}

func isAddress(address string) bool {
	target, _ := cutTLSScheme(address)
	return strings.Contains(target, ":") && isGraphic(target) && !wrongScheme.MatchString(target)
}

// authorities returns those in caFile, or if that is empty, the system's.
func authorities(caFile string) (*x509.CertPool, error) {
	if caFile == "" {
		return x509.SystemCertPool()
	}
	text, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("the TLS CA file: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("the TLS CA file %q has no certificate in PEM form", caFile)
	}
	if strings.Count(string(text), "-BEGIN CERTIFICATE-") > strings.Count(string(text), "-END CERTIFICATE-") {
		return nil, fmt.Errorf("the TLS CA file %q is cut off in a certificate", caFile)
	}
	return pool, nil
}

// A replica is a connection to one. None is used again after a failure, so that gRPC's back-off does
// not add to the client's.
type replica struct {
	pb.ConfigServiceClient
	*grpc.ClientConn
}

func dial(s *settings, address string) (*replica, error) {
	transport := insecure.NewCredentials()
	target, isTLS := cutTLSScheme(address)
	if isTLS {
		// Read each time, so that a new authority needs no restart.
		pool, err := authorities(s.TLSCAFile)
		if err != nil {
			return nil, err
		}
		transport = credentials.NewTLS(&tls.Config{RootCAs: pool})
	}
	// Replicas allow a ping every 5 s.
	pings := keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithUserAgent("serin-go"),
		grpc.WithNoProxy(),
		grpc.WithDisableServiceConfig(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithKeepaliveParams(pings),
	}
	if s.AccessKey != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearer(s.AccessKey)))
	}
	conn, err := grpc.NewClient(target, options...)
	if err != nil {
		return nil, err
	}
	return &replica{pb.NewConfigServiceClient(conn), conn}, nil
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }

// peers returns the addresses that the replica knows of, or none if it does not answer.
func (r *replica) peers(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	response, _ := r.ListReplicas(ctx, &pb.ListReplicasRequest{})
	return response.GetAddresses()
}

// differs reports whether the replica would serve any view other than those held. One that is behind
// them, or down, fails the call, and so does not differ.
func (r *replica) differs(ctx context.Context, held *pb.Subscribe) bool {
	for _, namespace := range held.Namespaces {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		response, err := r.GetConfig(ctx, &pb.GetConfigRequest{
			Client: held.Client, Revision: held.Revision, HasStream: true,
			Namespace: namespace.Name, ViewId: namespace.ViewId,
		})
		cancel()
		if err != nil && status.Code(err) != codes.NotFound {
			return false
		}
		if response.GetView() != nil || err != nil && namespace.ViewId != "" {
			return true
		}
	}
	return false
}
