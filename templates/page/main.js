
// This file chooses what to show. All of that state is in the address, so Back and links work.
const FILTERS = ["kind", "marks", "author", "topic"];
const BATCH = 200;
const byId = (id) => document.getElementById(id);
const currentState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isActive = (record) => record.section !== "past";
const isInDispute = (record) => isActive(record) && (record.section === "disputed" || record.sides.length > 0);
const unique = (items) => [...new Set(items)];

// `pick` chooses a section's items from the records and the handoffs that were found.
const SECTIONS = {
  disputes: {
    title: "Disputes",
    hint: "These records disagree, and nobody has settled which is right.",
    pick: (records) => unique(records.filter(isInDispute).flatMap((r) => (r.questions.length ? r.questions : r))),
    draw: drawDispute,
  },
  questions: {
    title: "Open questions",
    pick: (records) => records.filter((record) => record.section === "question"),
  },
  drifted: {
    title: "Drifted",
    hint: "The code that these cite has changed. If one still holds, run `onrecord verify ID`. If not, supersede or withdraw it.",
    pick: (records) => records.filter((record) => isActive(record) && record.drifted),
  },
  ...(data.handoffs && {
    handoffs: {
      title: "Open handoffs",
      hint: "Next steps are their authors' proposals.",
      pick: (records, handoffs) => handoffs,
      draw: drawHandoff,
    },
  }),
  current: {
    title: "Current records",
    pick: (records) => records.filter((record) => record.section === "current"),
    hasTopics: true,
  },
  past: {
    title: "No longer current",
    hint: "These were superseded or withdrawn.",
    pick: (records) => records.filter((record) => !isActive(record)),
    hasTopics: true,
    isHistory: true,
  },
  history: {
    title: "Supersessions",
    hint: "Each record stands above those that it replaced.",
    pick: (records) => unique(records.map((record) => record.lineage)).filter((lineage) => lineage.length > 1),
    draw: (lineage) => drawLineage(lineage),
    isHistory: true,
  },
};

// Thousands of records would make every keystroke slow, so they come a batch at a time.
function drawSection({ title, hint, hasTopics, draw = drawRecord }, items, found) {
  const more = element("button", "more");
  const hints = hint ? [prose("p", "quiet", hint)] : [];
  const section = element("section", "", element("h2", "", title), ...hints, more);
  let shown = 0, topic;
  function extend() {
    const cards = items.slice(shown, (shown += BATCH)).map((item) => {
      if (hasTopics && item.topic !== topic) more.before(element("h3", "topic", (topic = item.topic)));
      return section.insertBefore(draw(item, found), more);
    });
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (shown >= items.length) more.remove();
    return cards;
  }
  more.addEventListener("click", () => extend()[0].querySelector("summary, button, a").focus());
  extend();
  return items.length ? [section] : [];
}

function search(state) {
  const query = readQuery(state.q ?? "", state.as);
  const chosen = FILTERS.filter((name) => state[name]);
  const records = data.records.filter((record) =>
    chosen.every((name) => valuesOf(record, name).includes(state[name])) && isMatch(record, query));
  // A handoff has none of a record's fields and no scope, so only words can find it.
  const handoffs = chosen.length || query.paths.length ? [] : data.handoffs ?? [];
  return { query, records, handoffs: handoffs.filter((handoff) => isMatch(handoff, query)) };
}

// Lists the links that lead on from a search, to what it found or could find but does not show.
function drawOffers(state, { query, records }, { found, hidden, isEmpty }) {
  const offers = [];
  const offer = (change, text) => offers.push(link({ ...state, ...change }, text));
  const readAs = (as) => search({ ...state, as }).records.filter(isActive);
  const isNarrowed = state.q || FILTERS.some((name) => state[name]);
  if (isNarrowed && hidden) offer({ view: "past" }, `Show ${counted(hidden, "superseded or withdrawn record")}`);
  if (isEmpty && state.view && records.some(isActive)) offer({ view: "" }, "Look in all sections");
  if (query.paths.length && readAs("words").some((record) => !found.has(record))) offer({ as: "words" }, "Search for it as text");
  if (query.words.length && readAs("path").some((record) => !record.scopes.includes("."))) {
    offer({ as: "path" }, "Search for it as a path");
  }
  if (isNarrowed) offers.push(link({ view: state.view }, "Clear"));
  return offers;
}

function drawViews(state, items) {
  const views = [["", "Overview"], ...Object.entries(SECTIONS).map(([name, { title }]) => [name, title])];
  return views.map(([view, title]) => {
    const made = link({ ...state, view }, title, element("span", "", view && items[view].length.toLocaleString("en")));
    if (view === (state.view ?? "")) made.setAttribute("aria-current", "page");
    return made;
  });
}

// The overview starts with a record that was asked for by its id, and lists each record once.
function drawOverview(named, records, handoffs, found) {
  const rest = records.filter((record) => !named.includes(record));
  const isListedAbove = {
    questions: isInDispute,
    drifted: (record) => record.section !== "current",
    current: (record) => record.drifted,
  };
  return [
    ...named.map((record) => Object.assign(drawRecord(record), { open: true })),
    ...Object.entries(SECTIONS).filter(([, section]) => !section.isHistory).flatMap(([name, section]) =>
      drawSection(section, section.pick(rest, handoffs).filter((item) => !isListedAbove[name]?.(item)), found)),
  ];
}

function refresh() {
  const state = currentState();
  if (!Object.hasOwn(SECTIONS, state.view)) delete state.view;
  const result = search(state), { query, records, handoffs } = result, found = new Set(records);
  const items = Object.fromEntries(Object.entries(SECTIONS).map(([name, { pick }]) => [name, pick(records, handoffs)]));
  const named = state.view ? [] : records.filter((record) => query.keys.includes(record.key));
  const drawn = state.view
    ? drawSection(SECTIONS[state.view], items[state.view], found)
    : drawOverview(named, records, handoffs, found);
  const hidden = SECTIONS[state.view]?.isHistory ? 0 : items.past.filter((record) => !named.includes(record)).length;
  const about = query.paths.length ? ` for ${query.paths.join(", ")}` : "";
  byId("status").replaceChildren(
    counted(records.length - hidden, "record") + about,
    ...drawOffers(state, result, { found, hidden, isEmpty: !drawn.length }),
  );
  byId("views").replaceChildren(...drawViews(state, items));
  byId("results").replaceChildren(...(drawn.length ? drawn : [element("p", "", "There is nothing to show here.")]));
}

function showAddress() {
  const state = currentState();
  for (const name of ["q", ...FILTERS]) byId(name).value = state[name] ?? "";
  refresh();
}

linkRecords(data.records);
for (const handoff of data.handoffs ?? []) {
  const { number, title, author, state, uncertainty, next_steps } = handoff;
  handoff.searched = searchForm([`#${number}`, title, author, state, uncertainty, ...next_steps].join(" "));
}
for (const name of FILTERS) {
  const values = unique(data.records.flatMap((record) => valuesOf(record, name)));
  for (const value of values.sort()) byId(name).append(new Option(name === "marks" ? value.toLowerCase() : value, value));
}
addEventListener("input", ({ target }) => {
  const reading = target.id === "q" ? { as: "" } : {};
  history.replaceState(null, "", addressOf({ ...currentState(), ...reading, [target.id]: target.value }));
  refresh();
});
// The link that was followed is gone now, so the focus moves to what it led to.
addEventListener("hashchange", () => {
  const wasInViews = byId("views").contains(document.activeElement);
  showAddress();
  document.querySelector(wasInViews ? "#views [aria-current]" : "#results summary")?.focus();
});
showAddress();
