/** The service that Provider offers and Consumer calls. */
public interface Greeter {
  String greet(String name);
}
