// @ts-check
// Keeps what is typed in each file of a skill until it is saved, and says which files wait.

import { Draft } from "./drafts.js";

/**
 * By path: the text, and what the file held when the typing began.
 * @type {Draft<Record<string, { text: string, original: string }>>}
 */
const draft = new Draft(location.pathname, {});
/** The text of the save that is on its way. */
let sentText = "";

/** A built-in skill, or a file that is not text, has no editor. */
function findEditor() {
  const box = document.querySelector("#source");
  const path = document.querySelector("#editor [name=path]")?.getAttribute("value");
  return box instanceof HTMLTextAreaElement && path ? { box, path } : null;
}

/**
 * @param {string} path
 * @param {string} text
 * @param {string} original
 */
function remember(path, text, original) {
  const files = { ...draft.value, [path]: { text, original } };
  if (text === original) delete files[path];
  draft.keep(files);
}

/**
 * @param {string} selector
 * @param {boolean} isShown
 */
function show(selector, isShown) {
  document.querySelector(selector)?.toggleAttribute("hidden", !isShown);
}

/** @param {string} path */
function linkTo(path) {
  const link = document.createElement("a");
  link.href = `?file=${encodeURIComponent(path)}`;
  link.textContent = path;
  return link;
}

function showDraft() {
  const paths = Object.keys(draft.value);
  const links = paths.map(linkTo);
  document.querySelector("#unsaved-files")?.replaceChildren("Not saved yet:", ...links);
  show("#unsaved-files", paths.length > 0);

  const editor = findEditor();
  if (!editor) return;
  const { box, path } = editor;
  const unsaved = paths.includes(path) ? draft.value[path] : null;
  const text = unsaved?.text ?? box.defaultValue;
  if (box.value !== text) box.value = text;
  show("#discard", unsaved !== null);
  show("#changed-meanwhile", unsaved !== null && unsaved.original !== box.defaultValue);
}

document.addEventListener("input", ({ target }) => {
  const editor = findEditor();
  if (target !== editor?.box) return;
  const { box, path } = editor;
  remember(path, box.value, draft.value[path]?.original ?? box.defaultValue);
});

document.addEventListener("click", ({ target }) => {
  const editor = findEditor();
  if (!editor || target !== document.querySelector("#discard")) return;
  const { box, path } = editor;
  remember(path, box.defaultValue, box.defaultValue);
  showDraft();
  document.querySelector("#verdict")?.replaceChildren();
  box.focus();
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.id === "editor") sentText = findEditor()?.box.value ?? "";
});

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const editor = findEditor();
  const isSaved = ctx.sourceElement.id === "editor" && ctx.response.status < 400;
  if (!editor || !isSaved) return;
  editor.box.defaultValue = sentText;
  // More may have been typed while the save was on its way.
  remember(editor.path, editor.box.value, sentText);
  draft.followRedirect(ctx);
});

/** Typing may have begun before this script had loaded. It never replaces a kept draft. */
function keepEarlyTyping() {
  const editor = findEditor();
  if (!editor || Object.hasOwn(draft.value, editor.path)) return;
  remember(editor.path, editor.box.value, editor.box.defaultValue);
}

// The check that follows each pause in typing ends in a swap too.
document.addEventListener("htmx:after:swap", showDraft);
keepEarlyTyping();
showDraft();
