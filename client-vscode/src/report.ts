// The report, as the server has it now. Its links open in the editor.
import * as vscode from "vscode";
import type { Connection } from "./connection";
import { currentReport, type Status } from "./protocol";

export class ReportPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private project = "";
  private status: Status | undefined;
  private requests = 0;

  constructor(private readonly connection: Connection) {}

  dispose(): void {
    this.panel?.dispose();
  }

  /** The server sends a status whenever a job ends or a count changes. */
  update(status: Status): void {
    this.status = status;
    void this.refresh();
  }

  async show(): Promise<void> {
    const choices = (this.status?.projects ?? []).map((uri) => ({ label: vscode.Uri.parse(uri).fsPath, uri }));
    if (choices.length === 0) {
      return this.explainAbsence();
    }
    const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices);
    if (!choice) {
      return;
    }
    this.project = choice.uri;
    this.panel?.dispose();
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("autotest.report", "Autotest report", vscode.ViewColumn.Active, options);
    panel.webview.onDidReceiveMessage((link: object) => this.connection.execute("autotest.openFromReport", { ...link, uri: this.project }));
    panel.onDidChangeViewState(() => this.refresh());
    panel.onDidDispose(() => (this.panel = undefined));
    this.panel = panel;
    await this.refresh();
  }

  private async refresh(): Promise<void> {
    if (!this.panel?.visible) {
      return;
    }
    const request = ++this.requests;
    const page = await (await this.connection.running())?.sendRequest(currentReport, { uri: this.project });
    if (page && this.panel && request === this.requests) {
      this.panel.webview.html = page.html;
    }
  }

  private async explainAbsence(): Promise<void> {
    if (this.status?.work.includes("Auditing")) {
      await vscode.window.showInformationMessage("The report will be there when the audit ends.");
    } else if (await vscode.window.showInformationMessage("There is no report yet. An audit writes one.", "Audit module")) {
      await vscode.commands.executeCommand("springAutotest.auditModule");
    }
  }
}
