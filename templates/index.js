
// Whatever somebody wrote reaches the page as a text node, never as HTML.
const { records, handoffs } = JSON.parse(document.getElementById("data").textContent);
const control = (id) => document.getElementById(id);
const FILTERS = ["kind", "marks", "author", "place"];
const FIELDS = [
  "recorded_at", "author", "sources", "scope", "evidence_date", "visibility", "rights_assumed",
  "uncertainty", "runtime", "supersedes", "superseded_by", "reason", "disputes", "verified",
  "reinforced", "review_by", "promoted_to", "source_file",
];
const BATCH = 200;
const valuesOf = (record, name) => [record[name] ?? []].flat();

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function drawRecord(record) {
  const marks = [...(record.section === "past" ? [record.status] : []), ...valuesOf(record, "marks")];
  const card = element("details", `record ${record.section}`, element(
    "summary", "",
    element("span", "descriptor", record.descriptor ?? "(no statement)"),
    element("span", "about", `${record.id} · ${record.checked ?? "no check on record"}`),
    ...marks.map((mark) => element("span", "mark", mark)),
  ));
  card.addEventListener("toggle", () => card.append(...drawDetails(record)), { once: true });
  return card;
}

function drawDetails(record) {
  const rows = ["kind", ...FIELDS].filter((name) => record[name]).flatMap((name) => [
    element("dt", "", name), element("dd", "", valuesOf(record, name).join(", ")),
  ]);
  rows.push(element("dt", "", "file"), element("dd", "", `${record.place}:${record.line}`));
  const graph = record.lineage.length > 1 ? [drawGraph(record.lineage)] : [];
  return [element("p", "statement", record.statement ?? ""), element("dl", "", ...rows), ...graph];
}

function drawGraph(lineage) {
  return element("div", "lineage", drawLineage(lineage, reveal));
}

function drawHandoff(handoff) {
  const link = element("a", "about", `#${handoff.number} · ${handoff.updated}`);
  if (/^https?:\/\//.test(handoff.url)) link.href = handoff.url;
  const steps = handoff.proposals.map((step) => element("li", "", `Proposal: ${step}`));
  return element("div", "handoff", handoff.title, link, element("ul", "", ...steps));
}

// Thousands of records would make every keystroke slow, so they come a batch at a time.
function drawSection(title, items, draw, groupOf = () => null) {
  const section = element("section", "", element("h2", "", `${title} (${items.length})`));
  const more = element("button", "");
  let shown = 0, group = null;
  function extend() {
    for (const item of items.slice(shown, (shown += BATCH))) {
      if (groupOf(item) !== group) more.before(element("h3", "", (group = groupOf(item))));
      more.before(draw(item));
    }
    more.textContent = `Show more (${items.length - shown} left)`;
    if (shown >= items.length) more.remove();
  }
  section.append(more);
  more.addEventListener("click", extend);
  extend();
  return items.length ? [section] : [];
}

// This is `search_form` of bot/contract/text.py, so that the page finds what the command finds.
function searchForm(text) {
  const plain = { "ς": "σ", "ø": "o", "ł": "l", "đ": "d" };
  return text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase()
    .replace(/[\u0300-\u036f]/g, "").replace(/[ςøłđ]/g, (letter) => plain[letter]).normalize("NFC");
}

function searched(record) {
  const names = ["id", "descriptor", "statement", "place", ...FIELDS];
  return (record.text ??= searchForm(names.flatMap((name) => valuesOf(record, name)).join(" ")));
}

function refresh(only) {
  const words = searchForm(control("search").value).split(/\s+/).filter(Boolean);
  const chosen = FILTERS.filter((name) => control(name).value);
  const matching = only ? [only] : records.filter((record) =>
    chosen.every((name) => valuesOf(record, name).includes(control(name).value)) &&
    words.every((word) => searched(record).includes(word)));
  const shown = matching.filter((record) => record.section !== "past" || control("past").checked);
  const within = (name) => shown.filter((record) => record.section === name);
  const lineages = [...new Set(matching.map((record) => record.lineage))].filter((l) => l.length > 1);
  const open = only || chosen.length ? [] : handoffs.filter((handoff) => words.every((word) =>
    searchForm([handoff.title, ...handoff.proposals].join(" ")).includes(word)));
  const graphs = lineages.length
    ? drawSection("Supersessions", lineages, drawGraph)
    : [element("p", "quiet", "None of these records replaces another.")];
  control("results").replaceChildren(
    ...(control("graph").checked ? graphs : []),
    ...drawSection("Open questions", within("question"), drawRecord),
    ...drawSection("Disputes", within("disputed"), drawRecord),
    ...drawSection("Open handoffs", open, drawHandoff),
    ...drawSection("Current records", within("current"), drawRecord, (record) => record.place),
    ...drawSection("Superseded and withdrawn", within("past"), drawRecord, (record) => record.place),
  );
  const hidden = matching.length - shown.length;
  control("count").value = `${shown.length} ${shown.length === 1 ? "record" : "records"}` +
    (hidden ? `, and ${hidden} superseded or withdrawn` : "");
}

function reveal(record) {
  for (const name of FILTERS) control(name).value = "";
  control("search").value = record.id;
  control("past").checked ||= record.section === "past";
  control("graph").checked = false;
  refresh(record);
  const card = document.querySelector(".record");
  card.open = true;
  card.querySelector("summary").focus();
}

findLineages(records);
for (const name of FILTERS) {
  const values = new Set(records.flatMap((record) => valuesOf(record, name)));
  for (const value of [...values].sort()) control(name).append(new Option(value, value));
}
control("filters").addEventListener("input", () => refresh());
control("filters").addEventListener("submit", (event) => event.preventDefault());
refresh();
