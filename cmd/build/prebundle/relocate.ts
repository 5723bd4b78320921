// Vite keeps its bundles under a hash of its settings. Loaded before Vite, this makes the hash that of the same project
// in the built-in sandbox. If the two ever differ, Vite bundles again and e2e/templates.spec.ts fails.
import crypto from "node:crypto";

/** The settings hold the project's path, and the text of a function in which the sandbox's loader renames an import. */
const relocated = (settings: string): string =>
  settings.replaceAll(process.cwd(), String(process.env.FINAL_ROOT)).replace("DEFAULT_ASSETS_RE", "__imports.$&");

const { hash } = crypto;
Object.assign(crypto, {
  hash: (algorithm: string, data: crypto.BinaryLike, encoding?: crypto.BinaryToTextEncoding): string =>
    hash(algorithm, typeof data === "string" ? relocated(data) : data, encoding),
});
