import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.config.listener.AbstractListener;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.listener.NamingEvent;
import com.alibaba.nacos.api.naming.pojo.Instance;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs nacos-client, 2.x or 3.x, by the commands that driver.h lists. */
public final class Driver {
  private static final long TIMEOUT_MILLIS = 3000;
  private static final Map<String, String> PROPERTY_OF_OPTION =
      Map.of(
          "servers", "serverAddr",
          "tenant", "namespace",
          "username", "username",
          "password", "password",
          "accessKey", "accessKey",
          "secretKey", "secretKey",
          "grayLabel", "nacos.config.gray.label",
          "labels", "nacos.app.conn.labels");

  private final Map<String, List<String>> heard = new ConcurrentHashMap<>();
  private Properties properties;
  private ConfigService configs;
  private NamingService naming;

  public static void main(String[] arguments) throws IOException {
    System.setProperty("com.alibaba.nacos.client.local.ip", arguments[0]);
    var json = new ObjectMapper();
    var driver = new Driver();
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var output = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      output.println(json.writeValueAsString(driver.answer(json.readTree(line))));
    }
    System.exit(0);
  }

  private Map<String, Object> answer(JsonNode command) {
    try {
      return Collections.singletonMap("value", run(command));
    } catch (NacosException | RuntimeException error) {
      return Map.of("error", error.toString());
    }
  }

  private Object run(JsonNode command) throws NacosException {
    String name = command.path("name").asText();
    String group = command.path("group").asText();
    switch (command.get("op").asText()) {
      case "open" -> open(command);
      case "get" -> {
        return configs.getConfig(name, group, TIMEOUT_MILLIS);
      }
      case "listen" -> listen(name, group);
      case "publish" -> require(publish(name, group, command));
      case "remove" -> require(configs.removeConfig(name, group));
      case "register" -> naming.registerInstance(name, instanceOf(command));
      case "deregister" -> naming.deregisterInstance(name, instanceOf(command));
      case "update" ->
          NacosFactory.createMaintainService(properties).updateInstance(name, instanceOf(command));
      case "subscribe" -> subscribe(name);
      case "heard" -> {
        return heardOf(name);
      }
      default -> throw new IllegalArgumentException("unknown command " + command);
    }
    return null;
  }

  private void open(JsonNode options) throws NacosException {
    if (configs != null) {
      configs.shutDown();
      naming.shutDown();
    }
    heard.clear();
    properties = new Properties();
    PROPERTY_OF_OPTION.forEach(
        (option, property) -> {
          if (options.has(option)) {
            properties.setProperty(property, options.get(option).asText());
          }
        });
    configs = NacosFactory.createConfigService(properties);
    naming = NacosFactory.createNamingService(properties);
  }

  private void listen(String dataId, String group) throws NacosException {
    configs.addListener(
        dataId,
        group,
        new AbstractListener() {
          @Override
          public void receiveConfigInfo(String text) {
            heardOf(dataId).add(text == null ? "" : text);
          }
        });
  }

  private boolean publish(String dataId, String group, JsonNode command) throws NacosException {
    String content = command.get("content").asText();
    return command.has("casMd5")
        ? configs.publishConfigCas(dataId, group, content, command.get("casMd5").asText())
        : configs.publishConfig(dataId, group, content);
  }

  private void subscribe(String service) throws NacosException {
    naming.subscribe(
        service, event -> heardOf(service).add(outline(((NamingEvent) event).getInstances())));
  }

  private List<String> heardOf(String name) {
    return heard.computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>());
  }

  private static Instance instanceOf(JsonNode command) {
    var instance = new Instance();
    instance.setIp(command.get("ip").asText());
    instance.setPort(80);
    instance.setWeight(command.get("weight").asDouble());
    instance.setEphemeral(command.get("ephemeral").asBoolean());
    instance.setEnabled(command.path("enabled").asBoolean(true));
    return instance;
  }

  private static String outline(List<Instance> instances) {
    return instances.stream()
        .filter(Instance::isHealthy)
        .map(instance -> instance.getIp() + "*" + Math.round(instance.getWeight()))
        .sorted()
        .collect(joining(" "));
  }

  // The client logs why a write failed, and returns only false.
  private static void require(boolean succeeded) {
    if (!succeeded) {
      throw new IllegalStateException("the client returned false");
    }
  }
}
