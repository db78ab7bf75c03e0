<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.colql</groupId>
    <artifactId>colql-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>colql-spring-boot-autoconfigure</artifactId>
  <name>ColQL Spring Boot auto-configuration</name>

  <dependencies>
    <dependency>
      <groupId>io.colql</groupId>
      <artifactId>colql-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-autoconfigure</artifactId>
    </dependency>
  </dependencies>
</project>
