// Run by .ci/lint.
"use strict";

const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    // What Node 18 runs.
    languageOptions: { ecmaVersion: 2022, sourceType: "commonjs", globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", strict: "error" },
  },
];
