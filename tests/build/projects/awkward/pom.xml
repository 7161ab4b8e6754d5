<?xml version="1.0" encoding="UTF-8"?>
<!-- A parent above the project's folder. It pins no Surefire version, skips the tests and fixes the argLine. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
	<modelVersion>4.0.0</modelVersion>
	<groupId>com.example</groupId>
	<artifactId>company-parent</artifactId>
	<version>1</version>
	<packaging>pom</packaging>

	<properties>
		<maven.compiler.source>17</maven.compiler.source>
		<maven.compiler.target>17</maven.compiler.target>
		<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
	</properties>

	<build>
		<plugins>
			<plugin>
				<artifactId>maven-surefire-plugin</artifactId>
				<configuration>
					<skipTests>true</skipTests>
					<argLine>-Xmx256m -Dshop.region="north east" --add-opens java.base/java.lang=ALL-UNNAMED</argLine>
					<groups>fast &amp; !flaky</groups>
				</configuration>
			</plugin>
		</plugins>
	</build>
</project>
