// The Website template in the app, beside Vite on this machine. docs/performance.md has the method.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserContext, Locator, Page } from "@playwright/test";
import { expect, root, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { megabytes, rendererMemory } from "./memory.ts";
import { median, note, report } from "./report.ts";

const ROUNDS = 7;
/** By then V8 has collected its garbage, and memory falls no further. */
const IDLE_MS = 30_000;

/** Makes one edit, and returns how long it took to show. */
type Edit = (from: string, to: string, shown: () => Promise<number>) => Promise<number>;

async function timeEdits(heading: Locator, edit: Edit) {
  const times = [];
  for (let round = 0, title = "Your website"; round < ROUNDS; round++) {
    const before = title;
    title = `Title ${round}`;
    const watch = await heading.evaluateHandle(
      (_, title) => ({
        shown: new Promise<number>((resolve) => {
          const check = () => document.body.textContent.includes(title) && resolve(Date.now());
          new MutationObserver(check).observe(document.body, { subtree: true, childList: true, characterData: true });
        }),
      }),
      title,
    );
    times.push(await edit(before, title, () => watch.evaluate(({ shown }) => shown)));
  }
  expect(Math.min(...times)).toBeGreaterThan(0);
  return median(times);
}

/** Vite does not watch files below test-results. */
async function inTemporaryFolder<Result>(use: (dir: string) => Promise<Result>) {
  const dir = mkdtempSync(join(tmpdir(), "website-"));
  try {
    return await use(dir);
  } finally {
    rmSync(dir, { recursive: true, maxRetries: 3 });
  }
}

/** Starts Vite on this machine, and opens its page in a plain tab. `render` is the time until that has drawn. */
async function withVite<Result>(
  context: BrowserContext,
  dir: string,
  use: (running: { page: Page; pid: number; render: number }) => Promise<Result>,
) {
  const page = await context.newPage();
  const began = performance.now();
  const vite = spawn("node_modules/.bin/vite", { cwd: dir, env: { PATH: process.env.PATH, NO_COLOR: "1" } });
  const exited = once(vite, "exit");
  try {
    let output = "";
    while (!/http:\S+/.test(output)) output += await once(vite.stdout, "data");
    await page.goto(/http:\S+/.exec(output)[0]);
    await page.getByRole("heading", { name: "Your website" }).waitFor();
    return await use({ page, pid: vite.pid, render: performance.now() - began });
  } finally {
    await page.close();
    vite.kill();
    await exited;
  }
}

/** The template's sources, with Vite's native esbuild, Rollup and Lightning CSS. */
function measureNative(context: BrowserContext, dir: string) {
  cpSync(join(root, "web/templates/website"), dir, { recursive: true });
  const { overrides: _wasm, ...project } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  writeFileSync(join(dir, "package.json"), JSON.stringify(project));
  rmSync(join(dir, "package-lock.json"));
  execFileSync("npm", ["install", "--silent"], { cwd: dir });
  return withVite(context, dir, async ({ page, pid, render }) => {
    const source = join(dir, "src/App.tsx");
    const edit = await timeEdits(page.getByRole("heading"), async (from, to, shown) => {
      await page.waitForTimeout(1000); // about as long as a turn in the app takes
      writeFileSync(source, readFileSync(source, "utf8").replace(from, to));
      const written = Date.now();
      return (await shown()) - written;
    });
    await page.waitForTimeout(IDLE_MS);
    const children = spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).stdout?.match(/\d+/g) ?? [];
    return { render, edit, memory: megabytes([pid, ...children.map(Number)]) };
  });
}

/** The template as it is shipped, on this machine's Node. The first start bundles for this folder, and is not counted. */
async function timeShipped(context: BrowserContext, dir: string) {
  const assets = JSON.parse(readFileSync(join(root, "dist/assets.json"), "utf8"));
  const began = performance.now();
  execFileSync("tar", ["-xzf", join(root, "dist", assets["template-website.tgz"])], { cwd: dir });
  const unpacking = performance.now() - began;
  const start = () => withVite(context, dir, async ({ render }) => render);
  await start();
  return unpacking + (await start());
}

test("website", async ({ app, context, endpoint }) => {
  const native = await inTemporaryFolder((dir) => measureNative(context, dir));
  const shipped = await inTemporaryFolder((dir) => timeShipped(context, dir));
  await app.start(endpoint);
  await app.waitForOffline();
  await app.page.waitForTimeout(IDLE_MS);
  const empty = await rendererMemory(context);
  const heading = app.preview.getByRole("heading");
  const began = performance.now();
  await app.page.getByRole("button", { name: "Website template" }).click();
  await heading.waitFor({ timeout: 300_000 });
  report("Website template to first render (twice native)", performance.now() - began, 2 * native.render, "ms");
  note("  Floor: the same archive with native tar and Node", shipped, "ms");

  const edit = await timeEdits(heading, async (old_text, new_text, shown) => {
    const turn = endpoint.requests.length;
    endpoint.reply(call("edit_file", { path: "src/App.tsx", old_text, new_text }));
    endpoint.always("Done.");
    // Nothing may be expected of the page meanwhile: Playwright would read all of it on the thread that is being timed.
    await app.composer.fill(`Call it ${new_text}`);
    await app.composer.press("Enter");
    const visible = await shown();
    await expect.poll(() => endpoint.requests.length).toBeGreaterThan(turn + 1);
    await app.waitForRun("unverified");
    return visible - performance.timeOrigin - endpoint.requests[turn].ended;
  });
  report("An edit until it is visible", edit, 150, "ms");
  note("  Floor: native Vite, from the write of the file", native.edit, "ms");
  if (process.platform === "linux") {
    const busy = await rendererMemory(context);
    await app.page.waitForTimeout(IDLE_MS);
    report("Memory, idle with the Website template running", await rendererMemory(context), 600, "MB");
    note("  Straight after the edits", busy, "MB");
    note("  Floor: native Vite alone, without a browser", native.memory, "MB");
    note("  Floor: the app with an empty workspace", empty, "MB");
  }
});
