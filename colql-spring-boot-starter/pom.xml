<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.colql</groupId>
    <artifactId>colql-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>colql-spring-boot-starter</artifactId>
  <name>ColQL Spring Boot starter</name>

  <properties>
    <module.name>io.colql.spring.starter</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.colql</groupId>
      <artifactId>colql-spring-boot-autoconfigure</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
  </dependencies>
</project>
