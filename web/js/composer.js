// @ts-check
// The message box: sending, keeping a draft, attaching files, and completing /skill names.

import { find, onDrop, onPick, showProblem, upload } from "./app.js";
import { Draft } from "./drafts.js";
import { fitForModels } from "./photos.js";

const form = find("#composer", HTMLFormElement);
const box = find("#message", HTMLTextAreaElement);
const picker = find("#picker", HTMLInputElement);
const camera = find("#camera", HTMLInputElement);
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

/**
 * @typedef {{ text: string, files: { id: string, name: string }[] }} Message
 * @typedef {Message & { id: string, unconfirmed?: Message }} MessageDraft `unconfirmed` was sent,
 * and no response has said whether the server has it.
 */

/**
 * @param {Message} message
 * @returns {MessageDraft}
 */
function newDraft(message) {
  return { ...message, id: newMessageId() };
}

// `/?ask=…` fills the box in. It has a draft of its own, so as not to replace the one of `/`.
const suggestedText = box.defaultValue;
const draftKey = location.pathname + suggestedText;
const draft = new Draft(draftKey, newDraft({ text: "", files: [] }));
/** For the buttons that send a message of their own. */
let buttonMessageId = newMessageId();

function chips() {
  return [...attached.querySelectorAll("span")];
}

/** @returns {Message} */
function messageInBox() {
  const files = [];
  for (const { dataset } of chips()) {
    if (dataset.id && dataset.name) files.push({ id: dataset.id, name: dataset.name });
  }
  return { text: box.value, files };
}

/** @param {Message} message */
function isBlank({ text, files }) {
  return text.trim() === "" && files.length === 0;
}

function keepDraft() {
  const message = messageInBox();
  // Whoever starts afresh may mean to say the same thing again.
  draft.keep(isBlank(message) ? newDraft(message) : { ...draft.value, ...message });
}

/** The server knows a repeat only if it is exact, so what was added since waits for its turn. */
function messageToSend() {
  const message = messageInBox();
  const { unconfirmed } = draft.value;
  if (!unconfirmed) return message;
  const attachedIds = message.files.map((file) => file.id);
  const hasItsText = message.text.startsWith(unconfirmed.text);
  const hasItsFiles = unconfirmed.files.every((file) => attachedIds.includes(file.id));
  return hasItsText && hasItsFiles ? unconfirmed : message;
}

form.addEventListener("htmx:config:request", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  keepDraft();
  const message = messageToSend();
  if (form.hasAttribute("data-busy")) {
    // A slow network leaves time to type another message, which `gestures.js` then holds back.
    const isSecondEnter = box.value === draft.value.unconfirmed?.text || isBlank(message);
    if (!isSecondEnter) showProblem("Your last message is still on its way. Send this after it.");
    return;
  }
  const isUploading = chips().some((chip) => !chip.dataset.id);
  if (isUploading) showProblem("A file is still uploading. Send the message when it is done.");
  if (isRunning() && !isBlank(message)) {
    showProblem("Send this when the answer is done, or stop it.");
  }
  if (isUploading || isRunning() || isBlank(message)) {
    event.preventDefault();
    return;
  }
  const { body } = event.detail.ctx.request;
  body.set("id", draft.value.id);
  body.set("text", message.text);
  body.set("files", message.files.map((file) => file.id).join(" "));
});

form.addEventListener("htmx:before:request", ({ target }) => {
  if (target === form) draft.keep({ ...draft.value, unconfirmed: messageToSend() });
});

/** A message stays in the box until the server has it, and by then more may have been added. */
function removeWhatWasSent() {
  const sent = draft.value.unconfirmed;
  // The box was emptied meanwhile.
  if (!sent) return;
  if (box.value.startsWith(sent.text)) box.setRangeText("", 0, sent.text.length);
  for (const chip of chips()) {
    if (sent.files.some((file) => file.id === chip.dataset.id)) chip.remove();
  }
  draft.keep(newDraft(messageInBox()));
  fitBoxToText();
}

/**
 * Becomes the new chat's page without loading it, which would drop the keys typed meanwhile.
 * @param {string} address
 */
function enterChat(address) {
  history.replaceState(history.state, "", address);
  // A redraw leaves the form alone, to keep what is in it.
  form.setAttribute("hx-post", address);
  find("#stop", HTMLElement).setAttribute("hx-post", `${address}/stop`);
  // Should the redraw fail, the next message still brings the turns.
  find("#turns", HTMLElement).dataset.thread = address.split("/").at(-1);
  document.dispatchEvent(new Event("redraw"));
}

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const { status } = ctx.response;
  const isFromBox = ctx.sourceElement === form;
  const isFromButton = ctx.sourceElement.matches("[data-say]");
  // A 5xx may come from a proxy, after the server took the message.
  const isRefused = status >= 400 && status < 500;
  if (isFromBox && isRefused) draft.keep({ ...draft.value, unconfirmed: undefined });
  if (status >= 400 || !(isFromBox || isFromButton)) return;
  if (isFromBox) removeWhatWasSent();
  else buttonMessageId = newMessageId();
  draft.followRedirect(ctx);
  if (ctx.hx?.redirect?.startsWith("/chat/")) {
    enterChat(ctx.hx.redirect);
    delete ctx.hx.redirect;
  }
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
find("#photograph", HTMLElement).addEventListener("click", () => camera.click());
onPick(camera, attach);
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
const typedAlready = box.value.replace(suggestedText, "");
const startingText = isBlank(draft.value) ? suggestedText : draft.value.text;
box.value = startingText + typedAlready;
box.selectionStart = box.value.length;
for (const file of draft.value.files) markStored(addChip(file.name), file);
keepDraft();
fitBoxToText();
