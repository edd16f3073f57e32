<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>avrovet</groupId>
  <artifactId>avrovet</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The avrovet command, of the type exe, with a classifier for each platform</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
  </licenses>
</project>
