import js from "@eslint/js";
import accessibility from "eslint-plugin-jsx-a11y";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({
  files: ["**/*.{ts,tsx}"],
  ignores: ["vite.config.ts"],
  extends: [
    js.configs.recommended,
    typescript.configs.strictTypeChecked,
    hooks.configs["recommended-latest"],
    accessibility.flatConfigs.recommended,
  ],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/explicit-module-boundary-types": "error",
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    // What scrolls must be in reach of the keyboard.
    "jsx-a11y/no-noninteractive-tabindex": ["error", { roles: ["region"] }],
    "no-restricted-syntax": [
      "error",
      {
        selector: "[name='dangerouslySetInnerHTML'], [property.name='innerHTML']",
        message: "Users' text stays text.",
      },
    ],
  },
});
