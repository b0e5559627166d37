"use strict";
// The pages work without this script. It shows that a form is on its way, keeps a text that
// is too long in its box, and numbers the box's lines.
const waiting = document.getElementById("waiting"), box = document.getElementById("text");
addEventListener("submit", () => waiting?.replaceChildren(document.createElement("progress"), waiting.dataset.says));
addEventListener("pageshow", () => waiting?.replaceChildren());
// An invisible copy of the text lies behind the box. It wraps as the box does, and has the numbers.
const numberLines = () => document.getElementById("lines").replaceChildren(
  ...box.value.split("\n", 10000).map((line) => Object.assign(document.createElement("div"), { textContent: line })),
);
if (box) {
  numberLines();
  addEventListener("pageshow", numberLines);
}
box?.addEventListener("input", () => {
  numberLines();
  const isTooLong = new Blob([box.value]).size > Number(box.dataset.mostBytes);
  box.setCustomValidity(isTooLong ? box.dataset.tooLong : "");
});
