// Run from the top of the repository, so that it reaches the page's script too.
import js from "@eslint/js";
import globals from "globals";

const rules = { eqeqeq: "error", "no-var": "error", "prefer-const": "error" };

export default [
  js.configs.recommended,
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser }, rules },
  { files: ["tests/web/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules },
];
