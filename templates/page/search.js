"use strict";
// This file reads what the user types as the commands do. A test compares each function with the
// Python function that its comment names.
const data = JSON.parse(document.getElementById("data").textContent);

// `search_form`
function searchForm(text) {
  const letters = text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  return [...letters.replace(/[\u0300-\u036f]/g, "")]
    .map((letter) => data.plainLetters[letter] ?? letter).join("").normalize("NFC");
}

// `id_key`
function idKey(id) {
  return id.toLowerCase().replace(/(?<!\d)-(?=\d+$)/, "").replace(/(?<!\d)0+(?=\d+$)/, "");
}

const isPattern = (text) => /[*?[]/.test(text);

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

function covers(scope, path) {
  if (scope === "" || scope === "." || path === scope || path.startsWith(`${scope}/`)) return true;
  return isPattern(scope) && matchesList(path.split("/"), [...scope.split("/"), "**"], "**", fitsName);
}

// `concerns`
function concerns(scopes, paths) {
  const fixedFolder = (scope) => scope.replace(/[^/]*[*?[].*/s, "");
  return scopes.some((scope) => paths.some((path) => covers(scope, path) || covers(path, fixedFolder(scope))));
}

function cleanPath(typed) {
  const parts = [];
  for (const part of typed.split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/") || ".";
}

// A word with a slash is a path, unless `reading` says that all is "words", or all is one "path".
function readQuery(typed, reading) {
  const terms = (reading === "path" ? [typed.trim()] : typed.split(/\s+/)).filter(Boolean);
  const isPath = (term) => (reading ? reading === "path" : /[\\/]/.test(term) && !term.includes("://"));
  const words = searchForm(terms.filter((term) => !isPath(term)).join(" ")).split(/\s+/).filter(Boolean);
  return { words, keys: words.map(idKey), paths: terms.filter(isPath).map(cleanPath) };
}

function isMatch(record, { words, keys, paths }) {
  return words.every((word, n) => record.searched.includes(word) || keys[n] === record.key) &&
    (!paths.length || concerns(record.scopes ?? [], paths));
}
