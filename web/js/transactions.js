// @ts-check
// The Transactions page: the editor under a row, ticking rows, and the lines of a split.

import { showProblem } from "./app.js";

/** @param {string} selector */
function inputs(selector) {
  const elements = [...document.querySelectorAll(selector)];
  return elements.filter((element) => element instanceof HTMLInputElement);
}

/** @param {Element | null | undefined} element */
function focus(element) {
  if (element instanceof HTMLElement) element.focus();
}

/**
 * The field that the next editor starts in.
 * @type {string | null}
 */
let wantedField = null;

/**
 * The row that is being edited, if it is in the list.
 * @param {Element} editor
 */
function rowOf(editor) {
  return document.getElementById(editor.getAttribute("data-row") ?? "");
}

/** @param {Element} editor */
function takeOut(editor) {
  editor.closest("#set-aside")?.remove();
  editor.remove();
}

/**
 * Puts the editor under its row, or above the list if the row has left it.
 * @param {Element} editor
 */
function putBack(editor) {
  const row = rowOf(editor);
  if (row) {
    row.after(editor);
    return;
  }
  const panel = document.createElement("div");
  panel.id = "set-aside";
  panel.className = "panel listing";
  const table = panel.appendChild(document.createElement("table"));
  table.className = "ledger";
  table.createTBody().append(editor);
  document.querySelector("#results, .empty")?.before(panel);
}

/** Closes the editor, and gives the button that opened it. */
function closeEditor() {
  const editor = document.querySelector(".editor");
  if (!editor) return null;
  const opener = rowOf(editor)?.querySelector(".plain");
  opener?.setAttribute("aria-expanded", "false");
  takeOut(editor);
  return opener;
}

// What is typed in the editor goes only when it is saved or cancelled.

function unsavedEditor() {
  return document.querySelector(".editor[data-unsaved]");
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof Element) target.closest(".editor")?.toggleAttribute("data-unsaved", true);
});

addEventListener("beforeunload", (event) => {
  if (unsavedEditor()) event.preventDefault();
});

// Split, Link and Unlink work on the row as it is stored.
document.addEventListener("htmx:config:request", async (event) => {
  const { sourceElement, sourceEvent, request } = event.detail.ctx;
  const form = unsavedEditor()?.querySelector("form");
  const saveAddress = form?.getAttribute("hx-post");
  if (!form || !saveAddress || !sourceElement.matches("[data-saves-first]")) return;
  event.preventDefault();
  await htmx.ajax("POST", saveAddress, { source: form, event: sourceEvent });
  // A save closes the editor. One that is still open was refused, and shows why.
  if (form.isConnected) return;
  htmx.ajax(request.method, request.action, { source: "#dialog" });
});

// The server draws the list without the editor, so an unsaved one is lifted out and put back.
document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  const editor = unsavedEditor();
  // Only the filters and a redraw select a part of a page, and both parts hold the list.
  const isForList = ctx.select !== undefined;
  const hasSucceeded = ctx.response.status < 300;
  if (!editor || !isForList || !hasSucceeded) return;
  takeOut(editor);
  const once = { once: true, capture: true };
  document.addEventListener("htmx:after:swap", () => putBack(editor), once);
});

document.addEventListener("htmx:before:request", (event) => {
  const source = event.detail.ctx.sourceElement;
  if (!source.matches(".ledger .plain")) return;
  const unsaved = unsavedEditor()?.querySelector("form");
  if (unsaved) {
    unsaved.querySelector(".from-server")?.remove();
    showProblem("Save or cancel this first.", unsaved);
    event.preventDefault();
    return;
  }
  const opener = closeEditor();
  // A click on the row that was open only closes it.
  if (opener === source) event.preventDefault();
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  const editor = document.querySelector(".editor");
  if (editor && ctx.sourceElement.matches(".ledger .plain")) {
    for (const other of document.querySelectorAll(".editor")) {
      if (other.previousElementSibling !== ctx.target) other.remove();
    }
    ctx.sourceElement.setAttribute("aria-expanded", "true");
    const fields = inputs(".editor input:not([type=hidden])");
    const visible = fields.filter((field) => field.checkVisibility());
    const field = visible.find(({ name }) => name === wantedField) ?? visible[0];
    focus(field);
    field?.select();
  }
  const found = document.querySelector("#found");
  if (found && ctx.sourceElement.id === "filters") {
    // A screen reader hears what the filters found.
    found.textContent = document.querySelector("#totals")?.textContent ?? "";
  }
  countTicks();
});

document.addEventListener("changed", ({ target }) => {
  const isFromEditor = target instanceof Element && target.closest(".editor") !== null;
  if (isFromEditor || !unsavedEditor()) focus(closeEditor());
});

function countTicks() {
  const rows = inputs("[name=row]");
  const ticked = rows.filter((row) => row.checked).length;
  const [wholePage] = inputs("#tick-all");
  const [allMatches] = inputs("#bulk [name=all]");
  if (!wholePage) return;
  wholePage.checked = ticked === rows.length;
  wholePage.indeterminate = ticked > 0 && !wholePage.checked;
  if (allMatches && !wholePage.checked) allMatches.checked = false;
  const count = allMatches?.checked ? Number(allMatches.value) : ticked;
  wholePage.form?.setAttribute("data-ticked", String(count));
  document.querySelector("#ticked")?.replaceChildren(`${count.toLocaleString()} ticked`);
}

/** Where a shift-click's range starts. */
let lastTicked = 0;

/**
 * @param {HTMLInputElement} box
 * @param {boolean} isRange
 */
function tick(box, isRange) {
  const rows = inputs("[name=row]");
  const isWholePage = box.id === "tick-all";
  const isAllMatches = box.name === "all" && box.checked;
  if (isWholePage || isAllMatches) {
    for (const row of rows) row.checked = box.checked;
  } else if (box.name === "row") {
    const index = rows.indexOf(box);
    if (isRange) {
      const first = Math.min(index, lastTicked);
      const last = Math.max(index, lastTicked);
      for (const row of rows.slice(first, last + 1)) row.checked = box.checked;
    }
    lastTicked = index;
  }
  countTicks();
}

/** @param {string} type */
function addPart(type) {
  const last = document.querySelector(".split li:last-child");
  const line = last?.cloneNode(true);
  if (!(line instanceof Element)) return;
  for (const field of line.querySelectorAll("input")) field.value = "";
  for (const field of line.querySelectorAll("select")) field.value = type;
  last?.after(line);
  focus(line.querySelector("input"));
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (!(target instanceof Element)) return;
  if (target instanceof HTMLInputElement && target.type === "checkbox") {
    tick(target, shiftKey);
    return;
  }
  const cell = target.closest("[data-field]");
  const button = target.closest("button");
  const isSelectingText = Boolean(getSelection()?.toString());
  if (cell && !target.closest("a") && !isSelectingText) {
    if (!button) cell.parentElement?.querySelector("button")?.click();
    wantedField = cell.getAttribute("data-field");
  }
  if (button?.id === "show-filters") button.ariaExpanded = String(button.ariaExpanded === "false");
  if (button?.matches("[data-cancel]")) focus(closeEditor());
  if (button?.dataset.addPart) addPart(button.dataset.addPart);
  if (button?.matches("[data-remove-part]")) {
    button.closest("li")?.remove();
    focus(document.querySelector("[data-add-part]"));
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = target.closest(".ledger tbody tr:not(.editor)");
  const isTyping = target.matches("input:not([type=checkbox]), select");
  if (key === "Escape" && target.closest(".editor")) {
    focus(closeEditor());
  } else if (row && (key === "ArrowDown" || key === "ArrowUp")) {
    const next = key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling;
    focus(next?.querySelector(target.matches("input") ? "input" : "button"));
    event.preventDefault();
  } else if (key === "ArrowDown" && target.id === "search") {
    focus(document.querySelector(".ledger .plain"));
    event.preventDefault();
  } else if (key === "/" && !isTyping) {
    focus(document.querySelector("#search"));
    event.preventDefault();
  }
});
