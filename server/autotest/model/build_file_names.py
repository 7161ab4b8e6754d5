"""The names by which the build tools' files and folders are recognised, without reading them."""

MAVEN = "maven"
GRADLE = "gradle"
BUILD_TOOLS = (MAVEN, GRADLE)

POM_FILE = "pom.xml"
GRADLE_SCRIPTS = ("build.gradle", "build.gradle.kts")
GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
GRADLE_FILES = (*GRADLE_SCRIPTS, *GRADLE_SETTINGS)

# A folder that holds one of these files is a project or a module.
BUILD_FILES = (POM_FILE, *GRADLE_FILES)
# A module's build writes into one of these folders.
OUTPUT_FOLDERS = ("target", "build")
# Every file in these folders of the project's root can change how it is built.
MAVEN_FOLDER = ".mvn"
GRADLE_FOLDERS = ("gradle", "buildSrc")
_GRADLE_ENDINGS = (".gradle", ".gradle.kts", "/gradle.properties", "/gradle.lockfile", ".versions.toml")


def is_gradle_setting(file: str) -> bool:
    """Whether a file, named relative to the project's root, says how Gradle builds it."""
    return f"/{file}".endswith(_GRADLE_ENDINGS) or file.startswith(tuple(f"{name}/" for name in GRADLE_FOLDERS))
