import js from "@eslint/js";
import globals from "globals";

const markup = "Players' text must stay text: use textContent or append.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "max-lines-per-function": ["error", 60],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: markup },
        { property: "outerHTML", message: markup },
        { property: "insertAdjacentHTML", message: markup },
      ],
    },
  },
  { files: ["*.js", "tests/*.js"], languageOptions: { globals: globals.node } },
];
