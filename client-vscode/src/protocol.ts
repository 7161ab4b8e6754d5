// What the server offers beyond standard LSP. Lines count from 0.
import { NotificationType, RequestType, type Location } from "vscode-languageclient/node";

export type LineState = "covered" | "partial" | "uncovered" | "stale";

export interface LineMark {
  line: number;
  state: LineState;
  isCovered: boolean;
  coveredBranches: number;
  missedBranches: number;
}

export interface FileMarks {
  uri: string;
  lines: LineMark[];
}

export interface TestEntry {
  id: string;
  label: string;
  location: Location;
  /** A pass counts only for the code as it is now. */
  state: "passed" | "failed" | "notRun";
  failure: { message: string; old: string | null; new: string | null } | null;
}

export interface EndpointEntry {
  id: string;
  label: string;
  location: Location;
  tests: TestEntry[];
  ownTests: number;
}

export interface ControllerEntry {
  id: string;
  label: string;
  module: string;
  endpoints: EndpointEntry[];
}

export interface TestOutcome {
  id: string;
  passed: boolean;
  message: string;
}

export interface Status {
  work: string[];
  endpoints: number;
  tested: number;
  findings: number;
  passed: number;
  failed: number;
  notRun: number;
  /** Why tests could not run, such as a compile error. */
  obstacles: string[];
  /** The audits' own pages. */
  reports: string[];
  /** The folders for which `currentReport` has something to show. */
  projects: string[];
}

export const statusChanged = new NotificationType<Status>("autotest/status");
export const marksChanged = new NotificationType<FileMarks>("autotest/marks");
export const endpointsChanged = new NotificationType<object>("autotest/endpointsChanged");
export const coverageMeasured = new NotificationType<object>("autotest/coverageMeasured");
export const saveWanted = new NotificationType<{ uris: string[] }>("autotest/save");
export const listControllers = new RequestType<object, ControllerEntry[], void>("autotest/controllers");
export const listCoverage = new RequestType<object, FileMarks[], void>("autotest/coverage");
export const currentReport = new RequestType<{ uri: string }, { html: string; uri: string } | null, void>("autotest/report");
export const runTests = new RequestType<{ ids: string[]; coverage: boolean }, TestOutcome[], void>("autotest/runTests");
