"use strict";
// What every page needs. Users' text is only ever set as text.

// In a tree's own pixels. A strip shrinks by a third on upright paper, and can still be read.
const STRIP_WIDTH = 1050;
// A label or a word that one strip cuts is whole in the next.
const STRIP_OVERLAP = 150;

// Unlike scrollIntoView, this moves one box only, and not the page or a notebook around it.
function reveal(box, node, start, end, margin) {
  const outer = box.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  const before = Math.min(0, inner[start] - outer[start] - margin);
  box.scrollBy({ [start]: before || Math.max(0, inner[end] - outer[end] + margin) });
}

function revealWord(word) {
  const scroller = word.closest(".scroller");
  const room = scroller.clientWidth - word.getBoundingClientRect().width;
  reveal(scroller, word, "left", "right", Math.max(0, room / 3));
}

function drawnWidth(tree) {
  return Number(tree.getAttribute("width"));
}

// Copies of a scroller that show one stretch of its trees each, in reading order.
function strips(scroller) {
  const widest = Math.max(...[...scroller.querySelectorAll(".displacy")].map(drawnWidth));
  if (widest <= STRIP_WIDTH) return [];
  const count = Math.ceil((widest - STRIP_OVERLAP) / (STRIP_WIDTH - STRIP_OVERLAP));
  return Array.from({ length: count }, (_, index) => {
    const strip = scroller.cloneNode(true);
    strip.classList.add("strip");
    for (const tree of strip.querySelectorAll(".displacy")) {
      const stride = Math.max(0, drawnWidth(tree) - STRIP_OVERLAP) / count;
      const left = stride * (scroller.dir === "rtl" ? count - 1 - index : index);
      const width = stride + STRIP_OVERLAP;
      tree.setAttribute("viewBox", `${left} 0 ${width} ${tree.getAttribute("height")}`);
      tree.setAttribute("width", width);
    }
    return strip;
  });
}

// Paper does not scroll, and a long tree that is shrunk to its width cannot be read.
addEventListener("beforeprint", () => {
  if (document.querySelector(".fit input").checked) return;
  for (const scroller of document.querySelectorAll("figure:not([hidden]) .scroller")) {
    scroller.after(...strips(scroller));
  }
});

addEventListener("afterprint", () => {
  for (const strip of document.querySelectorAll(".strip")) strip.remove();
});
