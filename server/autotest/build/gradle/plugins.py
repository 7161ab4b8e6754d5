"""The tasks that check or format sources, and those that no test needs."""

# The tasks that judge test sources in a plain `gradle build`, each with its plugin. They never stop our tests.
CHECK_TASKS = {
    "spotlessJavaCheck": "Spotless",
    "spotlessKotlinCheck": "Spotless",
    "checkFormatTest": "spring-javaformat",
    "checkstyleTest": "Checkstyle",
    "pmdTest": "PMD",
}
FORMAT_TASKS = ("formatTest", "spotlessJavaApply", "spotlessKotlinApply")
# The starts of class names. Such a task runs only where it is one of the above, and then on our files alone.
CHECK_TYPES = (
    "com.diffplug.gradle.spotless.",
    "io.spring.javaformat.",
    "org.gradle.api.plugins.quality.",
    "com.github.spotbugs.",
    "com.hierynomus.gradle.license.",
    "io.gitlab.arturbosch.detekt.",
    "org.jlleitschuh.gradle.ktlint.",
)
SKIPPED_TYPES = (
    "org.gradle.testing.jacoco.tasks.",
    "org.springframework.boot.gradle.tasks.aot.",  # they load the application outside the guard
    "com.github.gradle.node.",
    "com.moowork.gradle.",
    "org.siouan.frontendgradleplugin.",
    "com.gorylenko.",  # git.properties; the copy has no .git
    "com.avast.gradle.dockercompose.",
    "com.bmuschko.gradle.docker.",
    "com.palantir.gradle.docker.",
    "org.asciidoctor.",
    "org.cyclonedx.",
    "org.sonarqube.",
)
SKIPPED_PROGRAMS = ("npm", "npx", "yarn", "pnpm", "bun", "ng", "docker-compose")


def plugin_of(task: str) -> str | None:
    """Names the check that a task belongs to. Spotless does its work in a task without the suffix."""
    name = task.rpartition(":")[2]
    return CHECK_TASKS.get(name) or CHECK_TASKS.get(f"{name}Check")
