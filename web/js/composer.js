// @ts-check
// The message box: sending, keeping a draft, attaching files, and completing /skill names.

import { find, onDrop, showProblem, upload } from "./app.js";
import { Draft } from "./drafts.js";
import { fitForModels } from "./photos.js";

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

/** A message is sent with the same id until the server is known to have it, so never twice. */
function newMessageId() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** @type {Draft<{ id: string, text: string, files: { id: string, name: string }[] }>} */
const draft = new Draft(draftAddress(), { id: newMessageId(), text: box.defaultValue, files: [] });
/** The draft as it was when it was last sent. */
let sent = draft.value;
/** For the buttons that send a message of their own. */
let buttonMessageId = newMessageId();

/** A link that fills the box in must not replace what was typed in a new chat, nor lose to it. */
function draftAddress() {
  return location.pathname + box.defaultValue;
}

function chips() {
  return [...attached.querySelectorAll("span")];
}

function keepDraft() {
  const files = [];
  for (const { dataset } of chips()) {
    if (dataset.id && dataset.name) files.push({ id: dataset.id, name: dataset.name });
  }
  // Whoever starts afresh may mean to say the same thing again.
  const isBlank = box.value === "" && files.length === 0;
  draft.keep({ id: isBlank ? newMessageId() : draft.value.id, text: box.value, files });
}

form.addEventListener("htmx:config:request", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  keepDraft();
  const { id, text, files } = draft.value;
  const isUploading = files.length < chips().length;
  const hasContent = text.trim() !== "" || files.length > 0;
  if (isUploading) showProblem("A file is still uploading. Send the message when it is done.");
  if (isUploading || isRunning() || !hasContent) {
    event.preventDefault();
    return;
  }
  const { body } = event.detail.ctx.request;
  body.set("id", id);
  body.set("files", files.map((file) => file.id).join(" "));
});

form.addEventListener("htmx:before:request", ({ target }) => {
  if (target === form) sent = draft.value;
});

/** A message stays in the box until the server has it, and by then more may have been added. */
function removeWhatWasSent() {
  if (box.value.startsWith(sent.text)) box.setRangeText("", 0, sent.text.length);
  for (const chip of chips()) {
    if (sent.files.some((file) => file.id === chip.dataset.id)) chip.remove();
  }
  draft.keep({ ...draft.value, id: newMessageId() });
  keepDraft();
  fitBoxToText();
}

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const isFromBox = ctx.sourceElement === form;
  const isFromButton = ctx.sourceElement.matches("[data-say]");
  if (ctx.response.status >= 400 || !(isFromBox || isFromButton)) return;
  if (isFromBox) removeWhatWasSent();
  else buttonMessageId = newMessageId();
  draft.followRedirect(ctx);
  find("#scroller", HTMLElement).scrollTop = 0;
});

// These buttons leave the box alone.
document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const button = event.target.closest("[data-say]");
  const address = form.getAttribute("hx-post");
  if (!button || !address) return;
  const values = { text: button.getAttribute("data-say"), id: buttonMessageId };
  htmx.ajax("POST", address, { source: button, event, values, swap: "none" });
});

/**
 * A chip stands for an attached file.
 * @param {string} name
 */
function addChip(name) {
  const chip = document.createElement("span");
  chip.className = "chip";
  const remove = document.createElement("button");
  remove.type = "button";
  remove.textContent = "×";
  remove.ariaLabel = `Remove ${name}`;
  remove.addEventListener("click", () => {
    chip.remove();
    keepDraft();
  });
  chip.append(`Uploading ${name}…`, remove);
  attached.append(chip);
  return chip;
}

/**
 * @param {HTMLElement} chip
 * @param {{ id: string, name: string }} file
 */
function markStored(chip, { id, name }) {
  chip.dataset.id = id;
  chip.dataset.name = name;
  chip.firstChild?.replaceWith(name);
}

/** @param {File} chosen */
async function addFile(chosen) {
  const chip = addChip(chosen.name);
  try {
    const file = await fitForModels(chosen);
    markStored(chip, { id: await upload(file), name: file.name });
    keepDraft();
  } catch (error) {
    chip.remove();
    showProblem(`${chosen.name} was not attached. ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Iterable<File>} files */
function attach(files) {
  for (const file of files) addFile(file);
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
  keepDraft();
  highlight(undefined);
  box.focus();
}

box.addEventListener("input", () => {
  keepDraft();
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

// A quick typist may have begun before this script had loaded.
const typedAlready = box.value === box.defaultValue ? "" : box.value.replace(box.defaultValue, "");
box.value = draft.value.text + typedAlready;
for (const file of draft.value.files) markStored(addChip(file.name), file);
keepDraft();
fitBoxToText();
