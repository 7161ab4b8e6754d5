"""The names by which the build tools' files and folders are recognised, without reading them."""

POM_FILE = "pom.xml"
GRADLE_SCRIPTS = ("build.gradle", "build.gradle.kts")
GRADLE_FILES = (*GRADLE_SCRIPTS, "settings.gradle", "settings.gradle.kts")

# A folder that holds one of these files is a project or a module.
BUILD_FILES = (POM_FILE, *GRADLE_FILES)
# A module's build writes into one of these folders.
OUTPUT_FOLDERS = ("target", "build")
# Every file in these folders of the project's root can change how it is built.
SETTINGS_FOLDERS = (".mvn",)
