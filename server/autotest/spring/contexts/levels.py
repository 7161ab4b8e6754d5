"""How much of the application a test context holds."""

import enum


class Depth(enum.Enum):
    """What the user wants to run for real behind a controller. The values are those of `--depth`."""

    SERVICES = "services"
    CONTROLLER = "controller"


class ContextLevel(enum.Enum):
    """The kinds of test context, from the one nearest to the application's own down to the controller alone.

    Each level leaves out what the one above it does, and more. The values appear in reports.
    """

    APPLICATION = "application"  # of flow tests only
    SLICE = "slice"
    EXPLICIT = "explicit"
    UNFILTERED = "unfiltered"
    MINIMAL = "minimal"
    ISOLATED = "isolated"

    @property
    def scans_application(self) -> bool:
        """Whether Boot finds the application class and its web layer. Otherwise the test lists every class."""
        return self is ContextLevel.SLICE

    @property
    def includes_filters(self) -> bool:
        """Whether requests may pass through the project's filters and interceptors."""
        return self in (ContextLevel.APPLICATION, ContextLevel.SLICE, ContextLevel.EXPLICIT)

    @property
    def includes_web_configuration(self) -> bool:
        """Whether the project's method security, converters and JSON settings are loaded."""
        return self not in (ContextLevel.MINIMAL, ContextLevel.ISOLATED)

    @property
    def includes_advice(self) -> bool:
        """Whether the project's `@ControllerAdvice` classes are loaded."""
        return self is not ContextLevel.ISOLATED

    @property
    def includes_services(self) -> bool:
        """Whether the beans behind the controller may be real."""
        return self is not ContextLevel.ISOLATED

    @property
    def lower(self) -> "ContextLevel | None":
        """The next level down, or None below the last."""
        levels = list(ContextLevel)
        position = levels.index(self) + 1
        return levels[position] if position < len(levels) else None
