<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icebergexplorer</groupId>
    <artifactId>iceberg-explorer</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>iceberg-explorer-server</artifactId>
  <description>The MCP server and the command line</description>

  <dependencies>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-tools</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icebergexplorer</groupId>
      <artifactId>iceberg-explorer-sandbox</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-json-jackson2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-exporter-otlp</artifactId>
      <exclusions>
        <!-- It would replace the OkHttp that Trino's client is built for. -->
        <exclusion>
          <groupId>io.opentelemetry</groupId>
          <artifactId>opentelemetry-exporter-sender-okhttp</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-exporter-sender-jdk</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>launcher-libraries</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <prependGroupId>true</prependGroupId>
              <!-- So that an upgrade replaces a library instead of joining it. -->
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <overWriteIfNewer>false</overWriteIfNewer>
              <silent>true</silent>
            </configuration>
          </execution>
          <execution>
            <!-- The launcher builds again when a source is newer than this file. -->
            <id>launcher-stamp</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/built</outputFile>
              <regenerateFile>true</regenerateFile>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The archive for users, and the bundle for Claude Desktop. -Drelease.skip leaves them out. -->
    <profile>
      <id>release</id>
      <activation>
        <property>
          <name>!release.skip</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <version>3.7.1</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/assembly/release.xml</descriptor>
                  </descriptors>
                  <finalName>iceberg-explorer-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <recompressZippedFiles>false</recompressZippedFiles>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <!-- A bundle is a zip with another ending, which the assembly plugin cannot give it. -->
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.1.0</version>
            <executions>
              <execution>
                <id>bundle</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <property name="release" value="${project.build.directory}/iceberg-explorer-${project.version}"/>
                    <copy todir="${project.build.directory}/bundle" overwrite="true" encoding="UTF-8">
                      <fileset dir="src/bundle"/>
                      <filterset>
                        <filter token="version" value="${project.version}"/>
                      </filterset>
                    </copy>
                    <delete file="${release}.mcpb"/>
                    <!-- The official tool cannot unpack an entry for a folder. -->
                    <zip destfile="${release}.mcpb" compress="false" filesonly="true">
                      <fileset dir="${project.build.directory}/bundle"/>
                      <mappedresources>
                        <zipfileset src="${release}.zip" includes="*/bin/* */lib/* */LICENSE"/>
                        <cutdirsmapper dirs="1"/>
                      </mappedresources>
                    </zip>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.icebergexplorer</groupId>
          <artifactId>iceberg-explorer-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.tngtech.archunit</groupId>
          <artifactId>archunit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.opentelemetry.proto</groupId>
          <artifactId>opentelemetry-proto</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.trino.tpch</groupId>
          <artifactId>tpch</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
