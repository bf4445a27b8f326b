<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>model-docs</artifactId>
  <description>Draws any machine as Mermaid, DOT or Markdown, and runs the searches of Sluice's own.</description>

  <properties>
    <module.name>dev.sluice.docs</module.name>
    <!-- The search of the machines runs long enough to repay the optimising compiler. -->
    <test.jvm.flags>-XX:+UseParallelGC</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>statemachine-model</artifactId>
    </dependency>
  </dependencies>
</project>
