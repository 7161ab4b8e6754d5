#!/usr/bin/env node
"use strict";

// Installs the bundled wheel once, then runs it with our arguments, streams, signals and exit status.
const { spawn } = require("node:child_process");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { findPython } = require("./python");

const isWindows = process.platform === "win32";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const SET_UP_FAILED = 2;
const INTERRUPTED = 130;
let wasInterrupted = false;

function run(program, words, stdio) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, words, { stdio });
    const forward = (signal) => {
      wasInterrupted = true;
      // A Windows console tells the child itself, and kill() would end it before it has cleaned up.
      if (!isWindows) child.kill(signal);
    };
    for (const signal of SIGNALS) process.on(signal, forward);
    child.on("error", reject);
    child.on("exit", (status, signal) => {
      for (const each of SIGNALS) process.off(each, forward);
      resolve(status ?? 128 + os.constants.signals[signal]);
    });
  });
}

const pythonIn = (folder) => path.join(folder, isWindows ? "Scripts/python.exe" : "bin/python");

function environmentFor(wheel) {
  const cache = process.env.LOCALAPPDATA || process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  const digest = createHash("sha256").update(fs.readFileSync(wheel)).digest("hex").slice(0, 16);
  return path.join(cache, "spring-autotest-launcher", digest);
}

// Built aside and renamed, so that neither an interruption nor a second launcher ever meets half an environment.
async function install(wheel, environment) {
  const python = findPython();
  console.error(`Setting up spring-autotest in ${environment}`);
  fs.mkdirSync(path.dirname(environment), { recursive: true });
  const draft = fs.mkdtempSync(`${environment}-`);
  try {
    const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", wheel];
    for (const [program, words] of [[python, ["-m", "venv", draft]], [pythonIn(draft), pip]]) {
      if (await run(program, words, ["ignore", 2, 2])) throw new Error(`'${words[1]}' failed: see above, then retry.`);
    }
    if (!fs.existsSync(pythonIn(environment))) {
      fs.rmSync(environment, { recursive: true, force: true }); // its Python may have been uninstalled
      fs.renameSync(draft, environment);
    }
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

async function main() {
  const wheels = path.join(__dirname, "..", "wheel");
  if (!fs.existsSync(wheels)) throw new Error("This copy holds no wheel. Install the tarball that 'npm pack' makes.");
  const wheel = path.join(wheels, fs.readdirSync(wheels)[0]);
  const environment = environmentFor(wheel);
  if (!fs.existsSync(pythonIn(environment))) await install(wheel, environment);
  // -P: a folder named autotest in the user's project must not stand in for the program.
  return run(pythonIn(environment), ["-P", "-m", "autotest", ...process.argv.slice(2)], "inherit");
}

main().then(
  (status) => process.exit(status),
  (error) => {
    if (!wasInterrupted) console.error(`error: ${error.message}`);
    process.exit(wasInterrupted ? INTERRUPTED : SET_UP_FAILED);
  },
);
