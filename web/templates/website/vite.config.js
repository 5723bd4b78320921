import { cpSync, existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const local = (path) => fileURLToPath(new URL(path, import.meta.url));

// The template comes with its dependencies bundled. Vite takes that as its cache, or bundles anew if it is out of date.
const [prebundled, cache] = [local("node_modules/.vite-prebundled"), local("node_modules/.vite")];
if (existsSync(prebundled) && !existsSync(cache)) cpSync(prebundled, cache, { recursive: true });

const source = { find: "@", replacement: local("src") };
// The dev server starts much sooner with the icons in one file. A build needs them apart, to drop those not used.
const icons = { find: /^lucide-react$/, replacement: createRequire(import.meta.url).resolve("lucide-react") };

export default defineConfig(({ command }) => ({
  plugins: [react(), tailwindcss()],
  resolve: { alias: command === "serve" ? [source, icons] : [source] },
  server: { warmup: { clientFiles: ["./src/main.tsx"] } },
}));
