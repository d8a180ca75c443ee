// @ts-check
// One gesture is one action, on every page, and the keyboard keeps its place afterwards.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

/** @type {{ click: MouseEvent, wasOnAction: boolean } | undefined} */
let previous;
let isTouch = false;

/** @param {MouseEvent} click */
function isRepeat(click) {
  if (click.detail > 1) return true;
  if (!isTouch || !previous) return false;
  // Not every phone counts taps, as a computer counts clicks.
  const { clientX, clientY, timeStamp } = previous.click;
  const isSoon = click.timeStamp - timeStamp < DOUBLE_TAP_MS;
  const isNear = Math.hypot(click.clientX - clientX, click.clientY - clientY) < DOUBLE_TAP_PIXELS;
  return isSoon && isNear;
}

/**
 * By the second click of a double click, something else may be under the pointer.
 * @param {MouseEvent} click
 */
function ignoreRepeatedClick(click) {
  const isFromPointer = click.detail > 0;
  if (!isFromPointer || !(click.target instanceof Element)) return;
  // A pager is meant to be clicked again and again.
  const isOnAction = click.target.closest("button:not(.pager *)") !== null;
  if (isRepeat(click) && (isOnAction || previous?.wasOnAction)) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else {
    previous = { click, wasOnAction: isOnAction };
  }
}

/** @param {KeyboardEvent} event */
function ignoreHeldEnter(event) {
  const isNewLine = event.target instanceof HTMLTextAreaElement;
  if (event.repeat && event.key === "Enter" && !isNewLine) event.preventDefault();
}

addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
addEventListener("click", ignoreRepeatedClick, { capture: true });
addEventListener("keydown", ignoreHeldEnter, { capture: true });

// A form or a lone button makes one write at a time. It is busy until the page shows the result.

/** @type {WeakMap<HtmxContext, Element>} */
const busyControls = new WeakMap();
/** @type {Promise<unknown>} */
let drawing = Promise.resolve();

/** @param {Promise<void>} redrawing */
export function stayBusyUntil(redrawing) {
  drawing = Promise.allSettled([drawing, redrawing]).then(() => {});
}

/**
 * The form or button that a write is made with. Reads, and checks while typing, have none.
 * @param {HtmxContext} ctx
 */
function controlOf({ request, sourceElement, sourceEvent }) {
  const isGesture = ["click", "submit"].includes(sourceEvent.type);
  if (!isGesture || request.method === "GET") return null;
  return sourceElement.closest("form") ?? sourceElement;
}

document.addEventListener("htmx:config:request", (event) => {
  if (controlOf(event.detail.ctx)?.hasAttribute("data-busy")) event.preventDefault();
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const control = controlOf(ctx);
  if (!control) return;
  control.toggleAttribute("data-busy", true);
  busyControls.set(ctx, control);
});

document.addEventListener("htmx:finally:request", async ({ detail: { ctx } }) => {
  const isLeavingPage = Boolean(ctx.hx?.redirect);
  if (isLeavingPage) return;
  await drawing;
  busyControls.get(ctx)?.removeAttribute("data-busy");
});

// Back can show a page just as it was left.
addEventListener("pageshow", () => {
  for (const control of document.querySelectorAll("[data-busy]")) {
    control.removeAttribute("data-busy");
  }
});

// When a swap removes what had the focus, the nearest ancestor with a `tabindex` takes it.

/** @type {WeakMap<HtmxContext, HTMLElement[]>} */
const focusFallbacks = new WeakMap();

document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  const fallbacks = [];
  let element = document.activeElement;
  while (element) {
    if (element instanceof HTMLElement) fallbacks.push(element);
    element = element.parentElement?.closest("[tabindex]") ?? null;
  }
  focusFallbacks.set(ctx, fallbacks);
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (document.activeElement !== document.body) return;
  const nearest = focusFallbacks.get(ctx)?.find((element) => element.isConnected);
  nearest?.focus({ preventScroll: true });
});
