"""Gives copies of the Maven samples a Gradle build, and no other."""

from tests.conftest import REPOSITORY

SHOP = REPOSITORY / "samples/demo-springboot"


def without_maven(root, script=None):
    """The shop keeps its own script."""
    (root / "pom.xml").unlink()
    (root / "settings.gradle").write_text((SHOP / "settings.gradle").read_text().replace(SHOP.name, root.name))
    if script:
        (root / "build.gradle").write_text(script)
    return root


def shops_script(*left_out):
    """The shop's script, without the lines that hold one of these words."""
    lines = (SHOP / "build.gradle").read_text().splitlines(keepends=True)
    return "".join(line for line in lines if not any(word in line for word in left_out))
