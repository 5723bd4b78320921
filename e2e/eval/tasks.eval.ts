// `make eval`. A low score is a finding and not a failure. docs/development.md#real-models has the variables.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startLlama } from "../live/llama";
import { root, test } from "../support/app";
import { evaluate } from "./harness";
import { summarize } from "./report";
import { taskNamed, tasks } from "./tasks";

const { env } = process;

function cap(name: string, usual: number) {
  const value = Number(env[name] || usual);
  if (!(value > 0)) throw new Error(`${name} must be a positive number, and is "${env[name]}".`);
  return value;
}

function option(name: string) {
  if (!["", "0", "1"].includes(env[name] ?? "")) throw new Error(`${name} must be 1 or 0, and is "${env[name]}".`);
  return env[name] ? env[name] === "1" : !env.EVAL_URL;
}

test("the tasks", async ({ browser, server }) => {
  if (!env.EVAL_URL !== !env.EVAL_MODEL) throw new Error("Set both EVAL_URL and EVAL_MODEL, or neither.");
  const chosen = env.EVAL_TASKS?.match(/[^\s,]+/g)?.map(taskNamed) ?? tasks;
  const caps = { turns: cap("EVAL_TURNS", 30), tokens: cap("EVAL_TOKENS", 200_000), seconds: cap("EVAL_SECONDS", 300) };
  const options = { lean: option("EVAL_LEAN"), textCalls: option("EVAL_TEXT_CALLS") };
  const out = join(root, ".cache", "eval");
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out, { recursive: true });

  const llama = env.EVAL_URL ? undefined : await startLlama();
  try {
    const target = llama ?? { url: env.EVAL_URL ?? "", key: env.EVAL_KEY, model: env.EVAL_MODEL };
    const scores = await evaluate({ browser, url: server.url, out }, { ...target, ...options }, chosen, caps, (a) =>
      console.log(`${a.task}: ${a.ending} after ${a.turns} turns and ${a.seconds.toFixed(0)} s`),
    );
    const summary = { Model: target.model, ...summarize(scores) };
    writeFileSync(join(out, "results.json"), JSON.stringify({ summary, caps, options, scores }, null, 2));
    console.table(scores.map((score) => ({ ...score, seconds: Math.round(score.seconds) })));
    console.table(summary);
    console.log(`Transcripts, files and results.json are in ${out}`);
  } finally {
    await llama?.stop();
  }
});
