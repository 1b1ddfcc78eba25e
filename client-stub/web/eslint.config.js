import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const markup = "Players' text must stay text: use textContent or append.";

export default [
  { ignores: ["src/binding/tallyho.ts"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "max-lines-per-function": ["error", 60],
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "@typescript-eslint/no-shadow": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: markup },
        { property: "outerHTML", message: markup },
        { property: "insertAdjacentHTML", message: markup },
      ],
    },
  },
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
];
