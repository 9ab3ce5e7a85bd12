// For the replay page and the app. `.ci/run` installs ESLint and these two packages under target/.
import { createRequire } from "node:module";

const installed = createRequire(new URL("target/ci-eslint/", import.meta.url));
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  installed("@eslint/js").configs.recommended,
  {
    languageOptions: { globals: installed("globals").browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Students' text must stay text." })),
      ],
    },
  },
];
