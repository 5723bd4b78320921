// The built-in sandbox beside this machine's own tools. docs/performance.md has the method.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { mergeTests } from "@playwright/test";
import { onDisk, root } from "../support/app.ts";
import { publishedProject } from "../support/project.ts";
import { type Registry, registry } from "../support/registry.ts";
import { test as base, expect } from "../support/sandbox.ts";
import { median, report, sample } from "./report.ts";

const test = mergeTests(base, onDisk).extend<{ registry: Registry }>({ registry });

/** Between two tool calls the model thinks, and spare Workers warm up. */
const pauseMs = 300;

/** Times the two in turn, so that a slow spell of the machine falls on both. Returns the medians. */
async function compare(rounds: number, ours: () => Promise<number[]>, theirs: () => number) {
  const baselines = [];
  const time = await sample(rounds, async () => {
    await setTimeout(pauseMs);
    baselines.push(theirs());
    return (await ours())[0];
  });
  return { time, baseline: median(baselines) };
}

function native(program: string, args: string[], cwd?: string) {
  const began = performance.now();
  execFileSync(program, args, { cwd });
  return performance.now() - began;
}

test("sandbox", async ({ sandbox }) => {
  report("Sandbox ready, warm", await sample(7, () => sandbox.restart()), 300, "ms");
  report("echo", median(await sandbox.time("echo hi", 21, pauseMs)), 10, "ms");
  const node = await sample(21, () => native("node", ["-e", "0"]));
  report("node -e 0 (twice native)", median(await sandbox.time("node -e 0", 21, pauseMs)), 2 * node, "ms");
  report("node -e 0, back to back (twice native)", median(await sandbox.time("node -e 0", 21)), 2 * node, "ms");
});

/** A folder's files, for `Sandbox.write`. */
function filesOf(dir: string) {
  const names = readdirSync(dir, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(dir, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(dir, name))]));
}

test("the Website template's tools", async ({ sandbox, registry }, info) => {
  const dir = info.outputPath("project");
  cpSync(join(root, "web/templates/website"), dir, { recursive: true });
  await sandbox.restart(registry.url);
  await sandbox.write(filesOf(dir));
  expect((await sandbox.run("npm ci && npm run check")).code).toBe(0);

  const install = () => native("npm", ["ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--silent"], dir);
  install();
  const installed = await compare(3, () => sandbox.time("npm ci", 1), install);
  report("npm ci of the Website template, cached (native)", installed.time, installed.baseline, "ms");
  const tsc = "node_modules/.bin/tsc";
  const check = () => native(tsc, ["--noEmit"], dir);
  const checked = await compare(3, () => sandbox.time(`${tsc} --noEmit`, 1), check);
  report("tsc --noEmit (1.5 times native)", checked.time, 1.5 * checked.baseline, "ms");
});

test("a test suite", async ({ sandbox }) => {
  const tape = ["node_modules/tape/bin/tape", "test/*.js"];
  await sandbox.write(filesOf(publishedProject()));
  const line = `node ${tape[0]} '${tape[1]}'`;
  expect((await sandbox.run(line)).code).toBe(0);
  const suite = () => native("node", tape, publishedProject());
  const { time, baseline } = await compare(15, () => sandbox.time(line, 1, pauseMs), suite);
  report("shell-quote's tests (1.5 times native)", time, 1.5 * baseline, "ms");
});
