// @ts-check
// What every page shares: redrawing after a change, the dialog, and messages.

import "./copy.js";
import "./drafts.js";
import { stayBusyUntil } from "./gestures.js";

const TOAST_MS = 7000;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`${selector} is missing`);
}

/**
 * Shows an error in the form that caused it, or else at the top of the page.
 * @param {string} message
 * @param {Element | null} [form]
 */
export function showProblem(message, form) {
  const note = document.createElement("p");
  note.className = form ? "notice problem from-server" : "toast problem";
  note.role = "alert";
  note.textContent = message;
  form?.querySelector(":scope > .from-server")?.remove();
  if (form) form.append(note);
  else find("#toasts", HTMLElement).replaceChildren(note);
  note.scrollIntoView({ block: "nearest" });
}

/**
 * Sends a file to the API, and throws the server's message if it is refused.
 * @param {string} url
 * @param {File} file
 * @returns {Promise<Record<string, string>>}
 */
export async function post(url, file) {
  const response = await fetch(url, { method: "POST", body: file });
  if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in.");
  const fallback = { message: `The server answered ${response.status}.` };
  const body = await response.json().catch(() => fallback);
  if (!response.ok) throw new Error(body.message);
  return body;
}

/**
 * Stores a file on the server and gives its id.
 * @param {File} file
 */
export async function upload(file) {
  const stored = await post(`/api/files?name=${encodeURIComponent(file.name)}`, file);
  return stored.id;
}

/**
 * @param {HTMLInputElement} picker
 * @param {(files: File[]) => void} take
 */
export function onPick(picker, take) {
  picker.addEventListener("change", () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  });
}

/**
 * Hands over the files that are chosen in `picker` or dropped anywhere on the page.
 * @param {HTMLInputElement} picker
 * @param {(files: File[]) => void} take
 */
export function onDrop(picker, take) {
  onPick(picker, take);
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name === "drop") take([...event.dataTransfer.files]);
    });
  }
}

function redraw() {
  const options = { target: "#app", select: "#app", swap: "outerMorph" };
  stayBusyUntil(htmx.ajax("GET", location.href, options));
}

const dialog = document.querySelector("dialog");
document.addEventListener("redraw", redraw);
document.addEventListener("changed", () => {
  dialog?.close();
  redraw();
});
document.addEventListener("decided", () => {
  // The chat page follows its own stream instead.
  if (!document.querySelector(".chat")) redraw();
});

/**
 * What each field held when its form was sent.
 * @type {WeakMap<HTMLInputElement, string>}
 */
const sentValues = new WeakMap();

/**
 * Empties a form that was saved, but for what has been typed since it was sent.
 * @param {HTMLFormElement} form
 */
function resetWhatWasSent(form) {
  const typedSince = new Map();
  for (const field of form.querySelectorAll("input")) {
    const sent = sentValues.get(field) ?? "";
    if (field.value === sent) continue;
    const isAddedTo = field.type === "text" && field.value.startsWith(sent);
    typedSince.set(field, isAddedTo ? field.value.slice(sent.length) : field.value);
  }
  form.reset();
  for (const [field, text] of typedSince) field.value = text;
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  ctx.sourceElement.querySelectorAll(".from-server").forEach((note) => note.remove());
  // An earlier failure would look like this write's.
  if (ctx.request.method !== "GET") document.querySelector("#toasts .problem")?.remove();
  for (const field of ctx.sourceElement.querySelectorAll("input")) {
    sentValues.set(field, field.value);
  }
});

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const source = ctx.sourceElement;
  if (ctx.response.status < 400) {
    if (source instanceof HTMLFormElement && source.matches("[data-reset]")) {
      resetWhatWasSent(source);
    }
    for (const field of source.querySelectorAll("[data-secret]")) {
      if (field instanceof HTMLInputElement) field.value = "";
    }
    return;
  }
  // A proxy's error page is not JSON.
  const isFromBursar = ctx.response.headers.get("content-type")?.includes("json");
  const message = isFromBursar
    ? JSON.parse(ctx.text).message
    : `The server answered ${ctx.response.status}.`;
  const openDialog = dialog?.open ? dialog : null;
  showProblem(message, source.closest("form.stack") ?? openDialog);
});

// After a conflict the page is out of date, since someone else got there first.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.response?.status !== 409) return;
  const isEditForm = ctx.sourceElement.closest("form.stack, form:has([name=was])") !== null;
  const wouldLoseTyping = isEditForm || dialog?.open;
  if (!wouldLoseTyping) redraw();
});

document.addEventListener("htmx:error", ({ target }) => {
  const form = target instanceof Element ? target.closest("dialog form.stack") : null;
  // A toast would be behind an open dialog.
  const place = dialog?.open ? (form ?? dialog) : null;
  showProblem("The server cannot be reached. Try again.", place);
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (!dialog || ctx.target !== dialog || ctx.response.status >= 300) return;
  dialog.setAttribute("closedby", "any");
  dialog.showModal();
  dialog.querySelector(".marked")?.scrollIntoView({ block: "center" });
});

// Once something is typed in it, a stray click beside the dialog no longer closes it.
dialog?.addEventListener("input", () => dialog.setAttribute("closedby", "closerequest"));

document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("[data-close]")) dialog?.close();
});

const toasts = find("#toasts", HTMLElement);
let toastTimer = 0;

function clearToastLater() {
  clearTimeout(toastTimer);
  const delay = toasts.querySelector(".problem") ? 2 * TOAST_MS : TOAST_MS;
  toastTimer = setTimeout(() => {
    const isBeingRead = toasts.matches(":hover, :focus-within");
    if (isBeingRead) clearToastLater();
    else toasts.replaceChildren();
  }, delay);
}

const toastObserver = new MutationObserver(() => {
  if (toasts.firstChild) clearToastLater();
});
toastObserver.observe(toasts, { childList: true });

// Only the browser knows these.
for (const field of document.querySelectorAll("input")) {
  if (field.dataset.detect === "locale") {
    field.value = navigator.language.split("@")[0];
  } else if (field.dataset.detect === "time-zone") {
    field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
}
for (const list of document.querySelectorAll("[data-detect=time-zones]")) {
  for (const zone of Intl.supportedValuesOf("timeZone")) list.append(new Option(zone));
}
