// Controllers, endpoints and their tests in the Testing view, with VS Code's own coverage.
import * as vscode from "vscode";
import type { LanguageClient, Location } from "vscode-languageclient/node";
import type { Connection } from "./connection";
import { coverageMeasured, endpointsChanged, listControllers, listCoverage, runTests, type LineMark } from "./protocol";

export class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("autotest", "Spring endpoints");
  private readonly runnable = new vscode.TestTag("runnable");
  private readonly coverageProfile: vscode.TestRunProfile;
  private readonly details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

  constructor(private readonly connection: Connection) {
    const profile = (label: string, kind: vscode.TestRunProfileKind) =>
      this.controller.createRunProfile(label, kind, (request, token) => this.run(request, token), true, this.runnable);
    profile("Run in the worker", vscode.TestRunProfileKind.Run);
    this.coverageProfile = profile("Run with the build and JaCoCo", vscode.TestRunProfileKind.Coverage);
    this.coverageProfile.loadDetailedCoverage = async (_, file) => this.details.get(file) ?? [];

    connection.onCreated((client) => {
      client.onNotification(endpointsChanged, () => this.refresh(client));
      client.onNotification(coverageMeasured, async () => {
        const request = new vscode.TestRunRequest([], undefined, this.coverageProfile, false, true);
        const run = this.controller.createTestRun(request, "Autotest audit", false);
        await this.addCoverage(run, client).finally(() => run.end());
      });
    });
  }

  dispose(): void {
    this.controller.dispose();
  }

  private async refresh(client: LanguageClient): Promise<void> {
    const item = (id: string, label: string, location?: Location, children: vscode.TestItem[] = []) => {
      const created = this.controller.createTestItem(id, label, location && vscode.Uri.parse(location.uri));
      created.range = client.protocol2CodeConverter.asRange(location?.range);
      created.children.replace(children);
      created.tags = children.some((child) => child.tags.length > 0) ? [this.runnable] : [];
      return created;
    };
    const controllers = (await client.sendRequest(listControllers, {})).map((controller) => {
      const endpoints = controller.endpoints.map((endpoint) => {
        const tests = endpoint.tests.map((test) =>
          Object.assign(item(test.id, test.label, test.location), { tags: [this.runnable] }),
        );
        const description = endpoint.ownTests > 0 ? `${endpoint.ownTests} of your own` : tests.length > 0 ? "" : "no tests";
        // A range puts a run icon in the gutter, which would do nothing where there is no test.
        const place = tests.length > 0 ? {} : { range: undefined };
        return Object.assign(item(endpoint.id, endpoint.label, endpoint.location, tests), { description }, place);
      });
      return Object.assign(item(controller.id, controller.label, undefined, endpoints), { description: controller.module });
    });
    this.controller.items.replace(controllers);
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const client = await this.connection.running();
    if (!client) {
      return;
    }
    const roots = request.include ?? [...this.controller.items].map(([, item]) => item);
    const tests = roots.flatMap((item) => this.testsUnder(item, request.exclude ?? []));
    const coverage = request.profile === this.coverageProfile;
    const run = this.controller.createTestRun(request);
    tests.forEach((test) => run.started(test));
    try {
      const outcomes = await client.sendRequest(runTests, { ids: tests.map(({ id }) => id), coverage }, token);
      const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
      for (const test of tests) {
        const outcome = byId.get(test.id);
        if (!outcome) {
          run.skipped(test);
        } else if (outcome.passed) {
          run.passed(test);
        } else {
          run.failed(test, new vscode.TestMessage(outcome.message));
        }
      }
      run.appendOutput(`${outcomes.filter(({ passed }) => passed).length} of ${tests.length} tests passed.\r\n`);
      if (coverage) {
        await this.addCoverage(run, client);
      }
    } catch (error) {
      const message = new vscode.TestMessage(error instanceof Error ? error.message : String(error));
      tests.forEach((test) => (token.isCancellationRequested ? run.skipped(test) : run.errored(test, message)));
    } finally {
      run.end();
    }
  }

  private testsUnder(item: vscode.TestItem, excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
    if (excluded.includes(item) || item.tags.length === 0) {
      return [];
    }
    return item.children.size === 0 ? [item] : [...item.children].flatMap(([, child]) => this.testsUnder(child, excluded));
  }

  private async addCoverage(run: vscode.TestRun, client: LanguageClient): Promise<void> {
    for (const { uri, lines } of await client.sendRequest(listCoverage, {})) {
      const statements = lines.filter(({ state }) => state !== "stale").map(toStatement);
      const file = vscode.FileCoverage.fromDetails(vscode.Uri.parse(uri), statements);
      this.details.set(file, statements);
      run.addCoverage(file);
    }
  }
}

function toStatement(mark: LineMark): vscode.StatementCoverage {
  const branches = Array.from(
    { length: mark.coveredBranches + mark.missedBranches },
    (_, index) => new vscode.BranchCoverage(index < mark.coveredBranches),
  );
  return new vscode.StatementCoverage(mark.state !== "uncovered", new vscode.Position(mark.line, 0), branches);
}
