// The client only launches and displays: every decision is the server's.
import * as vscode from "vscode";
import { Connection, modelKeyName } from "./connection";
import { showGutter, toggleGutter } from "./gutter";
import { saveWanted, statusChanged } from "./protocol";
import { ReportPanel } from "./report";
import { StatusItem } from "./status";
import { TestingView } from "./testing";

let stopServer: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Spring Autotest", { log: true });
  const connection = new Connection(context, log);
  const status = new StatusItem();
  const report = new ReportPanel(connection);
  showGutter(context, connection);

  const commands: Record<string, (argument?: unknown) => unknown> = {
    generateEndpointTests: () => connection.execute("autotest.generateEndpointTests", cursor()),
    generateControllerTests: () => connection.execute("autotest.generateControllerTests", cursor()),
    auditModule: (pom) => connection.execute("autotest.auditModule", pom instanceof vscode.Uri ? { uri: pom.toString() } : cursor()),
    diff: (base) => diff(connection, context.workspaceState, base),
    jump: () => connection.execute("autotest.jump", cursor()),
    cancel: () => connection.execute("autotest.cancel"),
    showReport: () => report.show(),
    toggleGutter,
    setModelKey: () => askForModelKey(context.secrets),
    showLog: () => log.show(),
    restart: () => connection.restart(),
  };
  context.subscriptions.push(
    log,
    status,
    report,
    new TestingView(connection),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`springAutotest.${name}`, run)),
    connection.onCreated((client) => client.onNotification(saveWanted, ({ uris }) => save(uris))),
    connection.onCreated((client) => client.onNotification(statusChanged, (now) => [status, report].forEach((each) => each.update(now)))),
    connection.onFailed((message) => status.showFailure(message)),
    context.secrets.onDidChange(() => connection.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("autotest.serverPath") || event.affectsConfiguration("autotest.pythonPath")) {
        connection.restart();
      }
    }),
  );
  stopServer = () => connection.stop();
  connection.restart();
}

export function deactivate(): Promise<void> | undefined {
  return stopServer?.();
}

function cursor(): object {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") {
    return {};
  }
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

async function diff(connection: Connection, state: vscode.Memento, given: unknown): Promise<unknown> {
  const target = cursor();
  const prompt = "The git revision to compare with: HEAD for your uncommitted edits, or a branch such as origin/main.";
  const base = typeof given === "string" ? given : await vscode.window.showInputBox({ prompt, value: state.get("diffBase", "HEAD") });
  if (base === undefined) {
    return undefined;
  }
  await state.update("diffBase", base.trim());
  return connection.execute("autotest.diff", { ...target, base: base.trim() });
}

async function save(uris: string[]): Promise<void> {
  for (const uri of uris) {
    await (await vscode.workspace.openTextDocument(vscode.Uri.parse(uri))).save();
  }
}

async function askForModelKey(secrets: vscode.SecretStorage): Promise<void> {
  const key = await vscode.window.showInputBox({
    prompt: "The model's API key. It is kept in VS Code's secret storage. Leave it empty to remove it.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key !== undefined) {
    await (key.trim() ? secrets.store(modelKeyName, key.trim()) : secrets.delete(modelKeyName));
  }
}
