import js from "@eslint/js";
import globals from "globals";

// A plugin has the web's globals, such as `fetch` and `URL`, and none of Node's.
export default [js.configs.recommended, { languageOptions: { globals: globals.worker } }];
