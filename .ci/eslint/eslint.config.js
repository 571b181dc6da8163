// Run by .ci/lint.
"use strict";

const js = require("@eslint/js");
const hooks = require("eslint-plugin-react-hooks");
const globals = require("globals");
const typescript = require("typescript-eslint");

module.exports = typescript.config(
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["**/*.js"],
    // What Node 18 runs.
    languageOptions: { ecmaVersion: 2022, sourceType: "commonjs", globals: globals.node },
    rules: { strict: "error" },
  },
  { files: ["**/*.ts", "**/*.tsx"], extends: [typescript.configs.recommended] },
  {
    files: ["portal-service/web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked, hooks.configs["recommended-latest"]],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: process.cwd() } },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "Users' text stays text.",
        },
      ],
    },
  },
);
