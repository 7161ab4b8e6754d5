<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>com.example.helpdesk</groupId>
        <artifactId>helpdesk</artifactId>
        <version>1.0.0</version>
    </parent>

    <artifactId>helpdesk-app</artifactId>

    <dependencies>
        <dependency>
            <groupId>com.example.helpdesk</groupId>
            <artifactId>helpdesk-tickets</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>com.h2database</groupId>
            <artifactId>h2</artifactId>
            <scope>runtime</scope>
        </dependency>
    </dependencies>
</project>
