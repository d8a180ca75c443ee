// @ts-check
// The Import page: one form for each file, redrawn by the server whenever it changes.

import { find, onDrop, showProblem } from "./app.js";

const UNREACHABLE = "The server cannot be reached. Try again.";
const UPLOAD_FAILED = "The upload failed. The file may be too large, or the server out of reach.";
/** The parts of a form that scroll on their own. */
const SCROLLERS = ".scroll, .offers";
const PASSWORD_FIELD = "[name=pdf_password][type=password]";

const list = find("#statements", HTMLElement);
const picker = find("#picker", HTMLInputElement);
const pile = find("#pile", HTMLElement);
const importAllButton = find("#import-all", HTMLButtonElement);
const pileStatus = find("#pile-status", HTMLElement);

// One request at a time, so that each preview sees the imports before it.
let queue = Promise.resolve();
/**
 * Those whose preview does not show their latest edit yet.
 * @type {WeakSet<HTMLFormElement>}
 */
const editedForms = new WeakSet();
/**
 * Those undone since Import all was pressed, which it must not import again.
 * @type {Set<HTMLFormElement>}
 */
const undoneForms = new Set();
/** A button that is redrawn between the press and the release gets no click. */
let clickEnded = Promise.resolve();
/** Ends when every file that has been chosen is uploaded, or has failed. */
let uploadsEnded = Promise.resolve();

/**
 * Unlike `fetch`, this can report its progress.
 * @param {File} file
 * @param {HTMLProgressElement} bar
 * @returns {Promise<string>} the stored file's id
 */
function upload(file, bar) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/files?name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      if (total > 0) bar.value = loaded / total;
    };
    request.upload.onload = () => bar.removeAttribute("value");
    request.onerror = () => reject(new Error(UPLOAD_FAILED));
    request.onload = () => {
      if (request.status === 200) resolve(request.response.id);
      else reject(new Error(request.response?.message ?? UNREACHABLE));
    };
    request.send(file);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {string} message
 */
function fail(form, message) {
  form.querySelectorAll("progress, .from-server").forEach((element) => element.remove());
  form.ariaBusy = "false";
  showProblem(message, form);
}

/**
 * Keeps the open sections, the scrolling and the focus.
 * @param {HTMLFormElement} form
 * @param {string} html
 */
function redraw(form, html) {
  const openSections = [...form.querySelectorAll("details[open]")].map((open) => open.className);
  const scrollPositions = [...form.querySelectorAll(SCROLLERS)].map((box) => ({
    left: box.scrollLeft,
    top: box.scrollTop,
  }));
  const focused = form.contains(document.activeElement) ? document.activeElement : null;
  // Fields can share a name, so the focused one is found again by its name and its index.
  const sameName = `[name="${focused?.getAttribute("name")}"]`;
  const focusIndex = focused ? [...form.querySelectorAll(sameName)].indexOf(focused) : -1;

  form.innerHTML = html;

  for (const details of form.querySelectorAll("details")) {
    if (openSections.includes(details.className)) details.open = true;
  }
  for (const [index, box] of form.querySelectorAll(SCROLLERS).entries()) {
    box.scrollTo(scrollPositions[index] ?? { left: 0, top: 0 });
  }
  if (!focused) return;
  const sameField = form.querySelectorAll(sameName)[focusIndex];
  const next = sameField?.checkVisibility() ? sameField : form.querySelector("footer button");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/**
 * The body of a request: the form's fields, then `extra`.
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} extra
 */
function encode(form, extra) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  for (const [name, value] of Object.entries(extra)) body.append(name, value);
  return body;
}

/**
 * Sends the form, and draws the answer.
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} extra
 * @returns {Promise<void>}
 */
async function exchange(form, extra) {
  const body = encode(form, extra);
  const response = await fetch("/import", { method: "POST", body });
  if (!response.ok) {
    const problem = await response.json();
    fail(form, problem.message);
    return;
  }
  const html = await response.text();
  await clickEnded;
  const isPreview = !extra.apply && !extra.undo;
  const wasEditedMeanwhile = String(encode(form, extra)) !== String(body);
  // Drawing this answer would lose the edit.
  if (isPreview && wasEditedMeanwhile) return exchange(form, extra);
  const hadAskedPassword = form.querySelector(PASSWORD_FIELD) !== null;
  redraw(form, html);
  editedForms.delete(form);
  if (hadAskedPassword) sharePassword(form);
}

/**
 * A bank locks every month's PDF alike, so a password that has opened one is tried on the others.
 * @param {HTMLFormElement} form
 */
function sharePassword(form) {
  const accepted = form.querySelector("[name=pdf_password][type=hidden]");
  if (!(accepted instanceof HTMLInputElement)) return;
  for (const field of list.querySelectorAll(PASSWORD_FIELD)) {
    if (!(field instanceof HTMLInputElement) || !field.form) continue;
    const isBeingTyped = field.value !== field.defaultValue;
    if (isBeingTyped) continue;
    field.value = accepted.value;
    preview(field.form);
  }
}

/**
 * Does this work on the form when its turn comes.
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} work
 */
function enqueue(form, work) {
  form.ariaBusy = "true";
  queue = queue.then(async () => {
    if (!form.isConnected) return;
    form.ariaBusy = "true";
    await work().catch(() => fail(form, UNREACHABLE));
    form.ariaBusy = "false";
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} [extra]
 */
function preview(form, extra = {}) {
  enqueue(form, () => exchange(form, extra));
}

/**
 * A button's value names the preview that it was drawn with. One that is pressed straight after an
 * edit means the preview of that edit, which is still on its way.
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 */
function press(form, { name, value }) {
  const followsEdit = editedForms.has(form);
  enqueue(form, async () => {
    const successor = form.querySelector(`button[name="${name}"]`);
    // It has been pressed already, or there is now a question to answer first.
    if (!(successor instanceof HTMLButtonElement)) return;
    await exchange(form, { [name]: followsEdit ? successor.value : value });
  });
}

/** @param {File} file */
async function add(file) {
  const form = find("#uploading", HTMLTemplateElement).content.firstElementChild?.cloneNode(true);
  if (!(form instanceof HTMLFormElement)) return;
  form.querySelector("h2")?.append(file.name);
  list.append(form);
  try {
    const bar = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));
    const id = await upload(file, bar);
    preview(form, { file: id });
  } catch (error) {
    fail(form, /** @type {Error} */ (error).message);
  }
}

/** @param {HTMLFormElement} form */
function isUploaded(form) {
  return form.querySelector("[name=file]") !== null;
}

/** @param {HTMLFormElement} form */
function isImported(form) {
  return form.querySelector("[name=undo]") !== null;
}

/**
 * Imported now, or found to have been before.
 * @param {HTMLFormElement} form
 */
function isDone(form) {
  return form.querySelector(".receipt") !== null;
}

/** @param {HTMLFormElement} form */
function isReady(form) {
  return form.querySelector("button[name=apply]") !== null;
}

/** @param {HTMLFormElement} form */
function firstDate(form) {
  return form.querySelector("footer")?.dataset.firstDate ?? "";
}

/** @param {HTMLFormElement} form */
function refresh(form) {
  enqueue(form, async () => {
    // Asked in its turn, since it may be imported before that.
    if (!isImported(form)) await exchange(form, {});
  });
}

/**
 * Previews the file again, after those before it, and imports it unless it has a question.
 * @param {HTMLFormElement} form
 */
async function importAfresh(form) {
  if (isImported(form)) return;
  await exchange(form, {});
  const button = form.querySelector("button[name=apply]");
  if (!form.isConnected || !(button instanceof HTMLButtonElement)) return;
  await exchange(form, { apply: button.value });
}

async function importAll() {
  if (pile.ariaBusy === "true") return;
  pile.ariaBusy = "true";
  undoneForms.clear();
  showPile();
  // A file that is chosen after the click is not part of it.
  const chosen = [...list.querySelectorAll("form")];
  await uploadsEnded;
  await queue;
  let waiting = chosen.filter((form) => isUploaded(form) && !isDone(form));
  let countBefore;
  // A later file may settle what an earlier one asks, so those go round again.
  do {
    countBefore = waiting.length;
    // Out of order, a statement would warn that the one before it is missing.
    const ready = waiting.filter(isReady).sort((a, b) => firstDate(a).localeCompare(firstDate(b)));
    for (const form of ready) enqueue(form, () => importAfresh(form));
    for (const form of waiting.filter((form) => !isReady(form))) refresh(form);
    await queue;
    waiting = waiting.filter((form) => !isDone(form) && !undoneForms.has(form));
  } while (waiting.length < countBefore);
  pile.ariaBusy = "false";
  showPile();
}

function showPile() {
  const forms = [...list.querySelectorAll("form")];
  const doneCount = forms.filter(isDone).length;
  const isBusy = pile.ariaBusy === "true";
  const canImport = list.querySelector("button[name=apply], progress") !== null;
  const progress = `${doneCount} of ${forms.length} files ${doneCount === 1 ? "is" : "are"} done.`;
  pile.hidden = forms.length < 2;
  importAllButton.disabled = isBusy || !canImport;
  if (isBusy) {
    pileStatus.textContent = `Importing… ${progress}`;
  } else if (doneCount === forms.length) {
    pileStatus.textContent = `All ${forms.length} files are done.`;
  } else if (!canImport) {
    pileStatus.textContent = `${progress} What is left has a question or a problem, below.`;
  } else if (doneCount > 0) {
    pileStatus.textContent = progress;
  } else {
    pileStatus.textContent = `${forms.length} files. One that still has a question will wait here.`;
  }
}

new MutationObserver(showPile).observe(list, { childList: true, subtree: true });
importAllButton.addEventListener("click", importAll);
find("#choose", HTMLElement).addEventListener("click", () => picker.click());
onDrop(picker, (files) => {
  uploadsEnded = Promise.all([uploadsEnded, ...files.map(add)]).then(() => {});
});

list.addEventListener("submit", (event) => event.preventDefault());
list.addEventListener("change", ({ target }) => {
  if (!(target instanceof Element)) return;
  const form = target.closest("form");
  if (!form) return;
  editedForms.add(form);
  preview(form);
});
list.addEventListener("pointerdown", ({ target, button }) => {
  const beginsClick = button === 0 && target instanceof Element && target.closest("button");
  if (!beginsClick) return;
  clickEnded = new Promise((resolve) => {
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => setTimeout(resolve), { once: true });
    }
  });
});
list.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const button = target.closest("button");
  if (!button || !button.form) return;
  if (button.matches("[data-remove]")) {
    button.form.remove();
    return;
  }
  if (button.name === "undo") undoneForms.add(button.form);
  press(button.form, button);
  // The other files may now have fewer new rows, or a transfer to link.
  for (const other of list.querySelectorAll("form")) {
    if (other !== button.form && isUploaded(other)) refresh(other);
  }
});
