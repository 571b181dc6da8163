package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.StatusException;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import serin.client.v1.Config;

@Timeout(60)
class DialerTest implements ServerInterceptor {
  @TempDir Path directory;
  private Server server;
  private volatile String authority;

  @AfterEach
  void stop() throws Exception {
    server.shutdownNow().awaitTermination();
  }

  @Test
  void namesThatNoUriCanHoldAreDialed() throws Exception {
    serve(InsecureServerCredentials.create());
    for (String host : List.of("serin_config", "config.1st")) {
      subscribe(host, Fixtures.options(directory));
      assertEquals(host + ":" + server.getPort(), authority);
    }
  }

  @Test
  void tlsVerifiesTheNameAndNotItsAddress() throws Exception {
    KeyStore store = selfSigned("dns:config.test,ip:127.0.0.1");
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "secret".toCharArray());
    serve(TlsServerCredentials.newBuilder().keyManager(keys.getKeyManagers()).build());
    String pem =
        "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
            .formatted(
                Base64.getMimeEncoder().encodeToString(store.getCertificate("mykey").getEncoded()));
    Options.Builder options =
        Fixtures.options(directory)
            .addresses("grpcs://127.0.0.1:1")
            .tlsCaFile(Fixtures.write(directory.resolve("ca.pem"), pem));

    subscribe("grpcs://config.test", options);
    assertEquals("config.test:" + server.getPort(), authority);
    for (String other : List.of("grpcs://other.test", "grpcs://other_name")) {
      StatusException refusal =
          assertThrows(StatusException.class, () -> subscribe(other, options));
      assertInstanceOf(SSLException.class, refusal.getCause());
    }
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    authority = call.getAuthority();
    return next.startCall(call, headers);
  }

  private void serve(ServerCredentials credentials) throws Exception {
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0), credentials)
            .addService(new ScriptedReplica())
            .intercept(this)
            .build()
            .start();
  }

  // As if the host had been resolved to loopback.
  private void subscribe(String host, Options.Builder options) throws Exception {
    Address address = Address.parse(host + ":" + server.getPort()).orElseThrow();
    InetAddress ip = InetAddress.getByAddress(address.host(), new byte[] {127, 0, 0, 1});
    Settings settings = Settings.of(options.build());
    try (Network network = new Network();
        Replica replica = new Replica(new Dialer(settings, network).open(address, ip), network)) {
      replica.watch(Config.Subscribe.getDefaultInstance()).awaitAnswer();
    }
  }

  private KeyStore selfSigned(String names) throws Exception {
    Path file = directory.resolve("keys.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair -keyalg EC -dname CN=test -storepass secret".split(" ")));
    command.addAll(List.of("-ext", "san=" + names, "-keystore", file.toString()));
    assertEquals(0, new ProcessBuilder(command).start().waitFor());
    return KeyStore.getInstance(file.toFile(), "secret".toCharArray());
  }
}
