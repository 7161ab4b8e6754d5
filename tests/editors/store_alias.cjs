// Runs the bundled installation.ts as on Windows, where the only Python is an alias of the Microsoft Store.
// Prints the programs that it starts.
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");

const [bundle, folder] = process.argv.slice(2);
const started = [];
const standIns = {
  vscode: {
    ProgressLocation: {},
    window: { withProgress: (_, task) => task({ report() {} }) },
    workspace: { isTrusted: true, getConfiguration: () => new Map() },
  },
  "node:fs": { ...fs, existsSync: (file) => !file.includes("WindowsApps") && fs.existsSync(file) },
  "node:child_process": {
    execFile(command, _arguments, _options, done) {
      started.push(path.basename(command));
      done(null, { stdout: "True\r\n" });
    },
  },
};
const load = Module._load;
Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);
Object.defineProperty(process, "platform", { value: "win32" });
process.env.PATH = path.join(folder, "WindowsApps");

const context = { globalStorageUri: { fsPath: path.join(folder, "storage") }, asAbsolutePath: () => folder };
require(bundle)
  .findServer(context, console)
  .then(() => console.log(started[0]));
