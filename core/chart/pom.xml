<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icebergexplorer</groupId>
    <artifactId>iceberg-explorer</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>iceberg-explorer-chart</artifactId>
  <description>Charts of a query's rows, as a picture and as a page</description>

  <dependencies>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-query</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-viewer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jfree</groupId>
      <artifactId>jfreechart</artifactId>
    </dependency>
  </dependencies>
</project>
