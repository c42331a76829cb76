/** `npm run vendor` writes the parts of ml-matrix that the figures use as one module, with its licences. */

import { buildSync } from "esbuild";
import { readFileSync } from "node:fs";

const PACKAGES = ["ml-matrix", "ml-array-max", "ml-array-min", "ml-array-rescale", "is-any-array"];

const notices = PACKAGES.map((name) => {
  const read = (file) => readFileSync(`node_modules/${name}/${file}`, "utf8").replaceAll("\r", "");
  return `${name} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE").trim()}`;
});

buildSync({
  stdin: {
    contents: `export { EigenvalueDecomposition, Matrix, pseudoInverse, solve }
      from "./node_modules/ml-matrix/src/index.js";`,
    resolveDir: ".",
  },
  banner: { js: `/* Written by \`npm run vendor\`.\n\n${notices.join("\n\n\n")}\n*/` },
  bundle: true,
  minify: true,
  format: "esm",
  outfile: "lib/upright/figures/web/vendor/ml-matrix.js",
});
