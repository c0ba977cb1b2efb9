import js from "@eslint/js";
import globals from "globals";

const MARKUP_FROM_TEXT = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...MARKUP_FROM_TEXT.map((property) => ({ property }))],
    },
  },
  {
    files: ["client/page/service-worker.js"],
    languageOptions: { sourceType: "script", globals: globals.serviceworker },
  },
];
