// @ts-check
// The message box: sending, attaching files, and completing /skill names.

import { find, onDrop, showProblem, upload } from "./app.js";

const form = find("#composer", HTMLFormElement);
const box = find("#message", HTMLTextAreaElement);
const picker = find("#picker", HTMLInputElement);
const attached = find("#attached", HTMLElement);
const completions = find("#completions", HTMLElement);
const options = [...completions.querySelectorAll("li")];

const isRunning = () => document.querySelector(".working") !== null;

function fit() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

form.addEventListener("htmx:config:request", (event) => {
  if (event.target !== form) return;
  const ids = [...attached.querySelectorAll("span")].map((chip) => chip.dataset.id);
  const isReady = !isRunning() && ids.every(Boolean) && (box.value.trim() !== "" || ids.length > 0);
  if (isReady) event.detail.ctx.request.body.set("files", ids.join(" "));
  else event.preventDefault();
});

// The text stays in the box until the server has it.
form.addEventListener("htmx:after:request", ({ target, detail: { ctx } }) => {
  if (target !== form || ctx.response.status >= 400) return;
  box.value = "";
  attached.replaceChildren();
  fit();
  find("#scroller", HTMLElement).scrollTop = 0;
});

document.addEventListener("click", ({ target }) => {
  const text = target instanceof Element && target.closest("[data-say]")?.getAttribute("data-say");
  if (!text) return;
  box.value = box.value.trim() ? `${box.value}\n${text}` : text;
  form.requestSubmit();
});

/** @param {Iterable<File>} files */
function attach(files) {
  for (const file of files) {
    const chip = Object.assign(document.createElement("span"), { className: "chip" });
    const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "×" });
    remove.ariaLabel = `Remove ${file.name}`;
    remove.addEventListener("click", () => chip.remove());
    chip.append(`Uploading ${file.name}…`, remove);
    attached.append(chip);
    upload(file).then(
      (id) => {
        chip.dataset.id = id;
        chip.replaceChildren(file.name, remove);
      },
      (error) => {
        chip.remove();
        showProblem(`${file.name} was not attached. ${error.message}`);
      },
    );
  }
  box.focus();
}

find("#attach", HTMLElement).addEventListener("click", () => picker.click());
onDrop(picker, attach);
box.addEventListener("paste", ({ clipboardData }) => {
  // Text copied from a spreadsheet comes with a picture of itself.
  if (clipboardData && !clipboardData.types.includes("text/plain")) attach(clipboardData.files);
});

/** @param {HTMLElement | undefined} option */
function highlight(option) {
  for (const each of options) each.ariaSelected = String(each === option);
  completions.hidden = !option;
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} option */
function complete(option) {
  box.value = `/${option.dataset.name} `;
  highlight(undefined);
  box.focus();
}

box.addEventListener("input", () => {
  fit();
  const typed = /^\/(\S*)$/.exec(box.value)?.[1].toLowerCase();
  for (const option of options) option.hidden = typed === undefined || !option.dataset.name?.includes(typed);
  highlight(options.find((option) => !option.hidden));
});
for (const option of options) option.addEventListener("click", () => complete(option));

box.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const shown = completions.hidden ? [] : options.filter((option) => !option.hidden);
  const at = shown.findIndex((option) => option.ariaSelected === "true");
  if (at >= 0 && ["ArrowDown", "ArrowUp"].includes(event.key)) {
    highlight(shown.at((at + (event.key === "ArrowDown" ? 1 : -1)) % shown.length));
  } else if (at >= 0 && ["Enter", "Tab"].includes(event.key)) {
    complete(shown[at]);
  } else if (event.key === "Escape") {
    if (at < 0 && isRunning()) find("#stop", HTMLElement).click();
    highlight(undefined);
  } else if (event.key === "Enter" && !event.shiftKey) {
    form.requestSubmit();
  } else {
    return;
  }
  event.preventDefault();
});

fit();
