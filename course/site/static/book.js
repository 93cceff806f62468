/** Small mends to the theme, for keyboards and printers. */

/** Whatever scrolls sideways must be reachable by keyboard. */
function focusScrollers() {
  // The theme sees to these, but 300 ms after a resize and not when a fold opens.
  const watched = "pre, .output, .pst-scrollable-table-container";
  const unwatched = "div.math, .cell_output";
  for (const element of document.querySelectorAll(`.bd-article :is(${watched}, ${unwatched})`)) {
    if (element.scrollWidth > element.clientWidth) element.setAttribute("tabindex", "0");
    else if (element.matches(unwatched)) element.removeAttribute("tabindex");
  }
}

/** A control's name must hold the words on it, and one with no words needs a name. */
function nameControls() {
  for (const fold of document.querySelectorAll(".bd-article summary[aria-label]")) {
    fold.removeAttribute("aria-label");
  }
  for (const fold of document.querySelectorAll(".bd-sidenav summary")) {
    const section = fold.closest("li")?.querySelector("a")?.textContent;
    fold.setAttribute("aria-label", `Pages under ${section}`);
  }
}

window.addEventListener("load", async () => {
  nameControls();
  await /** @type {any} */ (window).MathJax?.startup?.promise;
  focusScrollers();
});
window.addEventListener("resize", focusScrollers);
document.addEventListener("toggle", focusScrollers, true);

// Bootstrap searches the whole page at every key, on its way down to an explorer's control.
window.addEventListener(
  "keydown",
  (event) => {
    const inControl = event.target instanceof Element && event.target.closest(".explorer-control");
    if (inControl && event.key.startsWith("Arrow")) event.stopPropagation();
  },
  true,
);

// Paper cannot unfold a derivation or a hint. Solutions and quiz answers stay as they are.
window.addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll(".bd-article details:not([class], [open])")) {
    fold.setAttribute("open", "");
    window.addEventListener("afterprint", () => fold.removeAttribute("open"), { once: true });
  }
});
