// @ts-check

/**
 * @typedef {{rule: string, severity: string, message: string, help: string, place: string}} Finding
 * @typedef {object} Prompt
 * @property {string} place
 * @property {number} chars
 * @property {number} rules
 * @property {"high" | "low"} risk
 * @property {boolean} guard
 * @property {boolean} client
 * @property {string | null} model
 * @property {string} why
 * @property {[text: string, signal: string | null][]} runs
 * @property {string[]} parts
 * @property {string[]} uses
 * @property {number[]} findings
 * @typedef {Prompt & {text: string, searchable: string}} Row
 * @typedef {{title: string, key: (row: Row) => number | string, cell: (row: Row) => HTMLElement, number?: true}} Column
 */

const PAGE_ROWS = 100;
const OPENING_CHARS = 160;
const MAX_OTHER_FINDINGS = 500;
/** @type {Record<string, string>} */
const SIGNALS = { conditional: "conditional", threshold: "threshold", "id-pattern": "ID pattern", endpoint: "endpoint" };
/** @type {Record<string, (row: Row) => boolean>} */
const FILTERS = {
  all: () => true,
  high: (row) => row.risk === "high",
  low: (row) => row.risk === "low",
  unguarded: (row) => !row.guard,
  client: (row) => row.client,
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} number */
const formatted = (number) => number.toLocaleString("en");

/** @type {{maxChars: number, totals: Record<string, number>, prompts: Prompt[], findings: Finding[]}} */
const data = JSON.parse(byId("data").textContent ?? "");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const filter = /** @type {HTMLSelectElement} */ (byId("filter"));

/** @type {Row[]} */
const rows = data.prompts.map((prompt) => {
  const text = prompt.runs.map(([run]) => run).join("");
  const rules = prompt.findings.map((index) => data.findings[index].rule);
  const searchable = [prompt.place, text, prompt.model, ...prompt.uses, ...rules].join("\n").toLowerCase();
  return { ...prompt, text, searchable };
});

/**
 * Strings become text nodes, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {Iterable<Node | string>} children
 */
function element(tag, className, children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children) node.append(child);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node | string} content
 */
function shape(tag, attributes, content = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(content);
  return node;
}

/** @param {Row} row */
const faults = (row) => row.findings.filter((index) => data.findings[index].severity !== "note").length;

/**
 * @param {string} title
 * @param {(row: Row) => number} key
 * @returns {Column}
 */
const numbers = (title, key) => ({ title, key, number: true, cell: (row) => element("td", "number", [formatted(key(row))]) });

/** @type {Column[]} */
const COLUMNS = [
  { title: "Where", key: (row) => row.place, cell: (row) => element("td", "", [element("button", "place", [row.place])]) },
  {
    title: "Text",
    key: (row) => row.text.trimStart(),
    cell: (row) => element("td", "opening", [row.text.trimStart().slice(0, OPENING_CHARS)]),
  },
  numbers("Length", (row) => row.chars),
  numbers("Rules", (row) => row.rules),
  numbers("Findings", faults),
  { title: "Risk", key: (row) => Number(row.risk === "high"), cell: (row) => element("td", row.risk, [row.risk]) },
  { title: "Guarded", key: (row) => Number(row.guard), cell: (row) => element("td", "", [row.guard ? "yes" : "no"]) },
];

/** The riskiest first, until a column is chosen. */
let ordered = [...rows].sort((a, b) => Number(b.risk === "high") - Number(a.risk === "high") || b.rules - a.rules);
let matching = ordered;
let shown = 0;

function drawTotals() {
  const tiles = {
    prompts: "system prompts",
    high_risk: "high-risk",
    with_thresholds: "hold business figures",
    conditionals: "conditionals in all",
    mean_chars: "characters on average",
    guarded: "have a non-override clause",
    client_side: "ship to a browser",
  };
  for (const [key, title] of Object.entries(tiles)) {
    const value = data.totals[key];
    const figure = element("dd", key === "high_risk" && value > 0 ? "high" : "", [formatted(value)]);
    byId("totals").append(element("div", "", [element("dt", "", [title]), figure]));
  }
}

/** Both axes are logarithmic, since a few prompts are far larger than the rest. */
function drawChart() {
  const [left, right, top, bottom] = [56, 1070, 24, 268];
  const lengths = [10, 1000, data.maxChars, ...rows.map((row) => row.chars)].map((chars) => Math.log10(Math.max(chars, 1)));
  const shortest = Math.floor(lengths.reduce((a, b) => Math.min(a, b)));
  const longest = lengths.reduce((a, b) => Math.max(a, b)) + 0.1;
  const mostRules = rows.reduce((most, row) => Math.max(most, row.rules), 5);
  /** @param {number} chars */
  const x = (chars) => left + ((right - left) * (Math.log10(Math.max(chars, 1)) - shortest)) / (longest - shortest);
  /** @param {number} rules */
  const y = (rules) => bottom - ((bottom - top) * Math.log1p(rules)) / Math.log1p(mostRules);

  const chart = byId("chart");
  for (let power = shortest; power <= longest; power++) {
    const at = x(10 ** power);
    chart.append(shape("line", { x1: at, x2: at, y1: top, y2: bottom }));
    chart.append(shape("text", { x: at, y: bottom + 22, "text-anchor": "middle" }, formatted(10 ** power)));
  }
  for (const rules of [0, 1, 2, 5, 10, 20, 50, 100, 300, 1000, 10000].filter((tick) => tick <= mostRules)) {
    chart.append(shape("line", { x1: left, x2: right, y1: y(rules), y2: y(rules) }));
    chart.append(shape("text", { x: left - 10, y: y(rules) + 4, "text-anchor": "end" }, formatted(rules)));
  }
  for (const row of rows) {
    const title = shape("title", {}, `${row.place}\nlength ${formatted(row.chars)}, decision rules ${row.rules}`);
    const radius = rows.length > 500 ? 3 : 5;
    const point = shape("circle", { cx: x(row.chars), cy: y(row.rules), r: radius, class: row.risk }, title);
    point.addEventListener("click", () => reveal(row));
    chart.append(point);
  }
  const limit = x(data.maxChars);
  chart.append(
    shape("line", { x1: limit, x2: limit, y1: top - 18, y2: bottom, class: "limit" }),
    shape("text", { x: limit + 6, y: top - 8, class: "limit" }, `${formatted(data.maxChars)} characters`),
    shape("text", { x: (left + right) / 2, y: bottom + 44, "text-anchor": "middle" }, "Length in characters (log scale)"),
    shape("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, "Decision rules"),
  );
}

/** @param {Finding} finding */
function findingItem({ rule, severity, message, help, place }) {
  return element("li", "finding", [
    element("p", "", [element("strong", severity, [`${severity} `]), element("code", "", [`${rule} · ${place}`])]),
    element("p", "", [message]),
    element("p", "muted", [help]),
  ]);
}

/** @param {Row} row */
function detail(row) {
  /** @type {(title: string, items: HTMLElement[]) => HTMLElement[]} */
  const section = (title, items) => (items.length ? [element("h3", "", [title]), element("ul", "", items)] : []);
  /** @param {string[]} places */
  const listed = (places) => places.map((place) => element("li", "place", [place]));
  const kinds = Object.keys(SIGNALS).filter((kind) => row.runs.some(([, signal]) => signal === kind));
  const facts = [row.why, row.model && `model ${row.model}`, row.client && "ships to a browser"].filter(Boolean);
  const cell = element("td", "", [
    element("pre", "", row.runs.map(([text, signal]) => (signal ? element("mark", signal, [text]) : text))),
    element("p", "legend", kinds.map((kind) => element("mark", kind, [SIGNALS[kind]]))),
    ...section("Findings", row.findings.map((index) => findingItem(data.findings[index]))),
    ...section("Takes the system role at", listed(row.uses)),
    ...section("Put together from", listed(row.parts.length > 1 ? row.parts : [])),
    ...section("Why it is listed", [element("li", "", [facts.join("; ")])]),
  ]);
  cell.setAttribute("colspan", String(COLUMNS.length));
  return element("tr", "detail", [cell]);
}

/** @param {Row} row */
function tableRow(row) {
  const line = element("tr", "prompt", COLUMNS.map((column) => column.cell(row)));
  const opener = /** @type {HTMLElement} */ (line.querySelector("button"));
  opener.ariaExpanded = "false";
  line.addEventListener("click", () => {
    const open = opener.ariaExpanded === "true";
    opener.ariaExpanded = String(!open);
    if (open) line.nextElementSibling?.remove();
    else line.after(detail(row));
  });
  return line;
}

function showMore() {
  const next = matching.slice(shown, shown + PAGE_ROWS);
  byId("rows").append(...next.map(tableRow));
  shown += next.length;
  byId("more").hidden = shown === matching.length;
  byId("count").textContent = `${formatted(matching.length)} of ${formatted(rows.length)}`;
}

/** @param {Row[]} selection */
function showRows(selection) {
  [matching, shown] = [selection, 0];
  byId("rows").replaceChildren();
  showMore();
}

function refresh() {
  const terms = search.value.toLowerCase().split(/\s+/);
  showRows(ordered.filter((row) => FILTERS[filter.value](row) && terms.every((term) => row.searchable.includes(term))));
}

/** @param {Row} row */
function reveal(row) {
  [search.value, filter.value] = [row.place, "all"];
  showRows([row]);
  byId("rows").querySelector("tr")?.click();
  search.scrollIntoView();
}

function drawColumns() {
  const { compare } = new Intl.Collator("en", { numeric: true });
  for (const { title, key, number } of COLUMNS) {
    const heading = element("th", number ? "number" : "", [element("button", "", [title])]);
    heading.addEventListener("click", () => {
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : title !== "Where" && title !== "Text";
      for (const other of byId("columns").children) other.ariaSort = null;
      heading.ariaSort = descending ? "descending" : "ascending";
      const keyed = rows.map((row) => ({ row, value: String(key(row)) }));
      ordered = keyed.sort((a, b) => compare(a.value, b.value) * (descending ? -1 : 1)).map(({ row }) => row);
      refresh();
    });
    byId("columns").append(heading);
  }
}

function drawOtherFindings() {
  const owned = new Set(rows.flatMap((row) => row.findings));
  const others = data.findings.filter((finding, index) => !owned.has(index) && finding.severity !== "note");
  byId("others").hidden = others.length === 0;
  byId("others").append(element("ul", "", others.slice(0, MAX_OTHER_FINDINGS).map(findingItem)));
  if (others.length > MAX_OTHER_FINDINGS) {
    byId("others").append(`promptsieve check reports ${formatted(others.length - MAX_OTHER_FINDINGS)} more.`);
  }
}

function switchTheme() {
  const settings = document.documentElement.dataset;
  const dark = settings.theme ? settings.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  settings.theme = dark ? "light" : "dark";
}

search.addEventListener("input", refresh);
filter.addEventListener("change", refresh);
byId("more").addEventListener("click", showMore);
byId("theme").addEventListener("click", switchTheme);
drawTotals();
drawChart();
drawColumns();
drawOtherFindings();
refresh();
