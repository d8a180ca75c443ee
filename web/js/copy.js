// @ts-check
// A button with `data-copy` copies the text of the element that has that id.

const RESULT_MS = 3000;

/**
 * @param {HTMLElement} source
 * @returns {Promise<boolean>} whether the text is on the clipboard
 */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.innerText);
    return true;
  } catch {
    // A page on plain HTTP has no `navigator.clipboard`, but may still copy what is selected.
    getSelection()?.selectAllChildren(source);
    return document.execCommand("copy");
  }
}

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof Element)) return;
  const button = target.closest("[data-copy]");
  const source = document.getElementById(button?.getAttribute("data-copy") ?? "");
  const label = button?.querySelector("span");
  if (!source || !label) return;
  const isCopied = await copy(source);
  label.textContent = isCopied ? "Copied" : "Selected: copy it by hand";
  setTimeout(() => label.replaceChildren("Copy"), RESULT_MS);
});
