// The status item.
import * as vscode from "vscode";
import type { Status } from "./protocol";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);

  constructor() {
    this.item.name = "Spring Autotest";
  }

  dispose(): void {
    this.item.dispose();
  }

  showFailure(message: string): void {
    this.show("$(error) Autotest", `${message} Click to try again.`, "springAutotest.restart");
  }

  update(status: Status): void {
    const hasTrouble = status.failed > 0 || status.obstacles.length > 0;
    this.item.backgroundColor = hasTrouble ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    if (status.endpoints === 0) {
      this.item.hide();
    } else if (!vscode.workspace.isTrusted) {
      this.show(`$(shield) ${status.endpoints} endpoints`, "Trust this workspace to generate tests.", "workbench.trust.manage");
    } else {
      const icon = status.work.length > 0 ? "$(sync~spin)" : status.obstacles.length > 0 ? "$(warning)" : "$(beaker)";
      const counts = { failing: status.failed, "not run": status.notRun, passed: status.passed };
      const results = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? [`${count} ${word}`] : []));
      const text = [...results, `${status.tested}/${status.endpoints} endpoints tested`].join(", ");
      // No finding may mean that nobody has looked yet, so zero is not shown.
      const findings = status.findings > 0 ? ` $(bug) ${status.findings}` : "";
      const open = status.findings > 0 ? [`Open findings: ${status.findings}`] : [];
      const tooltip = [...status.obstacles, ...status.work, ...open, "Spring Autotest: click for the report."].join("\n");
      this.show(`${icon} ${text}${findings}`, tooltip, "springAutotest.showReport");
    }
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}
