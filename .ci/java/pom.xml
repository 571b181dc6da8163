<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>invalid.serin</groupId>
  <artifactId>linters</artifactId>
  <version>0</version>

  <!-- The last versions that run on Debian 12's Java 17. -->
  <dependencies>
    <dependency>
      <groupId>com.puppycrawl.tools</groupId>
      <artifactId>checkstyle</artifactId>
      <version>12.3.1</version>
    </dependency>
    <dependency>
      <groupId>com.google.googlejavaformat</groupId>
      <artifactId>google-java-format</artifactId>
      <version>1.28.0</version>
      <classifier>all-deps</classifier>
    </dependency>
  </dependencies>
</project>
