// Runs a folder of shell scripts in the sandbox and on this machine, and compares what they print and exit with.
// docs/development.md#the-corpora describes the files.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "./app.ts";
import { expect, test } from "./sandbox.ts";

const timeoutMs = 30_000;

export function runReal(script: string) {
  const home = mkdtempSync(join(tmpdir(), "corpus-"));
  const cwd = join(home, "work");
  mkdirSync(cwd);
  // The outer shell turns a death by signal into an exit code.
  const { stdout, status } = spawnSync("bash", ["-c", 'umask 022; bash -c "$0"; exit $?', script], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", TZ: "UTC" },
    stdio: ["ignore", "pipe", "ignore"],
    encoding: "utf8",
    timeout: timeoutMs,
  });
  rmSync(home, { recursive: true });
  return { stdout, code: status };
}

const comparable = (script: string) =>
  [...script.matchAll(/^# needs: (.*)/gm)].every(([, names]) => runReal(`hash ${names}`).code === 0);

/** Declares a test for each file. `needs` is a command that succeeds where the machine has what to compare with. */
export function compareCorpus(folder: string, real: string, needs: string) {
  for (const file of readdirSync(join(root, folder))) {
    test(`${file} gives what ${real} gives`, async ({ sandbox }) => {
      test.skip(runReal(needs).code !== 0, `the comparison needs ${real}`);
      const [setup = "", ...cases] = readFileSync(join(root, folder, file), "utf8").split(/^### /m);
      test.skip(!comparable(setup), "this machine lacks a program to compare with");
      for (const [index, section] of cases.entries()) {
        const [title, ...lines] = section.split("\n");
        const body = lines.join("\n");
        if (!comparable(body)) continue;
        const dir = `case${index}`;
        await sandbox.write({ [`${dir}/`]: "" });
        const { stderr, ...got } = await sandbox.run(setup + body, { dir, env: { TZ: "UTC" }, timeoutMs });
        expect.soft(got, `${title}\n${stderr}`).toEqual(runReal(setup + body));
      }
    });
  }
}
