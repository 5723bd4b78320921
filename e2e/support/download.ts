import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { root } from "./app.ts";

const firstScript = /^(app\.wasm|(shell|boot|agent-worker|sandbox-go|sandbox-node)\.js|sandbox\.wasm|frames\/sandbox)/;

/** What a visit downloads, in bytes of brotli at its highest quality. */
export async function downloadSizes() {
  const assets = JSON.parse(readFileSync(join(root, "dist", "assets.json"), "utf8"));
  const names = ["index.html", "sw.js", ...Object.keys(assets).filter((name) => firstScript.test(name))];
  const sizes: Record<string, number> = {};
  await Promise.all(
    names.map(async (name) => {
      const file = readFileSync(join(root, "dist", (assets[name] ?? name).split("?")[0]));
      sizes[name] = (await promisify(brotliCompress)(file)).length;
    }),
  );
  return {
    page: sizes["index.html"] + sizes["shell.js"],
    program: sizes["app.wasm"],
    firstScript: Object.values(sizes).reduce((sum, size) => sum + size),
  };
}
