<!-- Lists Cassandra's jars for cassandra.sh. Nothing is built from it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- Its own parent pins the versions that it was released with. -->
  <parent>
    <groupId>org.apache.cassandra</groupId>
    <artifactId>cassandra-parent</artifactId>
    <version>5.0.9</version>
    <relativePath/>
  </parent>
  <artifactId>madang-test-server</artifactId>
  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>${project.parent.version}</version>
    </dependency>
  </dependencies>
</project>
