
// This file draws records and handoffs. What somebody wrote becomes a text node, never HTML.
const valuesOf = (record, name) => [record[name] ?? []].flat();
const byKey = new Map(data.records.map((record) => [`${record.checkout ?? ""}:${record.key}`, record]));
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/;

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function addressOf(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

function link(state, ...children) {
  return Object.assign(element("a", "", ...children), { href: addressOf(state) });
}

// Most of the words decide the direction. With `dir=auto`, one Latin word at the start would.
function directionOf(text) {
  const words = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length * 2 >= (words.length || 1) ? "rtl" : "ltr";
}

function withLinkedIds(text, checkout = "") {
  return text.split(/((?<![\w./#@-])[A-Za-z](?:[\w.-]{0,98}[A-Za-z0-9])?(?![\w/@]))/).map((part, n, parts) => {
    const prefix = parts[n - 1] === ":" && parts[n - 2]?.toLowerCase();
    const owner = data.checkouts.includes(prefix) ? prefix : checkout;
    const named = n % 2 && (byKey.get(`${owner}:${idKey(part)}`) ?? byKey.get(idKey(part)));
    return named ? link({ q: named.id }, part) : part;
  });
}

// Draws what somebody wrote, with its code spans. `draw` turns each piece into nodes.
function prose(name, className, text, draw = (piece) => [piece]) {
  const pieces = text.split(/(?<!`)`([^`\n]+)`(?!`)/);
  const nodes = pieces.flatMap((piece, n) => (n % 2 ? element("code", "", ...draw(piece)) : draw(piece)));
  return Object.assign(element(name, className, ...nodes), { dir: directionOf(text) });
}

function drawMark(mark) {
  const made = element("span", `mark ${mark.toLowerCase()}`, mark.toLowerCase());
  return Object.assign(made, { title: data.legend[mark]?.replaceAll("`", "") ?? "" });
}

const drawDescriptor = (record) => prose("span", "descriptor", record.descriptor ?? "(no statement)");

function drawAbout(record, ...facts) {
  const rest = facts.filter(Boolean).flatMap((fact) => [" · ", element("bdi", "", fact)]);
  return element("span", "about", element("span", "id", record.id), ...rest);
}

function drawRecord(record) {
  const checked = record.checked ? `checked ${record.checked}` : "no check on record";
  const about = drawAbout(record, record.kind.replace("-", " "), record.author, checked);
  const marks = valuesOf(record, "marks").filter((mark) => mark !== record.kind);
  about.append(...[...(record.status === "current" ? [] : [record.status]), ...marks].map(drawMark));
  const drift = valuesOf(record, "drift").map((line) => prose("span", "drift", line));
  const summary = element("summary", "", drawDescriptor(record), about, ...drift);
  const card = element("details", `record ${record.section}`, summary);
  card.addEventListener("toggle", () => card.append(drawDetails(record)), { once: true });
  return card;
}

function drawDetails(record) {
  const linked = (text) => withLinkedIds(text, record.checkout);
  const row = (label, text) => [element("dt", "", label), prose("dd", "", text, linked)];
  const named = (other) => `${other.id}: ${other.descriptor ?? ""}`;
  const rows = [
    ...record.questions.flatMap((question) => [
      ...row("question", named(question)),
      ...question.sides.filter((side) => side !== record).flatMap((side) => row("other side", named(side))),
    ]),
    ...data.fields.filter((name) => record[name])
      .flatMap((name) => row(name.replace("_", " "), valuesOf(record, name).join(", "))),
    ...row("file", `${record.place}:${record.line}`),
  ];
  const paragraphs = (record.statement ?? "").split("\n\n").map((text) => prose("p", "statement", text, linked));
  const graph = record.lineage.length > 1 ? [element("h3", "", "History"), drawLineage(record.lineage, record)] : [];
  return element("div", "body", ...paragraphs, element("dl", "", ...rows), ...graph);
}

// One side is never shown without the others. Those that the search did not find look fainter.
function drawDispute(question, found) {
  const [top, ...sides] = [question, ...question.sides].map((record) => {
    const card = drawRecord(record);
    card.classList.toggle("context", !found.has(record));
    return card;
  });
  return element("div", "dispute", top, element("div", "sides", ...sides));
}

function drawHandoff(handoff) {
  const title = prose("a", "descriptor", handoff.title);
  if (/^https?:\/\//.test(handoff.url)) title.href = handoff.url;
  const comments = handoff.has_comments ? " · its comments may correct it" : "";
  const about = `#${handoff.number} · ${handoff.author} · updated ${handoff.updated}${comments}`;
  const rows = [
    ["state", handoff.state || "not given"],
    ["not checked", handoff.uncertainty || "not given"],
    ...handoff.next_steps.map((step) => ["proposal", step]),
  ].flatMap(([label, text]) => [element("dt", "", label), prose("dd", "", text, withLinkedIds)]);
  return element("article", "handoff", title, element("span", "about", about), element("dl", "", ...rows));
}
