// The status item, and the report behind it.
import * as vscode from "vscode";
import type { Connection } from "./connection";
import { statusChanged, type Status } from "./protocol";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private reports: vscode.Uri[] = [];
  private panel: vscode.WebviewPanel | undefined;

  constructor(connection: Connection) {
    this.item.name = "Spring Autotest";
    connection.onCreated((client) => client.onNotification(statusChanged, (status) => this.update(status)));
    connection.onFailed((message) => this.show("$(error) Autotest", `${message} Click to try again.`, "springAutotest.restart"));
  }

  dispose(): void {
    this.item.dispose();
    this.panel?.dispose();
  }

  async showReport(): Promise<void> {
    if (this.reports.length === 0) {
      if (await vscode.window.showInformationMessage("There is no report yet. An audit writes one.", "Audit module")) {
        await vscode.commands.executeCommand("springAutotest.auditModule");
      }
      return;
    }
    const choices = this.reports.map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }));
    const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices);
    if (choice) {
      const html = new TextDecoder().decode(await vscode.workspace.fs.readFile(choice.uri));
      this.panel?.dispose();
      // The report lies in the workspace, so its scripts deserve no more trust than the workspace.
      const options = { enableScripts: vscode.workspace.isTrusted, enableFindWidget: true, localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel("autotest.report", "Autotest report", vscode.ViewColumn.Active, options);
      this.panel.webview.html = html;
    }
  }

  private update(status: Status): void {
    this.reports = status.reports.map((uri) => vscode.Uri.parse(uri));
    if (status.endpoints === 0) {
      this.item.hide();
    } else if (!vscode.workspace.isTrusted) {
      this.show(`$(shield) ${status.endpoints} endpoints`, "Trust this workspace to generate tests.", "workbench.trust.manage");
    } else {
      const icon = status.work.length > 0 ? "$(sync~spin)" : "$(beaker)";
      const findings = status.findings > 0 ? ` $(bug) ${status.findings}` : "";
      // No finding may mean that nobody has looked yet, so zero is not shown.
      const open = status.findings > 0 ? [`Open findings: ${status.findings}`] : [];
      const tooltip = [...status.work, ...open, "Spring Autotest: click for the report."].join("\n");
      this.show(`${icon} ${status.tested}/${status.endpoints} endpoints tested${findings}`, tooltip, "springAutotest.showReport");
    }
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}
