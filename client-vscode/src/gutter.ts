// Coverage marks: a bar between the line numbers and the code, which leaves the breakpoint margin free.
// Each state has a pattern of its own, so colour is never the only sign.
import * as vscode from "vscode";
import type { Connection } from "./connection";
import { marksChanged, type LineMark, type LineState } from "./protocol";

const bars: Record<LineState, { borderStyle: string; borderWidth: string; colour: string }> = {
  covered: { borderStyle: "solid", borderWidth: "0 0 0 3px", colour: "testing.iconPassed" },
  partial: { borderStyle: "dashed", borderWidth: "0 0 0 4px", colour: "editorWarning.foreground" },
  uncovered: { borderStyle: "double", borderWidth: "0 0 0 6px", colour: "testing.iconFailed" },
  stale: { borderStyle: "dotted", borderWidth: "0 0 0 3px", colour: "disabledForeground" },
};

export function showGutter(context: vscode.ExtensionContext, connection: Connection): void {
  const marks = new Map<string, LineMark[]>();
  const decorations = Object.entries(bars).map(([state, { colour, ...border }]) => ({
    state,
    type: vscode.window.createTextEditorDecorationType({ ...border, borderColor: new vscode.ThemeColor(colour), isWholeLine: true }),
  }));

  function paint(): void {
    const isShown = vscode.workspace.getConfiguration("autotest").get<boolean>("gutter");
    for (const editor of vscode.window.visibleTextEditors) {
      const lines = (isShown && marks.get(editor.document.uri.toString())) || [];
      for (const { state, type } of decorations) {
        const ranges = lines.filter((mark) => mark.state === state).map(({ line }) => new vscode.Range(line, 0, line, 0));
        editor.setDecorations(type, ranges);
      }
    }
  }

  context.subscriptions.push(
    ...decorations.map(({ type }) => type),
    connection.onCreated((client) => {
      marks.clear();
      client.onNotification(marksChanged, ({ uri, lines }) => {
        marks.set(vscode.Uri.parse(uri).toString(), lines);
        paint();
      });
    }),
    vscode.window.onDidChangeVisibleTextEditors(paint),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("autotest.gutter") && paint()),
  );
}

export async function toggleGutter(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("autotest");
  const isSetInWorkspace = settings.inspect("gutter")?.workspaceValue !== undefined;
  await settings.update("gutter", !settings.get("gutter"), !isSetInWorkspace);
}
