"use strict";
// This file ranks as `bot/search/ranking.py` does, with the tables that Python gives it. Its
// functions have the names of Python's, and tests compare the two.
const data = JSON.parse(document.getElementById("data").textContent);
const rules = data.rules;
const unique = (items) => [...new Set(items)];
const split = (text) => text.split(/\s+/).filter(Boolean);
const isWhole = (pattern, text) => new RegExp(`^(?:${pattern})$`, "u").test(text);
const dirname = (path) => path.replace(/[^/]*$/, "");
const add = (sums, key, amount) => sums.set(key, (sums.get(key) ?? 0) + amount);

function searchForm(text) {
  const letters = text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  return [...letters.replace(/[\u0300-\u036f]/g, "")]
    .map((letter) => rules.PLAIN_LETTERS[letter] ?? letter).join("").normalize("NFC");
}

function idKey(id) {
  return id.toLowerCase().replace(/(?<!\d)-(?=\d+$)/, "").replace(/(?<!\d)0+(?=\d+$)/, "");
}

const ENDINGS = rules.ENDINGS.map(([ending, replacement]) => [new RegExp(ending, "u"), replacement]);
const stem = (word) => ENDINGS.reduce((rest, [ending, replacement]) => rest.replace(ending, replacement), word);
const STOP_WORDS = new Set(["", ...split(rules.STOP_WORDS)]);
const ROUTINE_TERMS = new Set(split(rules.STOP_WORDS + rules.ROUTINE_WORDS).map(stem));

function termsOfWord(word) {
  const form = searchForm(word.replace(new RegExp(rules.CAMEL_CASE, "g"), "-"));
  const terms = (form.match(new RegExp(rules.COMPOUND, "g")) ?? []).map((compound) => compound.replace(/[-_]/g, ""));
  const pairs = [];
  for (const [, unspaced = "", spaced] of form.matchAll(new RegExp(rules.WORD, "gu"))) {
    if (spaced) terms.push(spaced);
    for (let n = 0; n + 1 < unspaced.length; n++) pairs.push(unspaced.slice(n, n + 2));
    pairs.push(...[...unspaced].filter((one) => ("\u3400" <= one && one <= "\u9fff") || one === unspaced));
  }
  return [...terms.map(stem), ...pairs];
}

function queryTerms(text) {
  const isStopWord = (word) => word.toLowerCase().split(new RegExp(rules.BETWEEN_WORDS)).every((it) => STOP_WORDS.has(it));
  const terms = split(text).filter((word) => !isStopWord(word)).flatMap(termsOfWord)
    .filter((term) => !isWhole(rules.STOP_PATTERN, term));
  return terms.length ? terms : split(text).flatMap(termsOfWord);
}

const isPattern = (text) => /[*?[{]/.test(text);
const fixedFolder = (pattern) => pattern.replace(/[^/]*[*?[{].*/s, "");

// Matches a list against a list of wanted items, of which `star` stands for any run of items.
// It tracks the positions reached, so that no pattern can make it backtrack.
function matchesList(items, wanted, star, fits) {
  let reached = [0];
  for (const each of wanted) {
    reached = each === star
      ? [...Array(items.length + 1).keys()].slice(reached[0])
      : reached.filter((n) => n < items.length && fits(items[n], each)).map((n) => n + 1);
    if (!reached.length) return false;
  }
  return reached.includes(items.length);
}

function fitsLetter(letter, wanted) {
  const set = /^\[(!?)(.+)\]$/su.exec(wanted);
  if (!set) return wanted === "?" || wanted === letter;
  const isInSet = [...set[2].matchAll(/(.)(?:-(.))?/gsu)]
    .some(([, from, to = from]) => from <= letter && letter <= to);
  return isInSet !== Boolean(set[1]);
}

function fitsName(name, wanted) {
  const tokens = wanted.match(/\[(?:!.|[^!])[^\]]*\]|./gsu) ?? [];
  return matchesList([...name], tokens, "*", fitsLetter);
}

function covers(scope, path, globs) {
  if (scope === "" || scope === "." || path === scope || path.startsWith(`${scope}/`)) return true;
  return isPattern(scope) && globs.some((glob) => matchesList(path.split("/"), [...glob.split("/"), "**"], "**", fitsName));
}

// Gives how near a scope or a citation is to a path, or 0 if it does not concern it.
function nearness(place, role, path) {
  const depth = (count) => rules.EVERYWHERE + Math.min(count, 20) / 25;
  if (role === "cited" && path.endsWith(`/${place}`)) return rules.CITES;
  if (place === path) return role === "scopes" ? rules.IS_SCOPE : rules.CITES;
  if (place && (path === "." || place.startsWith(`${path}/`))) return depth(path.split("/").length - 0.25);
  if (!covers(place, path, data.globs[place])) return 0;
  return depth(isPattern(place) ? fixedFolder(place).split("/").length - 0.5 : place && place.split("/").length);
}

// An item is a record or a handoff, which has what Python's `Entry` has under `entry`.
class SearchIndex {
  constructor(items) {
    this.items = items;
    this.byKey = new Map(items.map((item) => [item.entry.key, []]));
    for (const item of items) this.byKey.get(item.entry.key).push(item);
    this.places = unique(items.flatMap(({ entry }) => rules.ROLES.flatMap((role) => entry[role]))).sort();
    for (const { entry } of items) {
      entry.columns = entry.columns.map(split);
      entry.length = entry.columns.reduce((sum, column) => sum + column.length, 0);
    }
    this.meanLength = items.reduce((sum, { entry }) => sum + entry.length, 0) / items.length;
  }

  // This is BM25 with FTS5's constants.
  frequencies(phrase, withDetails) {
    const [first, second] = phrase.split(" "), found = new Map();
    for (const item of this.items) {
      let count = 0;
      item.entry.columns.slice(0, withDetails ? 3 : 2).forEach((terms, column) => {
        for (let n = terms.indexOf(first); n >= 0; n = terms.indexOf(first, n + 1)) {
          if (!second || terms[n + 1] === second) count += rules.WEIGHTS[column];
        }
      });
      if (count) found.set(item, (count * 2.2) / (count + 1.2 * (0.25 + (0.75 * item.entry.length) / this.meanLength)));
    }
    return found;
  }

  meantBy(path) {
    const parts = path.split("/").filter((part) => part && part !== ".");
    const tails = parts.slice(0, /^\/|^[A-Za-z]:\//.test(path) ? undefined : 1).map((_, n) => parts.slice(n).join("/"));
    const fixed = this.places.filter((place) => (isPattern(place) ? fixedFolder(place) : place));
    return tails.find((tail) => fixed.some((place) => nearness(place, "scopes", tail))) ??
      this.places.find((place) => place.endsWith(`/${parts.join("/")}`));
  }

  // Gives the items with this id, or null if the word is no id.
  withId(word, isAlone) {
    const [, prefix = "", bare] = /^([ -~]*:)?([A-Za-z][\w.-]{0,99})$/.exec(word) ?? [];
    if (!bare || !(isAlone || /\d$/.test(bare) || isWhole(rules.RANDOM_ID, bare))) return null;
    const key = prefix.toLowerCase() + idKey(bare), found = this.byKey.get(key);
    if (found) return isAlone || bare.includes("-") || found[0].id.toLowerCase() === word.toLowerCase() ? found : null;
    const series = key.replace(/\d+$/, "");
    const isInSeries = (other) => other.startsWith(series) && /\d/.test(other[series.length] ?? "");
    return /-\d+$/.test(bare) && [...this.byKey.keys()].some(isInSeries) ? [] : null;
  }

  readWords(text) {
    const named = [], unknownIds = [], paths = [], rest = [], words = split(text);
    for (const word of words) {
      const bare = word.slice(0, 500).replace(new RegExp(rules.AROUND_A_WORD, "g"), "")
        .replace(new RegExp(rules.AROUND_A_PATH, "g"), "").replaceAll("\\", "/");
      const found = this.withId(bare, words.length === 1);
      const mayBePath = !found && new RegExp(rules.MAY_BE_A_PATH).test(bare);
      const path = mayBePath && (this.meantBy(bare) ?? (new RegExp(rules.CLEARLY_A_PATH).test(bare) && bare));
      if (found?.length) named.push(...found);
      else if (found) unknownIds.push(bare);
      else if (path) paths.push(path.replace(/^\.\//, "").replace(/^\/+|\/+$/g, ""));
      else rest.push(word);
    }
    return { named, unknownIds, paths: unique(paths), words: rest.join(" ") };
  }

  byWords(terms, ofPaths) {
    const weights = new Map(terms.map((term) => [term, 1])), scores = new Map(), found = new Map();
    if (!ofPaths) terms.slice(1).forEach((term, n) => weights.set(`${terms[n]} ${term}`, rules.PHRASE));
    for (const [phrase, weight] of weights) {
      const holders = found.set(phrase, this.frequencies(phrase, !ofPaths)).get(phrase);
      const rarity = Math.log(1 + (this.items.length - holders.size + 0.5) / (holders.size + 0.5));
      for (const [item, frequency] of holders) add(scores, item, weight * rarity * frequency);
    }
    const best = [...scores.values()].reduce((a, b) => Math.max(a, b), 0);
    return [new Map([...scores].map(([item, score]) => [item, score / best])), found];
  }

  close(terms, found) {
    const subjects = unique(terms).filter((term) => !ROUTINE_TERMS.has(term) && !isWhole(rules.NO_SUBJECT, term));
    const sum = (item) => unique(terms)
      .reduce((total, term) => total + (subjects.includes(term) ? 1 : rules.ROUTINE) * (found.get(term).get(item) ?? 0), 0);
    const isTitled = (item) => subjects.some((term) => item.entry.columns[0].includes(term));
    const hasAll = (item) => terms.length && (subjects.length ? subjects : terms).every((term) => found.get(term).has(item));
    const isAbout = (item) =>
      (subjects.length > 1 ? sum(item) >= (isTitled(item) ? rules.CLOSE_WITH_TITLE : rules.CLOSE_WITHOUT) : isTitled(item));
    return this.items.filter((item) => hasAll(item) || isAbout(item));
  }

  byPaths(paths) {
    const near = new Map(), unnamed = new Set(paths);
    for (const item of paths.length ? this.items : []) {
      for (const role of rules.ROLES) {
        for (const place of item.entry[role]) for (const path of paths) {
          const found = nearness(place, role, path);
          if (found) near.set(item, Math.max(found, near.get(item) ?? 0));
          if (found && place) unnamed.delete(path);
        }
      }
    }
    return [near, [...unnamed]];
  }

  // With `isOnePath`, all of the text is a path, as after `--path`.
  rank(text, { withPast = false, isOnePath = false } = {}) {
    const read = isOnePath
      ? { named: [], unknownIds: [], paths: [text.trim().replace(/^\.?\/|\/$/g, "")], words: "" }
      : this.readWords(text.slice(0, rules.MOST_CHARACTERS));
    const { named, paths } = read, terms = queryTerms(read.words).slice(0, rules.MOST_TERMS);
    const [byWords, frequencies] = this.byWords(terms, false), [near, unnamed] = this.byPaths(paths);
    const [byPathWords] = this.byWords(unique(queryTerms(paths.join(" "))).slice(0, rules.MOST_TERMS), true);
    const least = !terms.length ? 0 : paths.length === 1 ? rules.IS_SCOPE : Infinity;
    const merits = unique([...byWords.keys(), ...near.keys()]).map((item) => {
      const [words, pathWords, nearest] = [byWords, byPathWords, near].map((scores) => scores.get(item) ?? 0);
      const score = words + rules.PATH_WORDS * pathWords + rules.NEARNESS * nearest;
      return { item, tier: nearest >= least ? nearest : 0, score: Math.floor(score * rules.PRECISION + 0.5) };
    });
    merits.sort((a, b) => b.tier - a.tier || b.score - a.score || (a.item.entry.precedence < b.item.entry.precedence ? 1 : -1));
    const close = new Set([...named, ...this.close(terms, frequencies), ...[...near.keys()].filter((it) => near.get(it) > rules.EVERYWHERE)]);
    const matches = this.withCompany(named, merits.map(({ item }) => item), close, withPast);
    return { ...read, matches, near, unnamed, close };
  }

  withCompany(named, found, close, withPast) {
    const seen = new Set(), matches = [];
    for (const first of [...named, ...found]) {
      const waiting = [first];
      for (const each of waiting) {
        if (seen.has(each)) continue;
        seen.add(each);
        if (close.has(first)) close.add(each);
        const { is_active: isActive, brings } = each.entry;
        if (isActive || withPast || named.includes(each)) matches.push(each);
        if (isActive && waiting.length >= rules.MOST_TOGETHER) continue;
        for (const holders of brings.map((key) => this.byKey.get(key) ?? [])) {
          const beside = holders.filter((it) => dirname(it.entry.source) === dirname(each.entry.source));
          waiting.push(...(beside.length ? beside : holders));
        }
      }
    }
    return matches;
  }
}
