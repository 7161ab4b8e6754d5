"use strict";

// `npm pack` runs this. The tarball carries its own wheel, so the launcher and the program are always of one version.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { findPython } = require("./bin/python");

const folder = path.join(__dirname, "wheel");
fs.rmSync(folder, { recursive: true, force: true });
const pip = ["-m", "pip", "wheel", "--quiet", "--disable-pip-version-check", "--no-deps", "--wheel-dir", folder];
execFileSync(findPython(), [...pip, path.dirname(__dirname)], { stdio: ["ignore", 2, 2] });
