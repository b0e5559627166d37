
// This file links the records to each other, and draws which replaced which.
const ROW = 48, GUTTER = 36, DOT = 26;

// Turns positions into records. Each gets a `lineage`: all that supersession joins it to.
function linkRecords(records) {
  for (const record of records) Object.assign(record, { successors: [], questions: [] });
  for (const record of records) {
    for (const name of ["predecessors", "sides"]) record[name] = valuesOf(record, name).map((n) => records[n]);
    for (const old of record.predecessors) old.successors.push(record);
    if (record.section === "question") for (const side of record.sides) side.questions.push(record);
  }
  for (const first of records) {
    if (first.lineage) continue;
    const lineage = (first.lineage = [first]);
    for (const member of lineage) {
      for (const other of [...member.predecessors, ...member.successors]) {
        if (!other.lineage) (other.lineage = lineage).push(other);
      }
    }
  }
}

// Each record comes before all that it replaces. A chain stays together, so few lines cross.
function newestFirst(lineage) {
  const waiting = new Map(lineage.map((record) => [record, record.successors.length]));
  const ready = lineage.filter((record) => !record.successors.length), ordered = [];
  while (ready.length) {
    ordered.push(ready.pop());
    for (const old of [...ordered.at(-1).predecessors].reverse()) {
      waiting.set(old, waiting.get(old) - 1);
      if (!waiting.get(old)) ready.push(old);
    }
  }
  return ordered;
}

function shape(name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

// Records stand one under another, so that the graph fits any screen. Its lines run beside them.
function drawLineage(lineage, opened) {
  const middles = new Map(newestFirst(lineage).map((record, row) => [record, (row + 0.5) * ROW]));
  const lines = shape("svg", { viewBox: `0 0 ${GUTTER} ${middles.size * ROW}`, "aria-hidden": true });
  const nodes = element("div", "");
  for (const [record, y] of middles) {
    for (const end of record.predecessors.map((old) => middles.get(old))) {
      const bend = end - y > ROW ? -4 : DOT;
      lines.prepend(shape("path", { class: "edge", d: `M${DOT} ${y}C${bend} ${y} ${bend} ${end} ${DOT} ${end}` }));
    }
    const gone = record.section === "past" ? "gone" : "";
    lines.append(shape("circle", { class: gone, cx: DOT, cy: y, r: 4.5 }));
    const replaced = record.predecessors.map((old) => old.id).join(", ");
    const about = drawAbout(record, record.status, replaced && `replaces ${replaced}`, record.recorded_at);
    const node = element("button", `node ${gone}`, drawDescriptor(record), about);
    if (record === opened) node.setAttribute("aria-current", "true");
    node.addEventListener("click", () => (location.hash = addressOf({ q: record.id })));
    nodes.append(node);
  }
  return element("div", "lineage", lines, nodes);
}
