// @ts-check
// The Transactions page: the editor under a row, ticking rows, and the lines of a split.

/** @param {string} selector */
const inputs = (selector) => [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLInputElement);

/** @param {Element | null | undefined} element */
const focus = (element) => element instanceof HTMLElement && element.focus();

/**
 * The field that the next editor starts in.
 * @type {string | null}
 */
let wantedField = null;

/** Closes the editor, and gives the button that opened it. */
function closeEditor() {
  const editor = document.querySelector(".editor");
  const opener = editor?.previousElementSibling?.querySelector(".plain");
  opener?.setAttribute("aria-expanded", "false");
  editor?.remove();
  return opener;
}

document.addEventListener("htmx:before:request", (event) => {
  const source = event.detail.ctx.sourceElement;
  if (source.matches(".ledger .plain") && closeEditor() === source) event.preventDefault();
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  const editor = document.querySelector(".editor");
  if (editor && ctx.sourceElement.matches(".ledger .plain")) {
    for (const other of document.querySelectorAll(".editor")) if (other.previousElementSibling !== ctx.target) other.remove();
    ctx.sourceElement.setAttribute("aria-expanded", "true");
    const fields = inputs(".editor input:not([type=hidden])").filter((field) => field.checkVisibility());
    const field = fields.find(({ name }) => name === wantedField) ?? fields[0];
    focus(field);
    field?.select();
  }
  const found = document.querySelector("#found");
  if (found && ctx.sourceElement.id === "filters") found.textContent = document.querySelector("#totals")?.textContent ?? "";
  countTicks();
});

document.addEventListener("changed", () => focus(closeEditor()));

function countTicks() {
  const rows = inputs("[name=row]");
  const ticked = rows.filter((row) => row.checked).length;
  const [page] = inputs("#tick-all");
  const [all] = inputs("#bulk [name=all]");
  if (!page) return;
  page.checked = ticked === rows.length;
  page.indeterminate = ticked > 0 && !page.checked;
  if (all && !page.checked) all.checked = false;
  const count = all?.checked ? Number(all.value) : ticked;
  page.form?.setAttribute("data-ticked", String(count));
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
  let others = box.id === "tick-all" || (box.name === "all" && box.checked) ? rows : [];
  if (box.name === "row") {
    const index = rows.indexOf(box);
    if (isRange) others = rows.slice(Math.min(index, lastTicked), Math.max(index, lastTicked) + 1);
    lastTicked = index;
  }
  for (const row of others) row.checked = box.checked;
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
  if (target instanceof HTMLInputElement && target.type === "checkbox") return tick(target, shiftKey);
  const cell = target.closest("[data-field]");
  const button = target.closest("button");
  if (cell && !target.closest("a") && !getSelection()?.toString()) {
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
  if (key === "Escape" && target.closest(".editor")) return void focus(closeEditor());
  const row = target.closest(".ledger tbody tr:not(.editor)");
  if (row && (key === "ArrowDown" || key === "ArrowUp")) {
    const next = key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling;
    focus(next?.querySelector(target.matches("input") ? "input" : "button"));
    event.preventDefault();
  } else if (key === "ArrowDown" && target.id === "search") {
    focus(document.querySelector(".ledger .plain"));
    event.preventDefault();
  } else if (key === "/" && !target.matches("input:not([type=checkbox]), select")) {
    focus(document.querySelector("#search"));
    event.preventDefault();
  }
});
