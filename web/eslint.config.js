import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(globalIgnores(["dist", "test-results", "app/api/schema.d.ts"]), {
  files: ["**/*.{ts,tsx}"],
  extends: [
    js.configs.recommended,
    ts.configs.strictTypeChecked,
    ts.configs.stylisticTypeChecked,
    reactHooks.configs.flat.recommended,
  ],
  languageOptions: { parserOptions: { projectService: true } },
}, {
  // Playwright reads a fixture's needs from its first parameter, which must be a pattern even if it is empty.
  files: ["tests/support/fixtures.ts"],
  rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
});
