// @ts-check
// The message box: sending, attaching files, and completing /skill names.

import { find, onDrop, showProblem, upload } from "./app.js";

const form = find("#composer", HTMLFormElement);
const box = find("#message", HTMLTextAreaElement);
const picker = find("#picker", HTMLInputElement);
const attached = find("#attached", HTMLElement);
const completions = find("#completions", HTMLElement);
const options = [...completions.querySelectorAll("li")];

export function isRunning() {
  return document.querySelector(".working") !== null;
}

function fitBoxToText() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

form.addEventListener("htmx:config:request", (event) => {
  if (event.target !== form) return;
  const ids = [...attached.querySelectorAll("span")].map((chip) => chip.dataset.id);
  const areAllUploaded = ids.every(Boolean);
  const hasContent = box.value.trim() !== "" || ids.length > 0;
  const isReady = !isRunning() && areAllUploaded && hasContent;
  if (isReady) event.detail.ctx.request.body.set("files", ids.join(" "));
  else event.preventDefault();
});

// The text stays in the box until the server has it.
form.addEventListener("htmx:after:request", ({ target, detail: { ctx } }) => {
  if (target !== form || ctx.response.status >= 400) return;
  box.value = "";
  attached.replaceChildren();
  fitBoxToText();
  find("#scroller", HTMLElement).scrollTop = 0;
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const text = target.closest("[data-say]")?.getAttribute("data-say");
  if (!text) return;
  box.value = box.value.trim() ? `${box.value}\n${text}` : text;
  form.requestSubmit();
});

/**
 * Uploads the file, and shows it as a chip that holds its id once it is stored.
 * @param {File} file
 */
async function addChip(file) {
  const chip = document.createElement("span");
  chip.className = "chip";
  const remove = document.createElement("button");
  remove.type = "button";
  remove.textContent = "×";
  remove.ariaLabel = `Remove ${file.name}`;
  remove.addEventListener("click", () => chip.remove());
  chip.append(`Uploading ${file.name}…`, remove);
  attached.append(chip);
  try {
    chip.dataset.id = await upload(file);
    chip.replaceChildren(file.name, remove);
  } catch (error) {
    chip.remove();
    showProblem(`${file.name} was not attached. ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Iterable<File>} files */
function attach(files) {
  for (const file of files) addChip(file);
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
  fitBoxToText();
  const typed = /^\/(\S*)$/.exec(box.value)?.[1].toLowerCase();
  for (const option of options) {
    const matches = typed !== undefined && option.dataset.name?.includes(typed);
    option.hidden = !matches;
  }
  highlight(options.find((option) => !option.hidden));
});
for (const option of options) option.addEventListener("click", () => complete(option));

box.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const shown = completions.hidden ? [] : options.filter((option) => !option.hidden);
  const selected = shown.findIndex((option) => option.ariaSelected === "true");
  const isCompleting = selected >= 0;
  if (isCompleting && event.key === "ArrowDown") {
    highlight(shown[selected + 1] ?? shown[0]);
  } else if (isCompleting && event.key === "ArrowUp") {
    highlight(shown[selected - 1] ?? shown.at(-1));
  } else if (isCompleting && ["Enter", "Tab"].includes(event.key)) {
    complete(shown[selected]);
  } else if (event.key === "Escape") {
    if (!isCompleting && isRunning()) find("#stop", HTMLElement).click();
    highlight(undefined);
  } else if (event.key === "Enter" && !event.shiftKey) {
    form.requestSubmit();
  } else {
    return;
  }
  event.preventDefault();
});

fitBoxToText();
