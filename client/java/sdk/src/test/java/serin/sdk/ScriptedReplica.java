package serin.sdk;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import serin.client.v1.Config;
import serin.client.v1.ConfigServiceGrpc;

/** Serves pool=5 to one client, and shows just what that sends, which a real replica cannot. */
final class ScriptedReplica extends ConfigServiceGrpc.ConfigServiceImplBase {
  private static final Config.WatchResponse FIRST =
      Fixtures.update("application", "v1", "pool", "5");

  final BlockingQueue<Config.WatchRequest> requests = new LinkedBlockingQueue<>();
  final CompletableFuture<Config.GetConfigRequest> asked = new CompletableFuture<>();
  final CompletableFuture<Void> broken = new CompletableFuture<>();
  private Server server;
  private StreamObserver<Config.WatchResponse> responses;

  /** Returns its address. */
  String start() throws IOException {
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
            .addService(this)
            .build()
            .start();
    return "127.0.0.1:" + server.getPort();
  }

  void stop() throws InterruptedException {
    server.shutdownNow().awaitTermination();
  }

  synchronized void send(Config.WatchResponse response) {
    responses.onNext(response);
  }

  /** Skips requests of other kinds. */
  Config.WatchRequest await(Config.WatchRequest.RequestCase kind) throws InterruptedException {
    Config.WatchRequest request = requests.take();
    return request.getRequestCase() == kind ? request : await(kind);
  }

  @Override
  public void getConfig(
      Config.GetConfigRequest request, StreamObserver<Config.GetConfigResponse> reply) {
    asked.complete(request);
    reply.onNext(
        Config.GetConfigResponse.newBuilder().setView(FIRST.getUpdates(0).getView()).build());
    reply.onCompleted();
  }

  @Override
  public synchronized StreamObserver<Config.WatchRequest> watch(
      StreamObserver<Config.WatchResponse> replies) {
    responses = replies;
    return new StreamObserver<>() {
      @Override
      public void onNext(Config.WatchRequest request) {
        requests.add(request);
        if (request.hasSubscribe()) {
          send(FIRST);
        } else if (request.hasGoodbye()) {
          replies.onCompleted();
        }
      }

      @Override
      public void onError(Throwable failure) {
        broken.complete(null);
      }

      @Override
      public void onCompleted() {}
    };
  }
}
