// Controllers, endpoints and their tests in the Testing view. It mirrors the server's results, whoever ran the tests.
import * as vscode from "vscode";
import type { LanguageClient, Location } from "vscode-languageclient/node";
import type { Connection } from "./connection";
import { endpointsChanged, listControllers, listCoverage, runTests, type FileMarks, type TestEntry } from "./protocol";

export class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("autotest", "Spring endpoints");
  private readonly runnable = new vscode.TestTag("runnable");
  private readonly coverageProfile: vscode.TestRunProfile;
  private tests = new Map<vscode.TestItem, TestEntry>();
  private shownResults = "";
  private requestedRuns = 0;
  private refreshes = Promise.resolve();

  constructor(private readonly connection: Connection) {
    const profile = (label: string, kind: vscode.TestRunProfileKind) =>
      this.controller.createRunProfile(label, kind, (request, token) => this.run(request, token), true, this.runnable);
    profile("Run in the worker", vscode.TestRunProfileKind.Run);
    this.coverageProfile = profile("Run with the build and JaCoCo", vscode.TestRunProfileKind.Coverage);
    connection.onCreated((client) => client.onNotification(endpointsChanged, () => this.refresh(client).then(() => this.mirror())));
  }

  dispose(): void {
    this.controller.dispose();
  }

  /** Refreshes queue up, so that an old answer never replaces a newer one. */
  private refresh(client: LanguageClient): Promise<void> {
    const list = () => this.list(client);
    return (this.refreshes = this.refreshes.then(list, list));
  }

  private async list(client: LanguageClient): Promise<void> {
    const listed = await client.sendRequest(listControllers, {});
    const tests = new Map<vscode.TestItem, TestEntry>();
    // Items are kept, because VS Code drops the result of one that is replaced.
    const item = (siblings: vscode.TestItemCollection, id: string, label: string, location?: Location) => {
      const uri = location && vscode.Uri.parse(location.uri);
      const known = siblings.get(id);
      const kept = known && known.uri?.toString() === uri?.toString() ? known : this.controller.createTestItem(id, label, uri);
      return Object.assign(kept, { label, range: client.protocol2CodeConverter.asRange(location?.range) });
    };
    const fill = (parent: vscode.TestItem, children: vscode.TestItem[], description: string) => {
      parent.children.replace(children);
      return Object.assign(parent, { description, tags: children.some(({ tags }) => tags.length > 0) ? [this.runnable] : [] });
    };
    const controllers = listed.map((controller) => {
      const controllerItem = item(this.controller.items, controller.id, controller.label);
      const endpoints = controller.endpoints.map((endpoint) => {
        const endpointItem = item(controllerItem.children, endpoint.id, endpoint.label, endpoint.location);
        const children = endpoint.tests.map((test) => {
          const testItem = Object.assign(item(endpointItem.children, test.id, test.label, test.location), { tags: [this.runnable] });
          tests.set(testItem, test);
          return testItem;
        });
        // A range puts a run icon in the gutter, which would do nothing where there is no test.
        endpointItem.range = children.length > 0 ? endpointItem.range : undefined;
        return fill(endpointItem, children, endpoint.ownTests > 0 ? `${endpoint.ownTests} of your own` : children.length > 0 ? "" : "no tests");
      });
      return fill(controllerItem, endpoints, controller.module);
    });
    this.controller.items.replace(controllers);
    this.tests = tests;
  }

  /** VS Code takes results only from a run, so each change of them becomes one. It leaves the focus alone. */
  private mirror(): void {
    const hasAnyResult = this.shownResults !== "" || [...this.tests.values()].some(({ state }) => state !== "notRun");
    if (hasAnyResult && this.requestedRuns === 0 && this.results() !== this.shownResults) {
      const request = new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
      this.finish(this.controller.createTestRun(request, "Generated tests", false));
    }
  }

  private results(): string {
    return JSON.stringify([...this.tests.values()].map(({ id, state, failure }) => [id, state, failure]));
  }

  /** Reports every test, so that the view's count is that of the status item. */
  private finish(run: vscode.TestRun): void {
    for (const [item, { state, failure }] of this.tests) {
      if (failure) {
        const compared = failure.old !== null && failure.new !== null ? { expectedOutput: failure.old, actualOutput: failure.new } : {};
        run.failed(item, Object.assign(new vscode.TestMessage(failure.message), compared));
      } else if (state === "passed") {
        run.passed(item);
      } else {
        run.skipped(item);
      }
    }
    this.shownResults = this.results();
    run.end();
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
    this.requestedRuns++;
    try {
      await client.sendRequest(runTests, { ids: tests.map(({ id }) => id), coverage }, token);
      for (const file of coverage ? await client.sendRequest(listCoverage, {}) : []) {
        run.addCoverage(totalsOf(file));
      }
      await this.refresh(client);
      this.finish(run);
    } catch (error) {
      const message = new vscode.TestMessage(error instanceof Error ? error.message : String(error));
      tests.forEach((test) => (token.isCancellationRequested ? run.skipped(test) : run.errored(test, message)));
      run.end();
      this.shownResults = "none";
    } finally {
      this.requestedRuns--;
    }
  }

  private testsUnder(item: vscode.TestItem, excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
    if (excluded.includes(item) || item.tags.length === 0) {
      return [];
    }
    return item.children.size === 0 ? [item] : [...item.children].flatMap(([, child]) => this.testsUnder(child, excluded));
  }
}

/** Totals only: given the lines, VS Code would draw marks of its own beside ours. */
function totalsOf({ uri, lines }: FileMarks): vscode.FileCoverage {
  const covered = lines.filter(({ isCovered }) => isCovered).length;
  const taken = lines.reduce((sum, line) => sum + line.coveredBranches, 0);
  const missed = lines.reduce((sum, line) => sum + line.missedBranches, 0);
  const branches = new vscode.TestCoverageCount(taken, taken + missed);
  return new vscode.FileCoverage(vscode.Uri.parse(uri), new vscode.TestCoverageCount(covered, lines.length), branches);
}
