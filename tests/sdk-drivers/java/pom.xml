<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>invalid.serin</groupId>
  <artifactId>java-driver</artifactId>
  <version>0.1.0</version>

  <dependencies>
    <dependency>
      <groupId>invalid.serin</groupId>
      <artifactId>serin-sdk</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>
</project>
