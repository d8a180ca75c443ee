// @ts-check
// Uploads a skill that is chosen or dropped on the page, and opens it.

import { find, onDrop, post, showProblem } from "./app.js";

const picker = find("#skill-file", HTMLInputElement);

/** @param {File[]} files */
async function add(files) {
  let opened = "";
  for (const file of files) {
    try {
      opened = (await post("/api/skills", file)).name;
    } catch (error) {
      return showProblem(`${file.name} was not added. ${error instanceof Error ? error.message : ""}`);
    }
  }
  if (opened) location.assign(files.length > 1 ? "/skills" : `/skills/${encodeURIComponent(opened)}`);
}

find("#choose-skill", HTMLElement).addEventListener("click", () => picker.click());
onDrop(picker, add);
