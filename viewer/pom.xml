<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icebergexplorer</groupId>
    <artifactId>iceberg-explorer</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>iceberg-explorer-viewer</artifactId>
  <description>The static pages of reports and charts</description>

  <dependencies>
    <!-- ViewerPage and package.json name the same version. -->
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>chart.js</artifactId>
      <version>4.5.1</version>
      <exclusions>
        <!-- The bundle that the page embeds holds its dependencies. -->
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
