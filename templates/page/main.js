
// This file chooses what to show. All of that state is in the address, so Back and links work.
const FILTERS = ["kind", "marks", "author", "topic"];
const BATCH = 200;
const byId = (id) => document.getElementById(id);
const currentState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isActive = (record) => record.section !== "past";
const isInDispute = (record) => isActive(record) && (record.section === "disputed" || record.sides.length > 0);
const handoffIndex = new SearchIndex(data.handoffs ?? []);
const cards = () => [...document.querySelectorAll(".record")];
const TITLE = document.title;

// `pick` chooses a section's items from the records and the handoffs that were found.
const SECTIONS = {
  disputes: {
    title: "Disputes",
    noun: "dispute",
    hint: "These records disagree, and nobody has settled which is right.",
    pick: (records) => unique(records.filter(isInDispute).flatMap((r) => (r.questions.length ? r.questions : r))),
    draw: drawDispute,
  },
  questions: {
    title: "Open questions",
    noun: "open question",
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
      noun: "open handoff",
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
  ...(data.records.some((record) => record.kind === "document") && {
    documents: {
      title: "Documents",
      noun: "document",
      hint: data.documentNotice,
      pick: (records) => records.filter((record) => record.section === "document"),
      hasTopics: true,
    },
  }),
  past: {
    title: "No longer current",
    hint: "These were superseded or withdrawn.",
    pick: (records) => records.filter((record) => !isActive(record)),
    hasTopics: true,
    isHistory: true,
  },
  history: {
    title: "Supersessions",
    noun: "chain",
    hint: "Each record stands above those that it replaced.",
    pick: (records) => unique(records.map((record) => record.lineage)).filter((lineage) => lineage.length > 1),
    draw: (lineage) => drawLineage(lineage),
    isHistory: true,
  },
};

// Thousands of records would make every keystroke slow, so they come a batch at a time.
function drawSection({ title, hint, hasTopics, draw = drawRecord }, items, { why, found, isRanked, shownAtFirst }) {
  const more = element("button", "more");
  const hints = hint ? [prose("p", "quiet", hint)] : [];
  const section = element("section", "", element("h2", "", title), ...hints, more);
  let shown = 0, topic;
  function extend(count) {
    const drawn = items.slice(shown, (shown += count)).map((item) => {
      if (hasTopics && !isRanked && item.topic !== topic) more.before(element("h3", "topic", (topic = item.topic)));
      return section.insertBefore(draw(item, why, found), more);
    });
    section.dataset.shown = shown;
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (shown >= items.length) more.remove();
    return drawn;
  }
  more.addEventListener("click", () => extend(BATCH)[0].querySelector("summary, button, a").focus());
  extend(shownAtFirst(title, items));
  section.dataset.title = title;
  return items.length ? [section] : [];
}

// `records` has the superseded and withdrawn ones too, and `best` is what `onrecord search` gives.
function search(state) {
  const chosen = FILTERS.filter((name) => state[name]);
  const isChosen = (record) => chosen.every((name) => valuesOf(record, name).includes(state[name]));
  // A handoff has none of a record's fields.
  const hasHandoffs = !chosen.length;
  if (!state.q?.trim()) return { records: data.records.filter(isChosen), handoffs: hasHandoffs ? handoffIndex.items : [] };
  const isOnePath = state.as === "path";
  const ranking = recordIndex.rank(state.q, { isOnePath }), ofHandoffs = handoffIndex.rank(state.q, { isOnePath });
  return {
    ranking,
    best: ranking.matches.filter(isChosen),
    records: recordIndex.rank(state.q, { isOnePath, withPast: true }).matches.filter(isChosen),
    handoffs: hasHandoffs ? ofHandoffs.matches : [],
    near: new Map([...ranking.near, ...ofHandoffs.near]),
  };
}

function inWords(nearness) {
  if (nearness >= rules.IS_SCOPE) return nearness === rules.CITES ? "cites this path" : "about this path";
  return nearness > rules.EVERYWHERE ? "about a wider or inner path" : nearness && "applies everywhere";
}

// Says so if what is shown is not what was asked for.
function remarkOn(state, { ranking, best, handoffs }) {
  const isAbsent = state.open && !data.records.some((record) => record.id === state.open);
  const absent = isAbsent ? state.open : ranking?.unknownIds[0];
  if (absent) return `No record on this page has the id ${absent}.`;
  if (!ranking || best.some((record) => ranking.close.has(record))) return "";
  if (ranking.unnamed.length) return `No record names this path.${best.length && !ranking.words ? " These apply everywhere." : ""}`;
  return handoffs.length ? "" : `Nothing is close.${best.length ? " These only share some of the words." : " Try other words, an id or a path."}`;
}

// Lists the links that lead on from a search, to what it found or could find but does not show.
function drawOffers(state, { ranking, records }, { hidden, isEmpty }) {
  const offers = [];
  const offer = (change, text) => offers.push(link({ ...state, open: "", ...change }, text));
  const isNarrowed = state.q || FILTERS.some((name) => state[name]);
  if (isNarrowed && hidden) offer({ view: "past" }, `Show ${counted(hidden, "superseded or withdrawn record")}`);
  if (isEmpty && state.view && records.some(isActive)) offer({ view: "" }, "Look in all sections");
  if (ranking?.words && !recordIndex.rank(state.q, { isOnePath: true }).unnamed.length) offer({ as: "path" }, "Search for it as a path");
  if (isNarrowed) offers.push(Object.assign(link({ view: state.view }, "Clear"), { id: "clear" }));
  return offers;
}

function drawViews(state, items) {
  const views = [["", "Overview"], ...Object.entries(SECTIONS).map(([name, { title }]) => [name, title])];
  return views.map(([view, title]) => {
    const made = link({ ...state, view, open: "" }, title, element("span", "", view && items[view].length.toLocaleString("en")));
    if (view === (state.view ?? "")) made.setAttribute("aria-current", "page");
    return made;
  });
}

// The overview lists each record once: by its section, or after a search, the best first.
function drawOverview({ best, records, handoffs }, drawing) {
  if (best) {
    const closest = drawSection({ title: "Best matches" }, best, drawing);
    const open = handoffs.length ? drawSection(SECTIONS.handoffs, handoffs, drawing) : [];
    // Under a long list, nobody would see them.
    return best.length > 5 ? [...open, ...closest] : [...closest, ...open];
  }
  const isListedAbove = {
    questions: isInDispute,
    drifted: (record) => record.section !== "current",
    current: (record) => record.drifted,
  };
  return Object.entries(SECTIONS).filter(([, section]) => !section.isHistory).flatMap(([name, section]) =>
    drawSection(section, section.pick(records, handoffs).filter((item) => !isListedAbove[name]?.(item)), drawing));
}

// Draws what the address says. `place` is where the reader was when they left it, if they were here.
function refresh(place) {
  const state = currentState();
  if (!Object.hasOwn(SECTIONS, state.view)) delete state.view;
  const result = search(state), { ranking, best, records, handoffs, near } = result;
  const items = Object.fromEntries(Object.entries(SECTIONS).map(([name, { pick }]) => [name, pick(records, handoffs)]));
  const drawing = {
    why: (item) => inWords(near?.get(item)),
    found: new Set(records),
    isRanked: Boolean(ranking),
    shownAtFirst: (title, listed) =>
      Math.max(BATCH, place?.shown[title] ?? 0, state.open ? listed.findIndex(({ id }) => id === state.open) + 1 : 0),
  };
  const section = SECTIONS[state.view];
  const drawn = section ? drawSection(section, items[state.view], drawing) : drawOverview(result, drawing);
  const hidden = section?.isHistory ? 0 : items.past.filter((record) => !best?.includes(record)).length;
  const count = section ? items[state.view].length : (best ?? records.filter(isActive)).length;
  const about = ranking?.paths.length && !ranking.unnamed.length ? ` for ${ranking.paths.join(", ")}` : "";
  const remark = remarkOn(state, result);
  byId("status").replaceChildren(
    ...(remark ? [element("span", "remark", remark), " "] : []),
    counted(count, section?.noun ?? "record") + about,
    ...drawOffers(state, result, { hidden, isEmpty: !drawn.length }),
  );
  byId("views").replaceChildren(...drawViews(state, items));
  byId("results").replaceChildren(...(drawn.length || remark ? drawn : [element("p", "", "There is nothing to show here.")]));
  const wanted = [state.open, ...(place?.open ?? ranking?.named.map(({ id }) => id) ?? [])];
  cards().filter((card) => wanted.includes(card.record.id)).forEach(openCard);
  showTitle(state.open ?? ranking?.named[0]?.id);
}

function showTitle(id) {
  document.title = id ? `${id} · ${TITLE}` : TITLE;
}

function showAddress() {
  const state = currentState(), place = history.state;
  for (const name of ["q", ...FILTERS]) byId(name).value = state[name] ?? "";
  if (FILTERS.some((name) => state[name])) byId("filters").open = true;
  refresh(place);
  const opened = cards().find((card) => card.record.id === state.open);
  if (opened && !place) opened.scrollIntoView();
  else scrollTo(0, place?.scroll ?? 0);
}

function rememberPlace() {
  const sections = [...document.querySelectorAll("#results section")];
  history.replaceState({
    scroll: scrollY,
    shown: Object.fromEntries(sections.map(({ dataset }) => [dataset.title, Number(dataset.shown)])),
    open: cards().filter((card) => card.open).map((card) => card.record.id),
  }, "");
}

// Topics are paths in one folder, of which only the ends differ.
function topicLabels(topics) {
  let folder = topics[0]?.replace(/[^/]*\/?$/, "") ?? "";
  while (!topics.every((topic) => topic.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return topics.map((topic) => topic.slice(folder.length).replace(/\.md$/, ""));
}

linkRecords(data.records);
for (const name of FILTERS) {
  const values = unique(data.records.flatMap((record) => valuesOf(record, name))).sort();
  const labels = name === "topic" ? topicLabels(values) : values.map((it) => (name === "marks" ? it.toLowerCase() : it));
  values.forEach((value, n) => byId(name).append(new Option(labels[n], value)));
}
byId("filters").open = matchMedia("(min-width: 48.01rem)").matches;
history.scrollRestoration = "manual";

let lastTyped = null;
addEventListener("input", ({ target, timeStamp }) => {
  const state = currentState(), [was, now] = [state.q ?? "", target.value];
  const address = addressOf({ ...state, open: "", ...(target.id === "q" && { as: "" }), [target.id]: now });
  // The keystrokes of one search are one step in the history.
  const goesOn = target.id === "q" && lastTyped && timeStamp - lastTyped < 1500 && (now.startsWith(was) || was.startsWith(now));
  if (!goesOn) rememberPlace();
  history[goesOn ? "replaceState" : "pushState"](null, "", address);
  lastTyped = target.id === "q" ? timeStamp : null;
  refresh();
});
// This runs before a link is followed or a card opens.
addEventListener("click", ({ target }) => {
  const card = target.closest("summary")?.parentElement;
  if (card?.record && (!card.open || currentState().open === card.record.id)) {
    const open = card.open ? "" : card.record.id;
    history.replaceState(null, "", addressOf({ ...currentState(), open }));
    showTitle(open);
  } else if (target.closest("a, .node")) rememberPlace();
}, { capture: true });
addEventListener("pagehide", rememberPlace);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  event.preventDefault();
  byId("q").focus();
  byId("q").select();
});
// The link that was followed is gone now, so the focus moves to what it led to.
addEventListener("popstate", () => {
  const from = document.activeElement, wasInViews = byId("views").contains(from);
  lastTyped = null;
  showAddress();
  const next = from.id === "clear" || from.id === "q" ? "#q" : wasInViews ? "#views [aria-current]" : "#results [open] > summary";
  (document.querySelector(next) ?? document.querySelector("#results summary"))?.focus({ preventScroll: true });
});
showAddress();
