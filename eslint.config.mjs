import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: [".venv/", ".tools/", "demo/", "**/dist/", "**/target/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["client-vscode/src/**/*.ts"] })),
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["launcher-npm/**/*.js", "**/*.cjs"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["server/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
