// The tables of a sweep's page. Only one screen of rows is in the document, so that any number stay quick.
// Users' text reaches the document only as text nodes.
"use strict";

/**
 * @typedef {number | null} Metric
 * @typedef {{vars: string[], done: number, metrics: [Metric, Metric][]}} Case  Each metric's mean and margin.
 * @typedef {{case: number, seed: number, status: string, seconds: Metric, metrics: Metric[], folder: string,
 *            error: string}} Run
 * @typedef {{vars: string[], metrics: string[], seeds: number, cases: Case[], runs: Run[]}} Sweep  The best first.
 * @typedef {{key: string | Metric, text: string, note?: string, folder?: string}} Cell  It is sorted by its key.
 */

const ROWS_SHOWN = 15;
const collator = new Intl.Collator("en", {numeric: true});

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @type {(value: number, digits: number) => string} */
function rounded(value, digits) {
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value);
  return Math.abs(value) < 1e-3 ? value.toExponential(digits - 1) : String(Number(value.toPrecision(digits)));
}

/**
 * @param {Metric} value
 * @param {Metric} [margin]
 * @returns {Cell}
 */
function numberCell(value, margin) {
  return {key: value, text: value === null ? "" : rounded(value, 4), note: margin ? " ± " + rounded(margin, 2) : ""};
}

/** @type {(text: string) => Cell} */
function textCell(text) {
  return {key: text === "" ? null : Number.isFinite(Number(text)) ? Number(text) : text, text};
}

/**
 * Empty cells come last in either direction.
 * @type {(one: Cell["key"], other: Cell["key"], direction: number) => number}
 */
function compare(one, other, direction) {
  if (one === null || other === null) return Number(one === null) - Number(other === null);
  if (typeof one === "number" && typeof other === "number") return direction * (one - other);
  return direction * collator.compare(String(one), String(other));
}

/** @type {(cell: Cell) => HTMLElement} */
function render(cell) {
  if (!cell.folder) return element("td", cell.text, element("small", cell.note || ""));
  const link = element("a", cell.text);
  link.href = "./" + cell.folder + "/report.html";
  return element("td", link);
}

/** @type {(id: string, columns: string[], rows: Cell[][]) => void} */
function showTable(id, columns, rows) {
  const filter = element("input"), position = element("small"), body = element("tbody");
  const back = element("button", "‹"), forward = element("button", "›");
  const headers = columns.map((name) => element("th", element("button", name)));
  let matching = rows, first = 0;

  /** @type {(from: number) => void} */
  function turnTo(from) {
    first = from;
    const shown = matching.slice(first, first + ROWS_SHOWN);
    body.replaceChildren(...shown.map((row) => element("tr", ...row.map(render))));
    position.textContent = `${Math.min(first + 1, matching.length)}–${first + shown.length} of ${matching.length}`;
    back.disabled = first === 0;
    forward.disabled = first + ROWS_SHOWN >= matching.length;
  }

  /** A word must be part of some cell; "layers=2" must be the whole of that column's. @type {() => void} */
  function select() {
    matching = rows;
    for (const word of filter.value.toLowerCase().split(" ").filter(Boolean)) {
      const column = columns.findIndex((name) => word.startsWith(name.toLowerCase() + "="));
      matching = matching.filter((row) => column < 0
        ? row.some((cell) => cell.text.toLowerCase().includes(word))
        : row[column].text.toLowerCase() === word.slice(columns[column].length + 1));
    }
    turnTo(0);
  }

  headers.forEach((header, column) => header.addEventListener("click", () => {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    rows.sort((one, other) => compare(one[column].key, other[column].key, direction));
    select();
  }));
  filter.placeholder = "filter: word, or column=value";
  filter.size = 26;
  filter.addEventListener("input", select);
  back.addEventListener("click", () => turnTo(first - ROWS_SHOWN));
  forward.addEventListener("click", () => turnTo(first + ROWS_SHOWN));
  const scroller = element("div", element("table", element("thead", element("tr", ...headers)), body));
  scroller.className = "scroll";
  found(`#${id} nav`).append(filter, position, back, forward);
  found(`#${id}`).append(scroller);
  turnTo(0);
}

/** @type {(selector: string) => Element} */
function found(selector) {
  return /** @type {Element} */ (document.querySelector(selector));
}

/** @type {Sweep} */
const sweep = JSON.parse(String(found("#tables").textContent));

showTable("cases", ["rank", ...sweep.vars, "done", ...sweep.metrics], sweep.cases.map((one, place) => [
  {...numberCell(place + 1), folder: sweep.runs[place * sweep.seeds].folder},
  ...one.vars.map(textCell),
  {key: one.done, text: `${one.done}/${sweep.seeds}`},
  ...one.metrics.map(([mean, margin]) => numberCell(mean, margin)),
]));

showTable("runs", [...sweep.vars, "seed", "status", "seconds", ...sweep.metrics, "error"], sweep.runs.map((run) => [
  ...sweep.cases[run.case].vars.map(textCell),
  numberCell(run.seed),
  {...textCell(run.status), folder: run.folder},
  numberCell(run.seconds),
  ...run.metrics.map((value) => numberCell(value)),
  textCell(run.error),
]));
