"""What the product knows about third-party libraries, with one rule file for each.

`rule.py` defines what a rule can say, and `rules/` holds the rules. There are two ways to read them: `Libraries` joins
the rules of the libraries on one module's class path, and `known.py` joins the parts that are recognised by name
alone, for code that has no class path at hand.

To support another library, add a file to `rules/` and list it in `rules/__init__.py`. No other package may have a
branch for one library, and this package imports only `model` and `system`, so that every other one can use it.
"""

from autotest.libraries.class_path import Libraries

__all__ = ["Libraries"]
