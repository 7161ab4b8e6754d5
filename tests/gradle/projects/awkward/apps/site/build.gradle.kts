plugins {
    id("shop.checks")
}

java.toolchain.languageVersion.set(JavaLanguageVersion.of(8))
tasks.withType<Checkstyle> {
    if (GradleVersion.current() >= GradleVersion.version("8.0")) {
        @Suppress("UNCHECKED_CAST")
        (property("javaLauncher") as Property<JavaLauncher>).set(javaToolchains.launcherFor { languageVersion.set(JavaLanguageVersion.of(17)) })
    }
}
sourceSets.main { java.srcDir("src/extra") }

dependencies {
	implementation(project(":core"))
	runtimeOnly(project(":store"))
	testImplementation(libs.junit.jupiter)
}
