import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  {
    // These run in Chromium 53, where a `catch` must name its error.
    files: ["**/tv.js", "**/tv_layout.js"],
    languageOptions: { ecmaVersion: 2015, sourceType: "script" },
    rules: { "no-unused-vars": ["error", { caughtErrorsIgnorePattern: "^unusable$" }] },
  },
];
