"use strict";

const { spawnSync } = require("node:child_process");

const CANDIDATES = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";

function findPython() {
  const names = process.env.AUTOTEST_PYTHON ? [process.env.AUTOTEST_PYTHON] : CANDIDATES;
  const found = names.find((name) => spawnSync(name, ["-c", CHECK], { stdio: "ignore" }).status === 0);
  if (!found) throw new Error("Python 3.11 or later was not found. Install it, or name it in AUTOTEST_PYTHON.");
  return found;
}

module.exports = { findPython };
