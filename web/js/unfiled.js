// @ts-check
// Review's payees with no category: Enter files one, and the focus goes on to the next.

/** A suggestion that has had the focus for less than this has not been read. */
const READING_MS = 500;

/** When the focus last moved by itself, or Enter last came too soon after that. */
let unreadSince = -Infinity;

/**
 * The payee that is being filed, those after it and then those before, and what was pressed.
 * @type {{ form: Element, others: Element[], control: string } | undefined}
 */
let filing;

/** @param {Element | null | undefined} control */
function offer(control) {
  if (!(control instanceof HTMLElement)) return;
  control.focus();
  if (control instanceof HTMLInputElement) control.select();
  unreadSince = performance.now();
}

document.addEventListener("input", () => (unreadSince = -Infinity));

document.addEventListener("keydown", (event) => {
  const { target, key, timeStamp } = event;
  if (!(target instanceof Element) || !target.closest(".unfiled")) return;
  const isPress = key === "Enter" || (key === " " && target.matches("button"));
  if (!isPress || timeStamp - unreadSince > READING_MS) return;
  event.preventDefault();
  unreadSince = timeStamp;
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement;
  if (!form.matches(".unfiled")) return;
  const all = [...document.querySelectorAll(".unfiled")];
  const index = all.indexOf(form);
  const others = [...all.slice(index + 1), ...all.slice(0, index).reverse()];
  // After a tap on the button, a field would bring up the phone's keyboard.
  const control = document.activeElement?.matches("input") ? "[name=category]" : "button";
  filing = { form, others, control };
});

document.addEventListener("htmx:after:swap", () => {
  if (!filing || document.getElementById(filing.form.id)) return;
  const { others, control } = filing;
  filing = undefined;
  // Any payee may have a new suggestion, also the one that the user has gone on to.
  unreadSince = performance.now();
  const hasMovedOn = document.activeElement?.closest(".unfiled, .question");
  if (hasMovedOn) return;
  const next = others.map(({ id }) => document.getElementById(id)).find(Boolean);
  offer((next ?? document.querySelector(".unfiled"))?.querySelector(control));
});

// Going to the address's fragment takes the focus away, so this waits until after that.
addEventListener("load", () => {
  const startsAtList = location.hash === "#unfiled" || !document.querySelector(".question");
  const isTouch = matchMedia("(pointer: coarse)").matches;
  if (startsAtList && !isTouch && document.activeElement === document.body) {
    offer(document.querySelector(".unfiled [name=category]"));
  }
});
