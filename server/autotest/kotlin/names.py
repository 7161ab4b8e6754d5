"""How Kotlin source spells names, and in which order it imports them."""

KEYWORDS = frozenset(
    "as break class continue do else false for fun if in interface is null object package return super this throw "  # noqa: SIM905
    "true try typealias typeof val var when while".split()
)
_IMPORTED_LAST = ("java", "javax", "kotlin", "as")


def escaped(name: str) -> str:
    """A name, or a dotted one, with backticks around each part that is a keyword."""
    return ".".join(f"`{part}`" if part in KEYWORDS else part for part in name.split("."))


def import_order(name: str, *, has_alias: bool = False) -> tuple[int, str]:
    """IntelliJ and ktlint put the platform's packages and the aliases last."""
    root = "as" if has_alias else name.partition(".")[0]
    return (_IMPORTED_LAST.index(root) if root in _IMPORTED_LAST else -1), name
