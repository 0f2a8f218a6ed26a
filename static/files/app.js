// @ts-check
// Small comforts. Every page works without them.
"use strict";

/** Moves the focus to the summary of errors, so that it is read out first. */
function focusErrors() {
  /** @type {HTMLElement | null} */
  const summary = document.querySelector("[data-errors]");
  summary?.focus();
}

/**
 * Shows one of the layout's messages about a failed background request.
 * @param {"expired" | "failed" | ""} kind the message; "" hides them all
 */
function showTrouble(kind) {
  for (const message of document.querySelectorAll("[data-trouble]")) {
    message.toggleAttribute("hidden", message.getAttribute("data-trouble") !== kind);
  }
}

/**
 * Keeps a table's rows and its tick-all box in step.
 * @param {HTMLInputElement} changed
 */
function tick(changed) {
  const table = changed.closest("table");
  /** @type {HTMLInputElement | null | undefined} */
  const all = table?.querySelector("[data-tick-all]");
  if (!table || !all) return;
  const rows = [.../** @type {NodeListOf<HTMLInputElement>} */ (table.querySelectorAll("[data-tick]"))];
  if (changed === all) rows.forEach((row) => (row.checked = all.checked));
  all.checked = rows.every((row) => row.checked);
  all.indeterminate = !all.checked && rows.some((row) => row.checked);
}

/** Scrolls a long side menu, and nothing else, until the current page's entry shows. */
function revealCurrent() {
  const menu = document.querySelector(".side");
  const current = menu?.querySelector("[aria-current]");
  if (!menu || !current) return;
  const margin = 48;
  menu.scrollTop = current.getBoundingClientRect().bottom + margin - menu.clientHeight;
}

document.addEventListener("DOMContentLoaded", () => {
  revealCurrent();
  focusErrors();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target instanceof Element && event.target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) return;
  const search = document.getElementById("site-search");
  if (!search) return;
  event.preventDefault();
  search.focus();
});

document.addEventListener("change", (event) => {
  if (event.target instanceof HTMLInputElement) tick(event.target);
});

document.addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("[data-print]")) window.print();
  // A second click would drop the first one's answer, which may be a file that is given only once.
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("form[method=post] button")) event.preventDefault();
});

// htmx swaps nothing in after a failure, so whatever was typed is still there.
document.addEventListener("htmx:afterRequest", (event) => {
  /** @type {number} */
  const status = /** @type {CustomEvent} */ (event).detail.xhr.status;
  if (status === 401) showTrouble("expired");
  else showTrouble(status === 0 || (status >= 400 && status !== 422) ? "failed" : "");
});
