import js from "@eslint/js";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  // tsc knows the browser's and Node's globals, and reports any other name.
  { files: ["sim/**/*.js"], rules: { "no-undef": "off" } },
];
