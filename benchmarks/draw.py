"""Draws generated tests and findings at random from audited projects, for someone to judge against the source.

python benchmarks/draw.py PROJECT... [--tests 80] [--findings 40] [--seed 1]
"""

import argparse
import json
import random
import re
from pathlib import Path

TEST_METHOD = re.compile(r"@(?:Parameterized)?Test\b.*?void (\w+)\(", re.DOTALL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--tests", type=int, default=80)
    parser.add_argument("--findings", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    for title, count, listed in (("Test", arguments.tests, tests_of), ("Finding", arguments.findings, findings_of)):
        population = [each for project in arguments.projects for each in listed(project)]
        drawn = sorted(chance.sample(population, min(count, len(population))))
        print(f"# {title}s: {len(drawn)} of {len(population)}")
        for number, each in enumerate(drawn, 1):
            print(f"{title} {number}: {each}")


def tests_of(project):
    for file in sorted(project.glob("**/src/test/java/**/*GeneratedTest.java")):
        yield from (f"{file} {name}" for name in TEST_METHOD.findall(file.read_text(errors="replace")))


def findings_of(project):
    report = json.loads((project / "src/test/report/report.json").read_text())
    for finding in report["findings"]:
        shown = {key: finding[key] for key in ("kind", "verb", "path", "message", "state", "request") if key in finding}
        yield f"{project / finding['file']}:{finding['line']} {json.dumps(shown, ensure_ascii=False)}"


if __name__ == "__main__":
    main()
