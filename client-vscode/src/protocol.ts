// What the server offers beyond standard LSP. Lines count from 0.
import { NotificationType, RequestType, type Location } from "vscode-languageclient/node";

export type LineState = "covered" | "partial" | "uncovered" | "stale";

export interface LineMark {
  line: number;
  state: LineState;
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
  reports: string[];
}

export const statusChanged = new NotificationType<Status>("autotest/status");
export const marksChanged = new NotificationType<FileMarks>("autotest/marks");
export const endpointsChanged = new NotificationType<object>("autotest/endpointsChanged");
export const coverageMeasured = new NotificationType<object>("autotest/coverageMeasured");
export const saveWanted = new NotificationType<{ uris: string[] }>("autotest/save");
export const listControllers = new RequestType<object, ControllerEntry[], void>("autotest/controllers");
export const listCoverage = new RequestType<object, FileMarks[], void>("autotest/coverage");
export const runTests = new RequestType<{ ids: string[]; coverage: boolean }, TestOutcome[], void>("autotest/runTests");
