package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;
import serin.sdk.SerinClient;

class ImportTest {
  @TempDir Path jar;
  @TempDir Path serin;

  @ConfigurationProperties("shop")
  record Shop(List<String> hosts, Map<String, String> options) {}

  @EnableConfigurationProperties(Shop.class)
  record Application(Current<Shop> shop) {
    @Bean
    @ConditionalOnClass(Mono.class)
    static StringBuffer withMissingClass() {
      return new StringBuffer();
    }

    @Bean
    @ConditionalOnProperty("feature")
    static StringBuilder feature() {
      return new StringBuilder();
    }
  }

  @Test
  void serinRanksBelowArgumentsAndVariablesAndAboveEveryFile() throws Exception {
    Files.writeString(
        jar.resolve("application.properties"),
        "spring.config.import=serin:\nserin.local-dir=/nowhere\na=file\nb=file");
    Files.writeString(
        jar.resolve("application-prod.yml"),
        "serin: {local-dir: " + serin + ", namespaces: [application, db.yaml]}\nb: profile");
    Files.writeString(
        serin.resolve("application.properties"),
        "b=serin\nc=serin\nPATH=serin\nshop.hosts[0]=x\nfeature=on");
    Files.writeString(
        serin.resolve("db.yaml"),
        "b: second\nshop.options: {}\nserin.report-requests: false\n"
            + "shop.hosts: [y, z]\n"
            + "d: base\n"
            + "---\n"
            + "spring.config.activate.on-profile: prod\n"
            + "d: prod");

    try (var app =
        RunningApplication.run(
            Application.class,
            "--spring.config.location=" + jar + "/",
            "--spring.profiles.active=prod",
            "--c=argument")) {
      assertThat(List.of("a", "b", "c", "d", "PATH"))
          .map(app::property)
          .containsExactly("file", "serin", "argument", "prod", System.getenv("PATH"));
      assertThat(app.bean(Application.class).shop().get().hosts()).containsExactly("x");
      assertThat(app.context().containsBean("feature")).isTrue();
      assertThat(ClassUtils.isPresent("reactor.core.publisher.Mono", null)).isFalse();
      assertThat(app.property("serin.report-requests")).isNull();
    }
  }

  @Test
  void aMissingNamespaceOrAddressStopsTheStart() {
    assertThatThrownBy(
            () ->
                RunningApplication.run(
                    Application.class,
                    "--spring.config.import=serin:",
                    "--serin.local-dir=" + serin))
        .hasMessageContaining("no values for the namespace 'application'");
    assertThatThrownBy(
            () ->
                RunningApplication.run(
                    Application.class, "--spring.config.import=serin:", "--serin.app=shop"))
        .hasMessageContaining("SERIN_CONFIG");
    assertThatThrownBy(
            () -> RunningApplication.run(Application.class, "--spring.config.import=serin:db.yaml"))
        .hasMessageContaining("nothing may follow");
  }

  @Test
  void anApplicationRunsWithoutSerinIfItSaysSo() {
    for (String[] arguments :
        new String[][] {
          {"--shop.hosts=a", "--spring.config.import=optional:serin:"},
          {"--shop.hosts=a", "--spring.config.import=serin:", "--serin.enabled=false"}
        }) {
      try (var app = RunningApplication.run(Application.class, arguments)) {
        assertThat(app.bean(Application.class).shop().get().hosts()).containsExactly("a");
        assertThat(app.context().getBeanNamesForType(SerinClient.class)).isEmpty();
      }
    }
  }
}
