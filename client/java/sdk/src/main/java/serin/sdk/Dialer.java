package serin.sdk;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Connects to replicas. It looks names up itself, so that all of gRPC's work can stay on the {@link
 * Network} thread, and no proxy is used.
 */
final class Dialer {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final String TOO_SLOW = "it did not answer the connection in time";

  private final Settings settings;
  private final Network network;

  Dialer(Settings settings, Network network) {
    this.settings = settings;
    this.network = network;
  }

  /** Tries each IP address of the host. If the last one refuses, the first call says why. */
  Replica connect(String text) throws StatusException, InterruptedException {
    Address address = Address.parse(text).orElseThrow();
    List<InetAddress> ips =
        new ArrayList<>(
            network.await(
                call(
                    () -> List.of(InetAddress.getAllByName(address.host())),
                    task -> Daemons.start("serin-resolver", task)),
                TIMEOUT,
                "its name was not resolved in time"));
    Collections.shuffle(ips);
    while (true) {
      InetAddress ip = ips.remove(0);
      CompletableFuture<ManagedChannel> channel = call(() -> open(address, ip), network);
      boolean keep = false;
      try {
        boolean isReady = network.await(channel.thenCompose(Dialer::isReady), TIMEOUT, TOO_SLOW);
        keep = isReady || ips.isEmpty();
        if (keep) {
          return new Replica(channel.join(), network);
        }
      } catch (StatusException e) {
        if (ips.isEmpty()) {
          throw e;
        }
      } finally {
        if (!keep) {
          channel.thenAcceptAsync(ManagedChannel::shutdownNow, network);
        }
      }
    }
  }

  /** Each attempt has a new channel, so that gRPC's back-off does not add to RetrySchedule's. */
  ManagedChannel open(Address address, InetAddress ip) throws IOException {
    Metadata headers = new Metadata();
    if (!settings.accessKey.isEmpty()) {
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
          "Bearer " + settings.accessKey);
    }
    // gRPC refuses an address whose name no URI can hold, such as one with an underscore.
    // This drops the name, and keeps an IPv6 scope. TLS verifies the authority.
    InetAddress nameless = InetAddress.getByName(ip.getHostAddress());
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(
                new InetSocketAddress(nameless, address.port()), credentials(address))
            .overrideAuthority(address.host() + ":" + address.port())
            .eventLoopGroup(network.loop)
            .channelType(NioSocketChannel.class)
            .executor(network)
            .offloadExecutor(network)
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
            .userAgent("serin-java/" + version())
            .disableRetry()
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .keepAliveTime(10, SECONDS)
            .keepAliveTimeout(5, SECONDS)
            .build();
    // Starts to connect before the caller's timer can run.
    channel.getState(true);
    return channel;
  }

  private ChannelCredentials credentials(Address address) throws IOException {
    if (!address.usesTls()) {
      return InsecureChannelCredentials.create();
    }
    return settings.tlsCaFile == null
        ? TlsChannelCredentials.create()
        : TlsChannelCredentials.newBuilder().trustManager(settings.tlsCaFile.toFile()).build();
  }

  private static CompletableFuture<Boolean> isReady(ManagedChannel channel) {
    ConnectivityState state = channel.getState(false);
    if (state != ConnectivityState.CONNECTING) {
      return CompletableFuture.completedFuture(state == ConnectivityState.READY);
    }
    CompletableFuture<Void> changed = new CompletableFuture<>();
    channel.notifyWhenStateChanged(state, () -> changed.complete(null));
    return changed.thenCompose(nothing -> isReady(channel));
  }

  private static <T> CompletableFuture<T> call(Callable<T> task, Executor executor) {
    CompletableFuture<T> result = new CompletableFuture<>();
    executor.execute(
        () -> {
          try {
            result.complete(task.call());
          } catch (Exception | LinkageError e) {
            result.completeExceptionally(Status.UNAVAILABLE.withCause(e).asException());
          }
        });
    return result;
  }

  private static String version() throws IOException {
    try (InputStream file = Dialer.class.getResourceAsStream("build.properties")) {
      Properties build = new Properties();
      build.load(file);
      return build.getProperty("version");
    }
  }
}
