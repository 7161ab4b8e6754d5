"use strict";

// Project text only ever becomes text nodes, never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const table = document.getElementById("endpoint-table");
const filter = document.getElementById("filter");
const outcome = document.getElementById("outcome");
const MARKS = { covered: "✓", partly: "◐", missed: "✗" };
const EXCERPT_RADIUS = 5;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const block = (text, className = "") => element("pre", { tabIndex: 0, className }, text);
const heading = (text) => element("h4", {}, text);
const linesOf = (file) => (data.sources[file] ?? "").split(/\r\n|\r|\n/);

function annotated(file, first, last, cause) {
  const from = Math.max(first, 1);
  const rows = linesOf(file).slice(from - 1, last).map((text, offset) => {
    const number = from + offset;
    const [state, covered, branches] = data.lines[file]?.[number] ?? [""];
    const row = element("span", { className: number === cause ? `${state} cause` : state }, text);
    row.dataset.gutter = `${String(number).padStart(4)} ${MARKS[state] ?? " "}`;
    if (state === "partly") row.dataset.note = `${covered} of ${branches} branches`;
    return row;
  });
  return element("pre", { tabIndex: 0, className: "source" }, ...rows);
}

function testSource(file, method) {
  const lines = linesOf(file);
  const at = lines.findIndex((line) => line.includes(`void ${method}(`));
  if (at < 0) return file;
  const indent = lines[at].match(/^\s*/)[0];
  const end = lines.findIndex((line, index) => index > at && line.trimEnd() === `${indent}}`);
  let start = at;
  while (start > 0 && lines[start - 1].trim() !== "") start -= 1;
  return lines.slice(start, end < 0 ? undefined : end + 1).map((line) => line.replace(indent, "")).join("\n");
}

function details({ calls, tests, example, reason }) {
  const parts = reason ? [element("p", {}, reason)] : [];
  if (example) parts.push(heading("Example request"), block(example, "command"));
  const tree = calls.map(([depth, label, , , , note]) => "  ".repeat(depth) + label + (note ? `  (${note})` : ""));
  if (tree.length) parts.push(heading("Call tree"), block(tree.join("\n")));
  if (tests.length) parts.push(heading("Tests"));
  for (const [file, method] of tests) {
    const summary = element("summary", {}, element("code", {}, method));
    parts.push(element("details", {}, summary, block(testSource(file, method))));
  }
  const shown = new Set();
  for (const [, label, file, first, last] of calls) {
    if (!(file in data.sources) || shown.has(`${file}:${first}`)) continue;
    if (!shown.size) parts.push(heading("Source: ✓ covered, ◐ partly covered, ✗ not covered"));
    shown.add(`${file}:${first}`);
    parts.push(element("p", { className: "muted", title: file }, label), annotated(file, first, last));
  }
  return element("tr", { className: "detail" }, element("td", { colSpan: table.rows[0].cells.length }, ...parts));
}

function toggle(button) {
  const body = button.closest("tbody");
  const wasOpen = body.rows.length > 1;
  if (wasOpen) body.rows[1].remove();
  else body.append(details(data.endpoints[body.dataset.index]));
  button.setAttribute("aria-expanded", String(!wasOpen));
}

function sortBy(header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const cell of header.parentElement.cells) cell.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const value = (body) => {
    const cell = body.rows[0].cells[header.cellIndex];
    return cell.dataset.value ?? cell.textContent;
  };
  const compare = header.classList.contains("number") ? (a, b) => a - b : (a, b) => a.localeCompare(b);
  table.append(...[...table.tBodies].sort((a, b) => direction * compare(value(a), value(b))));
}

function applyFilters() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const bodies = [...table.tBodies];
  for (const body of bodies) {
    const [label, handler] = body.rows[0].cells;
    const text = `${label.textContent} ${handler.textContent}`.toLowerCase();
    body.hidden = !words.every((word) => text.includes(word)) || !["", body.dataset.outcome].includes(outcome.value);
  }
  document.getElementById("shown").value = `${bodies.filter((body) => !body.hidden).length} of ${bodies.length}`;
}

table.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.classList.contains("open")) toggle(button);
  else if (button) sortBy(button.parentElement);
});
filter.addEventListener("input", applyFilters);
outcome.addEventListener("change", applyFilters);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === filter) return;
  event.preventDefault();
  filter.focus();
});

for (const finding of document.querySelectorAll("details[data-file]")) {
  const { file } = finding.dataset;
  const line = Number(finding.dataset.line);
  if (file in data.sources) {
    finding.querySelector(".excerpt").append(annotated(file, line - EXCERPT_RADIUS, line + EXCERPT_RADIUS, line));
  }
}

// Inside VS Code, places and reproducers open in the editor.
const editor = globalThis.acquireVsCodeApi?.();
if (editor) {
  for (const place of document.querySelectorAll(".place")) {
    const link = element("a", { href: "#" }, ...place.childNodes);
    place.append(link);
    opensInEditor(link, { file: place.title, line: Number(place.dataset.line) });
  }
  for (const link of document.querySelectorAll("a.attachment")) {
    opensInEditor(link, { attachment: decodeURIComponent(link.getAttribute("href")) });
  }
}

function opensInEditor(link, target) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    editor.postMessage(target);
  });
}

const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
applyFilters();
