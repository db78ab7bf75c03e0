<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.colql</groupId>
  <artifactId>colql-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>ColQL</name>
  <description>An in-memory columnar table engine for the JVM, with a Spring Boot starter</description>

  <modules>
    <module>colql-engine</module>
    <module>colql-spring-boot-autoconfigure</module>
    <module>colql-spring-boot-starter</module>
    <module>sample-app</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>

    <spring-boot.version>3.5.16</spring-boot.version>
    <fastutil.version>8.5.18</fastutil.version>
    <fastcsv.version>4.4.0</fastcsv.version>
    <jspecify.version>1.0.1</jspecify.version>
    <jmh.version>1.37</jmh.version>
    <error-prone.version>2.42.0</error-prone.version>
    <nullaway.version>0.14.4</nullaway.version>

    <!-- The folder with reference/ and data/. Tests that need it are skipped without it. -->
    <colql.testdata/>
    <!-- JUnit tags to leave out; the profile "long" clears it. -->
    <colql.excludedTags>long</colql.excludedTags>

    <!-- Lets spring-boot:run be called from the root: only sample-app turns it on. -->
    <spring-boot.run.skip>true</spring-boot.run.skip>

    <lint.options>-XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-.*sources/.* -Xep:EnumOrdinal:OFF -Xep:ArrayRecordComponent:OFF -XepOpt:NullAway:OnlyNullMarked=true</lint.options>
    <lint.main>-Xplugin:ErrorProne ${lint.options} -Xep:NullAway:ERROR</lint.main>
    <lint.test>-Xplugin:ErrorProne ${lint.options} -Xep:NullAway:OFF</lint.test>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.colql</groupId>
        <artifactId>colql-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.colql</groupId>
        <artifactId>colql-spring-boot-autoconfigure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.colql</groupId>
        <artifactId>colql-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>${jspecify.version}</version>
      </dependency>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <parameters>true</parameters>
            <showWarnings>true</showWarnings>
            <compilerArgs>
              <arg>-Xlint:all,-processing,-serial,-classfile,-options,-path</arg>
              <arg>-XDcompilePolicy=simple</arg>
              <arg>--should-stop=ifError=FLOW</arg>
            </compilerArgs>
            <annotationProcessorPaths>
              <path>
                <groupId>com.google.errorprone</groupId>
                <artifactId>error_prone_core</artifactId>
                <version>${error-prone.version}</version>
              </path>
              <path>
                <groupId>com.uber.nullaway</groupId>
                <artifactId>nullaway</artifactId>
                <version>${nullaway.version}</version>
              </path>
            </annotationProcessorPaths>
          </configuration>
          <executions>
            <execution>
              <id>default-compile</id>
              <configuration>
                <compilerArgs combine.children="append">
                  <arg>${lint.main}</arg>
                </compilerArgs>
              </configuration>
            </execution>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <compilerArgs combine.children="append">
                  <arg>${lint.test}</arg>
                </compilerArgs>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <excludedGroups>${colql.excludedTags}</excludedGroups>
            <systemPropertyVariables>
              <colql.testdata>${colql.testdata}</colql.testdata>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-maven-plugin</artifactId>
          <version>${spring-boot.version}</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <includes>
              <include>src/*/java/**/*.java</include>
              <include>.ci/**/src/**/*.java</include>
            </includes>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- For the edit-and-test loop: no Error Prone, NullAway or format check. -->
      <id>quick</id>
      <properties>
        <lint.main>-XDquick</lint.main>
        <lint.test>-XDquick</lint.test>
        <spotless.check.skip>true</spotless.check.skip>
      </properties>
    </profile>
    <profile>
      <!-- Adds the tests tagged "long". -->
      <id>long</id>
      <properties>
        <colql.excludedTags/>
      </properties>
    </profile>
  </profiles>
</project>
