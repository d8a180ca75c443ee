// @ts-check
// The Import page: one form for each file, redrawn by the server whenever it changes.

import { find, showProblem } from "./app.js";

const UNREACHABLE = "The server cannot be reached. Try again.";
const list = find("#statements", HTMLElement);
const picker = find("#picker", HTMLInputElement);

// One request at a time, so that each preview sees the imports before it.
let queue = Promise.resolve();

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
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
    request.upload.onload = () => bar.removeAttribute("value");
    request.onerror = () => reject(new Error("The upload failed. The file may be too large, or the server out of reach."));
    request.onload = () =>
      request.status === 200 ? resolve(request.response.id) : reject(new Error(request.response?.message ?? UNREACHABLE));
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
  const opened = [...form.querySelectorAll("details[open]")].map((details) => details.className);
  const scrolled = [...form.querySelectorAll(".scroll, .offers")].map((box) => [box.scrollLeft, box.scrollTop]);
  const focused = form.contains(document.activeElement) ? document.activeElement : null;
  const namesakes = () => [...form.querySelectorAll(`[name="${focused?.getAttribute("name")}"]`)];
  const place = focused ? namesakes().indexOf(focused) : -1;
  form.innerHTML = html;
  for (const details of form.querySelectorAll("details")) details.open ||= opened.includes(details.className);
  form.querySelectorAll(".scroll, .offers").forEach((box, at) => box.scrollTo(scrolled[at]?.[0] ?? 0, scrolled[at]?.[1] ?? 0));
  const same = namesakes()[place];
  const next = same instanceof HTMLElement && same.checkVisibility() ? same : form.querySelector("footer button");
  if (focused && next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/**
 * Sends the form as it is when its turn comes, and draws the answer.
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} [extra]
 */
function send(form, extra = {}) {
  form.ariaBusy = "true";
  const fields = () => new URLSearchParams([...new FormData(form), ...Object.entries(extra)].map(([name, value]) => [name, String(value)]));
  queue = queue.then(async () => {
    if (!form.isConnected) return;
    try {
      const body = fields();
      const response = await fetch("/import", { method: "POST", body });
      if (!response.ok) return fail(form, (await response.json()).message);
      const html = await response.text();
      // A field changed meanwhile: drawing this would lose it.
      if (!extra.apply && !extra.undo && String(fields()) !== String(body)) return send(form, extra);
      redraw(form, html);
      form.ariaBusy = "false";
    } catch {
      fail(form, UNREACHABLE);
    }
  });
}

/** @param {File} file */
async function add(file) {
  const form = find("#uploading", HTMLTemplateElement).content.firstElementChild?.cloneNode(true);
  if (!(form instanceof HTMLFormElement)) return;
  form.querySelector("h2")?.append(file.name);
  list.append(form);
  try {
    const id = await upload(file, /** @type {HTMLProgressElement} */ (form.querySelector("progress")));
    send(form, { file: id });
  } catch (error) {
    fail(form, /** @type {Error} */ (error).message);
  }
}

find("#choose", HTMLElement).addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  [...(picker.files ?? [])].forEach(add);
  picker.value = "";
});
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    find("#drop", HTMLElement).classList.toggle("dropping", name === "dragover");
    if (name === "drop") [...event.dataTransfer.files].forEach(add);
  });
}

list.addEventListener("submit", (event) => event.preventDefault());
list.addEventListener("change", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form) send(form);
});
list.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button || !button.form) return;
  if (button.matches("[data-remove]")) return button.form.remove();
  if (button.form.ariaBusy === "true") return;
  send(button.form, { [button.name]: button.value });
  // The other files may now have fewer new rows, or a transfer to link.
  for (const other of list.querySelectorAll("form")) {
    if (other !== button.form && other.querySelector("[name=file]") && !other.querySelector("[name=undo]")) send(other);
  }
});
