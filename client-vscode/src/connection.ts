// Starts, restarts and stops the language server.
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { findServer } from "./installation";

export const modelKeyName = "autotest.modelKey";

export class Connection {
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private readonly created = new vscode.EventEmitter<LanguageClient>();
  private readonly failed = new vscode.EventEmitter<string>();
  /** Fires before a client starts, so that no notification is missed. */
  readonly onCreated = this.created.event;
  readonly onFailed = this.failed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Restarts queue up behind each other, so there is never a second server. */
  restart(): void {
    this.client = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch((error) => this.log.warn(String(error)));
  }

  running(): Promise<LanguageClient | undefined> {
    return this.client;
  }

  async execute(command: string, ...args: unknown[]): Promise<void> {
    if (!(await this.client)?.isRunning()) {
      this.restart();
    }
    await (await this.client)?.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const client = await this.create();
      this.created.fire(client);
      await client.start();
      return client;
    } catch (error) {
      void this.explain(error instanceof Error ? error.message : String(error));
      return undefined;
    }
  }

  private async create(): Promise<LanguageClient> {
    const launch = await findServer(this.context, this.log);
    this.log.info(`Starting ${launch.command}`);
    const key = await this.context.secrets.get(modelKeyName);
    const options = {
      cwd: this.context.globalStorageUri.fsPath,
      env: key ? { ...process.env, AUTOTEST_LLM_KEY: key } : process.env,
    };
    return new LanguageClient(
      "autotest",
      "Spring Autotest",
      { ...launch, options },
      {
        documentSelector: [
            { scheme: "file", language: "java" },
            // VS Code knows the language "kotlin" only if another extension declares it.
            { scheme: "file", pattern: "**/*.kt" },
        ],
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        synchronize: { configurationSection: "autotest" },
        initializationOptions: () => ({
          trusted: vscode.workspace.isTrusted,
          notifications: true,
          settings: vscode.workspace.getConfiguration().get("autotest"),
        }),
      },
    );
  }

  private async explain(message: string): Promise<void> {
    this.log.error(message);
    this.failed.fire(message);
    const choice = await vscode.window.showErrorMessage(`Spring Autotest cannot start: ${message}`, "Settings", "Show log");
    if (choice === "Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "autotest. path");
    } else if (choice === "Show log") {
      this.log.show();
    }
  }
}
