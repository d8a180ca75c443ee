// @ts-check
// Follows the thread while a run lasts. The server draws everything.

import { find } from "./app.js";
import { isRunning } from "./composer.js";

const RECONNECT_MS = 3000;

/** @type {EventSource | undefined} */
let stream;

/**
 * Merges each element into the one on the page that has its id, or adds it as a new turn.
 * @param {string} html
 */
function merge(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const element of [...template.content.children]) {
    const target = document.getElementById(element.id);
    if (target) {
      htmx.swap({
        text: element.outerHTML,
        target,
        swap: "outerMorph",
        sourceElement: document.body,
      });
    } else {
      document.querySelector(".opening")?.remove();
      find("#turns", HTMLElement).append(element);
      htmx.process(element);
    }
  }
}

/** A screen reader hears the outcome once, not each word as it streams. */
function announce() {
  const outcomes = document.querySelectorAll(
    ".turn:last-child > :is(.answer, .notice, .card.pending)",
  );
  const outcome = [...outcomes].at(-1);
  find("#announcer", HTMLElement).textContent = outcome?.ariaLabel ?? outcome?.textContent ?? "";
}

function follow() {
  const { thread } = find("#turns", HTMLElement).dataset;
  if (!thread) return;
  const from = document.querySelector(".turn:last-child")?.getAttribute("data-index") ?? 0;
  // The stream ends by drawing the list of chats, which must stay as long and as filtered.
  const listed = new URLSearchParams({
    q: find("#find-chats", HTMLInputElement).value,
    pages: find("#threads", HTMLElement).dataset.pages ?? "1",
  });
  stream?.close();
  const source = new EventSource(`/chat/${thread}/live?from=${from}&${listed}`);
  stream = source;
  source.addEventListener("turn", ({ data }) => merge(data));
  source.addEventListener("draft", ({ data }) => {
    const draft = document.getElementById("draft");
    if (draft) draft.innerHTML = data;
  });
  source.addEventListener("end", ({ data }) => {
    source.close();
    merge(data);
    setTimeout(announce, 50);
  });
  // The browser reconnects by itself unless the server answered with an error.
  source.addEventListener("error", () => {
    const hasGivenUp = source.readyState === EventSource.CLOSED;
    if (hasGivenUp && isRunning()) setTimeout(follow, RECONNECT_MS);
  });
}

/** The page is redrawn from its address, which must not bring an earlier search back. */
function keepSearchInAddress() {
  const { value } = find("#find-chats", HTMLInputElement);
  const address = new URL(location.href);
  address.searchParams.delete("pages");
  if (value) address.searchParams.set("q", value);
  else address.searchParams.delete("q");
  history.replaceState(history.state, "", address);
}

document.addEventListener("follow", follow);
document.addEventListener("decided", follow);
// Another tab may have carried the chat on.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) follow();
});
document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  const isPageRedrawn = ctx.select === "#app";
  const isListChanged = ctx.sourceElement.matches("#find-chats, #older-chats");
  if (ctx.sourceElement.matches("#find-chats")) keepSearchInAddress();
  if ((isPageRedrawn || isListChanged) && isRunning()) follow();
});
if (isRunning()) follow();
else document.querySelector("[data-opens-at-start] .turn")?.scrollIntoView();
