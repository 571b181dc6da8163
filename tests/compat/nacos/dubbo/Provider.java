import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;

/** Offers Greeter, as the system properties say, until it is stopped. */
public final class Provider implements Greeter {
  public static void main(String[] arguments) {
    var service = new ServiceConfig<Greeter>();
    service.setInterface(Greeter.class);
    service.setRef(new Provider());
    var dubbo = DubboBootstrap.getInstance();
    dubbo.protocol(new ProtocolConfig("dubbo")).service(service).start();
    System.out.println("Provider is ready");
    dubbo.await();
  }

  @Override
  public String greet(String name) {
    return "Hello, " + name;
  }
}
