// The rules for the project's JavaScript. Patterns start at the project's root, where tests/lint runs eslint.
import js from "@eslint/js";

const globals = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));

// Each of these would read a name from the repository as markup.
const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    // A few globals by name, so that fetch(), or a slip such as `name` or `event`, is an error.
    files: ["src/render/html/*.js"],
    languageOptions: {
      ecmaVersion: 2023,
      globals: globals("document devicePixelRatio getComputedStyle matchMedia ResizeObserver " +
        "requestAnimationFrame cancelAnimationFrame"),
    },
    rules: {
      "eqeqeq": "error",
      "max-len": ["error", 120],
      "no-eval": "error",
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["tests/**/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals("console process") },
  },
];
