
// This file draws records and handoffs. What somebody wrote becomes a text node, never HTML.
const valuesOf = (record, name) => [record[name] ?? []].flat();
const recordIndex = new SearchIndex(data.records);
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
    const named = n % 2 && recordIndex.byKey.get(`${owner && `${owner.toLowerCase()}:`}${idKey(part)}`)?.[0];
    return named ? link({ q: named.id }, part) : part;
  });
}

const INLINE = new RegExp([
  /\\(?<escaped>[!-/:-@[-`{-~])/,
  /(?<!`)(?<fence>`+)(?!`)(?<code>.{1,2000}?)(?<!`)\k<fence>(?!`)/,
  /\[(?<label>[^[\]\n]{1,300})\]\((?<target>[^\s()]+)\)/,
  /<?(?<url>https?:\/\/[^\s<>()`]*[^\s<>()`.,;:!?])>?/,
  /\*\*(?<strong>[^\s*][^*]{0,2000}?)\*\*/,
  /(?<![\w*/])(?<sign>[*_])(?<em>[^\s*_/.][^*_\n]{0,300}?)\k<sign>(?![\w*/])/,
].map(({ source }) => source).join("|"), "g");

// Draws Markdown's code spans, emphasis and links. Without `draw`, nothing becomes a link.
function inline(text, draw) {
  const plain = draw ?? ((piece) => [piece]), nodes = [];
  let end = 0;
  for (const match of text.matchAll(INLINE)) {
    const { escaped, code, label, target, url, strong, em } = match.groups, href = url ?? target;
    nodes.push(...plain(text.slice(end, match.index)));
    end = match.index + match[0].length;
    if (code) nodes.push(element("code", "", ...plain(code)));
    else if (strong ?? em) nodes.push(element(strong ? "strong" : "em", "", ...inline(strong ?? em, draw)));
    else if (draw && /^https?:\/\//.test(href)) nodes.push(Object.assign(element("a", "", ...(url ? [url] : inline(label))), { href }));
    else if (label) nodes.push(Object.assign(element("span", "", ...inline(label, draw)), { title: target }));
    else nodes.push(escaped ?? url);
  }
  return [...nodes, ...plain(text.slice(end))];
}

// Draws what somebody wrote. `draw` turns each plain piece into nodes.
function prose(name, className, text, draw) {
  return Object.assign(element(name, className, ...inline(text, draw)), { dir: directionOf(text) });
}

const BLOCK = /^(?<fence>```|~~~).*\n(?<code>[^]*?)\n\k<fence>.*|^#{1,6} (?<heading>.+)|(?<list>(?:^(?:[-*+]|\d+[.)]) .+\n?(?:^ +.+\n?)*)+)|(?:^(?![-*+] |\d+[.)] |#{1,6} ).+\n?)(?:^(?![-*+] |1[.)] |#{1,6} |```|~~~).+\n?)*|.+/gm;

function drawStatement(text, draw) {
  const blocks = [...text.matchAll(BLOCK)].map(({ 0: whole, groups: { code, heading, list } }) => {
    if (code !== undefined) return element("pre", "", code);
    if (heading) return element("p", "", prose("strong", "", heading, draw));
    if (!list) return prose("p", "", whole.trim(), draw);
    const items = list.split(/^(?:[-*+]|\d+[.)]) /m).slice(1).map((item) => prose("li", "", item.trim(), draw));
    return Object.assign(element(/^\d/.test(list) ? "ol" : "ul", "", ...items), { start: parseInt(list) || 1 });
  });
  return Object.assign(element("div", "statement", ...blocks), { dir: directionOf(text) });
}

function drawMark(mark) {
  const made = element("span", `mark ${mark.toLowerCase()}`, mark in data.legend ? mark.toLowerCase() : mark);
  return Object.assign(made, { title: data.legend[mark]?.replaceAll("`", "") ?? "" });
}

const drawWhy = (why) => (why ? [element("span", "mark why", why)] : []);
const drawDescriptor = (record) => prose("span", "descriptor", record.descriptor ?? "(no statement)");

function drawAbout(record, ...facts) {
  const rest = facts.filter(Boolean).flatMap((fact) => [" · ", element("bdi", "", fact)]);
  return element("span", "about", element("span", "id", record.id), ...rest);
}

// `why` tells how a record concerns the path that was searched for.
function drawRecord(record, why) {
  const isDocument = record.kind === "document";
  const checked = record.checked ? `checked ${record.checked}` : "no check on record";
  const about = drawAbout(record, record.kind.replace("-", " "), record.author, isDocument ? record.recorded_at : checked);
  const marks = valuesOf(record, "marks").filter((mark) => mark !== record.kind);
  const successors = valuesOf(record, "superseded_by").join(", ");
  const status = record.status === "superseded" && successors ? `superseded by ${successors}` : record.status;
  const standing = [status !== "current" && status, !isDocument && record.visibility !== "public" && record.visibility];
  about.append(...[...standing.filter(Boolean), ...marks].map(drawMark), ...drawWhy(why(record)));
  const drift = valuesOf(record, "drift").map((line) => prose("span", "drift", line));
  const summary = element("summary", "", drawDescriptor(record), about, ...drift);
  const card = element("details", `record ${record.section}`, summary);
  card.addEventListener("toggle", () => card.open && openCard(card));
  return Object.assign(card, { record });
}

function openCard(card) {
  if (card.children.length === 1) card.append(drawDetails(card.record));
  card.open = true;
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
  const graph = record.lineage.length > 1 ? [element("h3", "", "History"), drawLineage(record.lineage, record)] : [];
  return element("div", "body", drawStatement(record.statement ?? "", linked), element("dl", "", ...rows), ...graph);
}

// One side is never shown without the others. Those that the search did not find look fainter.
function drawDispute(question, why, found) {
  const [top, ...sides] = [question, ...question.sides].map((record) => {
    const card = drawRecord(record, why);
    card.classList.toggle("context", !found.has(record));
    return card;
  });
  return element("div", "dispute", top, element("div", "sides", ...sides));
}

function drawHandoff(handoff, why) {
  const title = prose("a", "descriptor", handoff.title);
  if (/^https?:\/\//.test(handoff.url)) title.href = handoff.url;
  const comments = handoff.comments?.length === 0 ? "" : " · its comments may correct it";
  const about = `#${handoff.number} · ${handoff.author} · updated ${handoff.updated}${comments}`;
  const rows = [
    ["state", handoff.state || "not given"],
    ["not checked", handoff.uncertainty || "not given"],
    ...handoff.proposals.map((step) => ["proposal", step]),
  ].flatMap(([label, text]) => [element("dt", "", label), prose("dd", "", text, (piece) => withLinkedIds(piece))]);
  return element("article", "handoff", title, element("span", "about", about, ...drawWhy(why(handoff))), element("dl", "", ...rows));
}
