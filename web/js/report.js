// @ts-check
// The Reports page. One form sends every choice, so one made while another loads keeps both.

const FORM = "#report-choices";

/** @type {HtmxContext | undefined} */
let latestRequest;

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.closest(FORM)) target.form?.requestSubmit();
});

document.addEventListener("click", (event) => {
  const { target, altKey, ctrlKey, metaKey, shiftKey } = event;
  const opensElsewhere = altKey || ctrlKey || metaKey || shiftKey;
  if (opensElsewhere || !(target instanceof HTMLAnchorElement)) return;
  const by = document.querySelector(`${FORM} [name=by]`);
  if (!target.closest("#report .tabs") || !(by instanceof HTMLInputElement)) return;
  event.preventDefault();
  by.value = new URL(target.href).searchParams.get("by") ?? "";
  by.form?.requestSubmit();
});

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.matches(FORM)) latestRequest = ctx;
});

// An earlier answer would put the earlier choices back in the form.
document.addEventListener("htmx:before:swap", (event) => {
  const { ctx } = event.detail;
  if (ctx.sourceElement.matches(FORM) && ctx !== latestRequest) event.preventDefault();
});
