"use strict";

const NODE = { width: 190, height: 44, across: 230, down: 54, letters: 24 };

// Gives each record its `lineage`: all that it is joined to by supersession.
function findLineages(records) {
  for (const record of records) record.successors = [];
  for (const record of records) {
    record.predecessors = (record.replaces ?? []).map((place) => records[place]);
    for (const old of record.predecessors) old.successors.push(record);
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

// Each record stands to the right of all that it replaces.
function layOut(lineage) {
  const waiting = new Map(lineage.map((record) => [record, record.predecessors.length]));
  const columns = new Map();
  const ready = lineage.filter((record) => !record.predecessors.length);
  for (const record of ready) {
    for (const next of record.successors) {
      columns.set(next, Math.max(columns.get(next) ?? 0, (columns.get(record) ?? 0) + 1));
      waiting.set(next, waiting.get(next) - 1);
      if (!waiting.get(next)) ready.push(next);
    }
  }
  const heights = [];
  return new Map(lineage.map((record) => {
    const column = columns.get(record) ?? 0;
    heights[column] = (heights[column] ?? 0) + 1;
    return [record, { x: 2 + column * NODE.across, y: 2 + (heights[column] - 1) * NODE.down }];
  }));
}

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

function clipped(text) {
  const letters = [...text];
  return letters.length > NODE.letters ? letters.slice(0, NODE.letters - 1).join("") + "…" : text;
}

function drawLineage(lineage, onPick) {
  const places = layOut(lineage);
  const graph = shape("svg", { role: "group", "aria-label": "Supersessions, oldest on the left" });
  let width = 0, height = 0;
  for (const [record, { x, y }] of places) {
    width = Math.max(width, x + NODE.width + 2);
    height = Math.max(height, y + NODE.height + 2);
    for (const old of record.predecessors) {
      const from = places.get(old), middle = NODE.height / 2;
      const d = `M${from.x + NODE.width} ${from.y + middle}C${x - 20} ${from.y + middle} ` +
        `${x - 28} ${y + middle} ${x - 2} ${y + middle}m-6 -4l6 4l-6 4`;
      graph.prepend(shape("path", { class: "edge", d }));
    }
    const node = shape(
      "g",
      { class: record.section === "past" ? "node gone" : "node", role: "button", tabindex: 0 },
      shape("title", {}, record.descriptor ?? ""),
      shape("rect", { x, y, width: NODE.width, height: NODE.height, rx: 6 }),
      shape("text", { x: x + 8, y: y + 18 }, clipped(`${record.id} · ${record.status}`)),
      shape("text", { x: x + 8, y: y + 35 }, clipped(record.descriptor ?? "")),
    );
    node.addEventListener("click", () => onPick(record));
    node.addEventListener("keydown", (event) => event.key === "Enter" && onPick(record));
    graph.append(node);
  }
  graph.setAttribute("width", width);
  graph.setAttribute("height", height);
  return graph;
}
