// The Website template in the app, beside Vite on this machine. docs/performance.md has the method.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserContext, Locator, Page } from "@playwright/test";
import { expect, root, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { median, report } from "./report.ts";

const ROUNDS = 7;

/** The proportional set size of those processes that are still there, which only Linux tells. */
function megabytes(pids: number[]) {
  const rollups = pids.map((pid) => spawnSync("cat", [`/proc/${pid}/smaps_rollup`], { encoding: "utf8" }).stdout);
  return rollups.reduce((sum, rollup) => sum + Number(/^Pss: +(\d+)/m.exec(rollup)?.[1] ?? 0), 0) / 1000;
}

async function renderers(context: BrowserContext) {
  const devtools = await context.browser().newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
}

/** Renames the page again and again. `edit` returns the moment from which it counts. */
async function timeEdits(heading: Locator, edit: (from: string, to: string) => Promise<number>) {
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
    const began = await edit(before, title);
    times.push((await watch.evaluate(({ shown }) => shown)) - began);
  }
  expect(Math.min(...times)).toBeGreaterThan(0);
  return median(times);
}

/** The same project with Vite's native esbuild, Rollup and Lightning CSS, in a plain tab. */
async function measureNative(page: Page) {
  // Vite does not watch files below test-results.
  const dir = mkdtempSync(join(tmpdir(), "website-"));
  cpSync(join(root, "web/templates/website"), dir, { recursive: true });
  const { overrides: _wasm, ...project } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  writeFileSync(join(dir, "package.json"), JSON.stringify(project));
  rmSync(join(dir, "package-lock.json"));
  execFileSync("npm", ["install", "--silent"], { cwd: dir });
  const began = performance.now();
  const vite = spawn("node_modules/.bin/vite", { cwd: dir, env: { PATH: process.env.PATH, NO_COLOR: "1" } });
  try {
    let output = "";
    while (!/http:\S+/.test(output)) output += await once(vite.stdout, "data");
    await page.goto(/http:\S+/.exec(output)[0]);
    await page.getByRole("heading", { name: "Your website" }).waitFor();
    const render = performance.now() - began;
    const source = join(dir, "src/App.tsx");
    const edit = await timeEdits(page.getByRole("heading"), async (from, to) => {
      await page.waitForTimeout(1000); // about as long as a turn in the app takes
      writeFileSync(source, readFileSync(source, "utf8").replace(from, to));
      return Date.now();
    });
    const children = spawnSync("pgrep", ["-P", String(vite.pid)], { encoding: "utf8" }).stdout.match(/\d+/g) ?? [];
    return {
      render,
      edit,
      memory: megabytes([vite.pid, ...children.map(Number)]),
    };
  } finally {
    await page.close();
    vite.kill();
    rmSync(dir, { recursive: true, maxRetries: 3 });
  }
}

test("website", async ({ app, context, endpoint }) => {
  const native = await measureNative(await context.newPage());
  await app.start(endpoint);
  await app.waitForOffline();
  const empty = megabytes(await renderers(context));
  const heading = app.preview.getByRole("heading");
  const began = performance.now();
  await app.page.getByRole("button", { name: "Website template" }).click();
  await heading.waitFor({ timeout: 300_000 });
  report("Website template to first render (twice native)", performance.now() - began, 2 * native.render, "ms");

  const edit = await timeEdits(heading, async (old_text, new_text) => {
    const turn = endpoint.requests.length;
    endpoint.reply(call("edit_file", { path: "src/App.tsx", old_text, new_text }));
    endpoint.always("Done.");
    await app.send(`Call it ${new_text}`);
    await app.waitForRun("unverified");
    return performance.timeOrigin + endpoint.requests[turn].ended;
  });
  report("An edit until it is visible", edit, 150, "ms");
  report("  Floor: native Vite, from the write of the file", native.edit, 150, "ms");
  if (process.platform === "linux") {
    report("Memory with the Website template running", megabytes(await renderers(context)), 600, "MB");
    report("  Floor: native Vite alone, without a browser", native.memory, 600, "MB");
    report("  Floor: the app with an empty workspace", empty, 600, "MB");
  }
});
