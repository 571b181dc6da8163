import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;

/** Calls Greeter once, as the system properties say, prints the answer, and stays. */
public final class Consumer {
  public static void main(String[] arguments) {
    var reference = new ReferenceConfig<Greeter>();
    reference.setInterface(Greeter.class);
    var dubbo = DubboBootstrap.getInstance().reference(reference).start();
    System.out.println(reference.get().greet("Ada"));
    dubbo.await();
  }
}
