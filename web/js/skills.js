// @ts-check
// Uploads a skill that is chosen or dropped on the page, and opens it.

import { find, onDrop, post, showProblem } from "./app.js";

const picker = find("#skill-file", HTMLInputElement);

/** @param {File[]} files */
async function add(files) {
  const names = [];
  for (const file of files) {
    try {
      const skill = await post("/api/skills", file);
      names.push(skill.name);
    } catch (error) {
      showProblem(`${file.name} was not added. ${/** @type {Error} */ (error).message}`);
      return;
    }
  }
  if (names.length === 1) location.assign(`/skills/${encodeURIComponent(names[0])}`);
  else if (names.length > 1) location.assign("/skills");
}

find("#choose-skill", HTMLElement).addEventListener("click", () => picker.click());
onDrop(picker, add);
