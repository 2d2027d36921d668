<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icebergexplorer</groupId>
    <artifactId>iceberg-explorer</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>iceberg-explorer-core</artifactId>
  <description>Joins the modules in this folder into what one call can reach</description>

  <dependencies>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-advice</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-chart</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-trino</artifactId>
    </dependency>
  </dependencies>
</project>
