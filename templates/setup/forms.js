"use strict";
// The pages work without this script. It shows that a form is on its way, and keeps a text that
// is too long in its box.
const waiting = document.getElementById("waiting"), box = document.getElementById("text");
addEventListener("submit", () => waiting?.replaceChildren(document.createElement("progress"), waiting.dataset.says));
addEventListener("pageshow", () => waiting?.replaceChildren());
box?.addEventListener("input", () => {
  const isTooLong = new Blob([box.value]).size > Number(box.dataset.mostBytes);
  box.setCustomValidity(isTooLong ? box.dataset.tooLong : "");
});
