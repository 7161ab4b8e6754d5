"""What a scripted model writes for the palindrome requirement, and running the command on it."""

import json

from autotest.cli import main
from tests.llm.scripted_server import calls, says

REQUIREMENT = "isPalindrome ignoring case and punctuation"
SOURCE = "src/main/java/words/Palindromes.java"
TESTS = "src/test/java/words/PalindromesTest.java"
RIGHT = """\
package words;

public class Palindromes {
    public static boolean isPalindrome(String text) {
        String letters = text.replaceAll("\\\\W", "").toLowerCase();
        return new StringBuilder(letters).reverse().toString().equals(letters);
    }
}
"""
WRONG = RIGHT.replace(".toLowerCase()", "")
JUNIT5 = """\
package words;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class PalindromesTest {
    @Test public void ignoresCase() { assertTrue(Palindromes.isPalindrome("Never odd, or even")); }
    @Test public void refusesOthers() { assertFalse(Palindromes.isPalindrome("no")); }
}
"""
JUNIT4 = JUNIT5.replace("jupiter.api.Assertions", "Assert").replace("jupiter.api.", "")


def writes(text, path=SOURCE):
    return [calls("write_file", path=path, content=text), says("Done.")]


def writes_tests(text=JUNIT5):
    return [calls("write_file", path=TESTS, content=text), calls("run_tests")]


def run_implement(server, folder, capsys, *flags):
    """The result as `--json` prints it, with the exit status, the log and the trace's steps."""
    words = ["implement", REQUIREMENT, str(folder), "--allow-llm-execution", "--json", *server.flags, *flags]
    status = main(words)
    printed = capsys.readouterr()
    assert printed.out, printed.err
    result = json.loads(printed.out)
    with open(result["trace"]) as trace:  # noqa: PTH123
        return result | {"exit": status, "log": printed.err, "steps": [json.loads(line) for line in trace]}


def summaries(result, action):
    return [step["summary"] for step in result["steps"] if step["action"] == action]
