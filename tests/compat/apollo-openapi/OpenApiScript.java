import com.ctrip.framework.apollo.openapi.client.ApolloOpenApiClient;
import com.ctrip.framework.apollo.openapi.client.exception.ApolloOpenApiException;
import com.ctrip.framework.apollo.openapi.dto.NamespaceReleaseDTO;
import com.ctrip.framework.apollo.openapi.dto.OpenAppDTO;
import com.ctrip.framework.apollo.openapi.dto.OpenAppNamespaceDTO;
import com.ctrip.framework.apollo.openapi.dto.OpenClusterDTO;
import com.ctrip.framework.apollo.openapi.dto.OpenCreateAppDTO;
import com.ctrip.framework.apollo.openapi.dto.OpenItemDTO;
import com.ctrip.framework.apollo.openapi.dto.OpenReleaseDTO;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** Makes the calls of Apollo's Open API client, and prints what they answer. */
final class OpenApiScript {
  private static final String ENV = "DEV";
  private static final String CLUSTER = "default";
  private static final String NAMESPACE = "application";
  private static final String USER = "admin";

  private final String app = System.getProperty("app");
  private final ApolloOpenApiClient client =
      ApolloOpenApiClient.newBuilder()
          .withPortalUrl(System.getProperty("portal"))
          .withToken(System.getenv("TOKEN"))
          .withConnectTimeout(60_000)
          .withReadTimeout(60_000)
          .build();

  /** Each argument names a part to run. */
  public static void main(String[] parts) {
    OpenApiScript script = new OpenApiScript();
    for (String part : parts) {
      try {
        switch (part) {
          case "catalog" -> script.catalog();
          case "items" -> script.items();
          case "releases" -> script.releases();
          case "grow" -> script.grow();
          case "empty" -> script.empty();
          default -> throw new IllegalArgumentException("there is no part " + part);
        }
      } catch (RuntimeException e) {
        if (!(e.getCause() instanceof ApolloOpenApiException refusal)) {
          throw e;
        }
        print(part + " is refused", refusal.getStatus(), refusal.getMessage());
      }
    }
  }

  private void catalog() {
    OpenAppDTO details = new OpenAppDTO();
    details.setAppId(app);
    details.setName("Shop");
    details.setOrgId(app);
    details.setOrgName("Sales");
    details.setOwnerName(USER);
    details.setOwnerEmail("admin@example.com");
    OpenCreateAppDTO creation = new OpenCreateAppDTO();
    creation.setApp(details);
    creation.setAdmins(Set.of(USER));
    creation.setAssignAppRoleToSelf(true);
    client.createApp(creation);
    OpenAppDTO made = client.getAppsByIds(List.of(app)).get(0);
    print("app", made.getName(), made.getOwnerName(), made.getDataChangeCreatedTime() != null);
    print(
        "listed",
        client.getAllApps().stream().anyMatch(one -> one.getAppId().equals(app)),
        client.getAuthorizedApps().stream().anyMatch(one -> one.getAppId().equals(app)),
        client.getOrganizations().stream().anyMatch(one -> one.getOrgId().equals(app)));

    OpenClusterDTO cluster = new OpenClusterDTO();
    cluster.setAppId(app);
    cluster.setName("eu");
    cluster.setDataChangeCreatedBy(USER);
    client.createCluster(ENV, cluster);
    print("cluster", client.getCluster(app, ENV, "eu").getName());
    client.getEnvClusterInfo(app).forEach(one -> print(one.getEnv(), one.getClusters()));

    OpenAppNamespaceDTO definition = new OpenAppNamespaceDTO();
    definition.setAppId(app);
    definition.setName("db");
    definition.setFormat("yml");
    definition.setDataChangeCreatedBy(USER);
    print("defined", client.createAppNamespace(definition).getName());
    client
        .getNamespaces(app, ENV, "eu")
        .forEach(one -> print("namespace", one.getNamespaceName(), one.getFormat()));
    print("locked", client.getNamespaceLock(app, ENV, CLUSTER, NAMESPACE).isLocked());
    print("instances", client.getInstanceCountByNamespace(app, ENV, CLUSTER, NAMESPACE));
  }

  private void items() {
    for (String key : List.of("timeout", "a/b\\c", "two words+名", "50%?#;")) {
      client.createItem(app, ENV, CLUSTER, NAMESPACE, item(key, "1"));
      client.updateItem(app, ENV, CLUSTER, NAMESPACE, item(key, "你好 <&>"));
      String value = client.getItem(app, ENV, CLUSTER, NAMESPACE, key).getValue();
      client.removeItem(app, ENV, CLUSTER, NAMESPACE, key, USER);
      print(key, value, client.getItem(app, ENV, CLUSTER, NAMESPACE, key));
    }
    setKeys(3);
    var page = client.findItemsByNamespace(app, ENV, CLUSTER, NAMESPACE, 1, 2);
    print("page", page.getTotal(), page.getContent().stream().map(OpenItemDTO::getKey).toList());
    print("items", client.getNamespace(app, ENV, CLUSTER, NAMESPACE).getItems().size());
  }

  private void releases() {
    print("latest", client.getLatestActiveRelease(app, ENV, CLUSTER, NAMESPACE));
    publish();
    setKeys(4);
    OpenReleaseDTO second = publish();
    print("published", second.getName(), new TreeMap<>(second.getConfigurations()));
    client.rollbackRelease(ENV, second.getId(), USER);
    OpenReleaseDTO latest = client.getLatestActiveRelease(app, ENV, CLUSTER, NAMESPACE);
    print("rolled back", new TreeMap<>(latest.getConfigurations()));
  }

  private void grow() {
    for (int count : List.of(20, 45)) {
      setKeys(count);
      print("grown", publish().getConfigurations().size());
    }
  }

  private void empty() {
    client.createItem(app, "PRO", CLUSTER, NAMESPACE, item("only", "1"));
    client.publishNamespace(app, "PRO", CLUSTER, NAMESPACE, release());
    client.removeItem(app, "PRO", CLUSTER, NAMESPACE, "only", USER);
    print(
        "emptied",
        client.publishNamespace(app, "PRO", CLUSTER, NAMESPACE, release()).getConfigurations());
  }

  private void setKeys(int count) {
    for (int i = 0; i < count; i++) {
      client.createOrUpdateItem(app, ENV, CLUSTER, NAMESPACE, item("k" + i, "v"));
    }
  }

  private OpenReleaseDTO publish() {
    return client.publishNamespace(app, ENV, CLUSTER, NAMESPACE, release());
  }

  private static NamespaceReleaseDTO release() {
    NamespaceReleaseDTO release = new NamespaceReleaseDTO();
    release.setReleaseTitle("From a script");
    release.setReleasedBy(USER);
    return release;
  }

  private static OpenItemDTO item(String key, String value) {
    OpenItemDTO item = new OpenItemDTO();
    item.setKey(key);
    item.setValue(value);
    item.setDataChangeCreatedBy(USER);
    item.setDataChangeLastModifiedBy(USER);
    return item;
  }

  private static void print(String subject, Object... facts) {
    StringBuilder line = new StringBuilder(subject).append(':');
    for (Object fact : facts) {
      line.append(' ').append(fact);
    }
    System.out.println(line);
  }
}
