<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
	<modelVersion>4.0.0</modelVersion>
	<parent>
		<groupId>com.example</groupId>
		<artifactId>shop</artifactId>
		<version>1</version>
	</parent>
	<artifactId>shop-web</artifactId>

	<!-- No test dependency, and no BOM that would give one its version. -->
	<dependencies>
		<dependency>
			<groupId>com.example</groupId>
			<artifactId>shop-core</artifactId>
			<version>1</version>
		</dependency>
		<dependency>
			<groupId>org.springframework.boot</groupId>
			<artifactId>spring-boot-starter-web</artifactId>
			<version>3.5.16</version>
		</dependency>
	</dependencies>
</project>
