import js from "@eslint/js";
import globals from "globals";

const TEXT_STAYS_TEXT = "Users' text must stay text: build elements with draw/dom.js.";

export default [
  { ignores: [".venv/", "build/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        { selector: "AssignmentExpression[left.property.name=/^(inner|outer)HTML$/]", message: TEXT_STAYS_TEXT },
        { selector: "CallExpression[callee.property.name='insertAdjacentHTML']", message: TEXT_STAYS_TEXT },
      ],
    },
  },
  // The editor's state is pure, so it gets no browser globals.
  { files: ["annotate/**/*.js"], ignores: ["**/state/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["benchmarks/**/*.js", "tests/**/*.js"], languageOptions: { globals: globals.node } },
];
