// Finds the server, or sets up a private copy. Nothing here depends on a workspace's files or settings.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { accessSync, existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

export interface Launch {
  command: string;
  args: string[];
}

const isWindows = process.platform === "win32";
const pythonNames = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const readyMarker = "ready";

export async function findServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Launch> {
  const storage = context.globalStorageUri.fsPath;
  await mkdir(storage, { recursive: true });

  const chosen = programSetting("serverPath");
  if (chosen) {
    return { command: chosen, args: ["lsp"] };
  }
  for (const command of onPath(["autotest"])) {
    // Another program may have this name, and another release may not speak our protocol.
    const version = await run(command, ["--version"], storage).catch(() => "");
    if (version.split(/\s+/).includes(context.extension.packageJSON.version)) {
      return { command, args: ["lsp"] };
    }
    log.info(`${command} is not this release of the server, so it is not used.`);
  }
  const environment = await privateEnvironment(context.asAbsolutePath("dist"), storage, log);
  return { command: interpreterOf(environment), args: ["-I", "-m", "autotest", "lsp"] };
}

async function privateEnvironment(dist: string, storage: string, log: vscode.LogOutputChannel): Promise<string> {
  const wheel = path.join(dist, (await readdir(dist)).find((name) => name.endsWith(".whl")) ?? "server.whl");
  const prefix = `server-${createHash("sha256").update(await readFile(wheel)).digest("hex").slice(0, 12)}-`;
  const existing = (await readdir(storage)).filter((name) => name.startsWith("server-"));
  const ready = existing
    .filter((name) => name.startsWith(prefix))
    .map((name) => path.join(storage, name))
    .find((folder) => existsSync(path.join(folder, readyMarker)) && existsSync(interpreterOf(folder)));
  if (ready) {
    return ready;
  }

  const python = await findPython(storage);
  // A folder of its own for each attempt, because two windows may set up at once.
  const environment = await mkdtemp(path.join(storage, prefix));
  const progress = { location: vscode.ProgressLocation.Notification, title: "Spring Autotest: setting up its server" };
  try {
    await vscode.window.withProgress(progress, async (bar) => {
      bar.report({ message: "5% Creating a Python environment", increment: 5 });
      await run(python, ["-I", "-m", "venv", environment], storage);
      bar.report({ message: "40% Installing it with pip", increment: 35 });
      await run(interpreterOf(environment), ["-I", "-m", "pip", "install", "--no-input", "--no-compile", wheel], storage);
    });
  } catch (error) {
    log.error(String(error));
    await rm(environment, { recursive: true, force: true });
    throw new Error(
      `${python} could not install the server; the log has its output. It needs Python's venv module and access ` +
        "to your package index. Or install spring-autotest yourself and set autotest.serverPath.",
      { cause: error },
    );
  }
  await writeFile(path.join(environment, readyMarker), "");
  for (const name of existing.filter((name) => !name.startsWith(prefix))) {
    await rm(path.join(storage, name), { recursive: true, force: true }).catch((error) => log.warn(String(error)));
  }
  return environment;
}

async function findPython(folder: string): Promise<string> {
  const chosen = programSetting("pythonPath");
  for (const python of chosen ? [chosen] : onPath(pythonNames)) {
    const answer = await run(python, ["-I", "-c", "import sys; print(sys.version_info >= (3, 11))"], folder).catch(() => "");
    if (answer.trim() === "True") {
      return python;
    }
  }
  const cause = chosen ? `${chosen} is not Python 3.11 or later.` : "Python 3.11 or later was not found.";
  throw new Error(`${cause} Install it, or set autotest.pythonPath to it.`);
}

/** These settings have machine scope, so VS Code ignores a workspace's value. A relative path would undo that. */
function programSetting(name: string): string | undefined {
  const value = vscode.workspace.getConfiguration("autotest").get<string>(name);
  if (value && !(path.isAbsolute(value) && programExists(value))) {
    throw new Error(`autotest.${name} is ${value}, which is not the absolute path of a program. Correct or clear it.`);
  }
  return value || undefined;
}

function onPath(names: string[]): string[] {
  const untrusted = vscode.workspace.isTrusted ? [] : (vscode.workspace.workspaceFolders ?? []);
  const folders = (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .filter((folder) => !untrusted.some(({ uri }) => (folder + path.sep).startsWith(uri.fsPath + path.sep)));
  return names
    .flatMap((name) => folders.map((folder) => path.join(folder, isWindows ? `${name}.exe` : name)))
    .filter(programExists);
}

/** Not `existsSync`, which is false for the alias that starts a program from the Microsoft Store. */
function programExists(program: string): boolean {
  try {
    accessSync(program);
    return true;
  } catch {
    return false;
  }
}

function interpreterOf(environment: string): string {
  return path.join(environment, isWindows ? "Scripts/python.exe" : "bin/python");
}

async function run(command: string, args: string[], cwd: string): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, timeout: 600_000, maxBuffer: 1 << 24 })).stdout;
}
