import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { curly: ["error", "multi-line", "consistent"] } },
  {
    files: ["web/js/*.js"],
    languageOptions: { globals: { ...globals.browser, htmx: "readonly" } },
  },
  { files: [".ci/*.js"], languageOptions: { globals: globals.node } },
];
