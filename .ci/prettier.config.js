// `npm run --prefix .ci format` formats the CSS, scripts and templates.
//
// In a template, the formatter trims or adds whitespace just inside `{% if %}` and `{% for %}`.
// Put a space that matters outside the tag, and write `{{- value -}}` where none may appear.

import * as jinja from "prettier-plugin-jinja-template";

export default {
  printWidth: 100,
  plugins: [jinja],
  overrides: [{ files: "../web/templates/**/*.html", options: { parser: "jinja-template" } }],
};
