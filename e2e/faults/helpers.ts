import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { type App, expect } from "../support/app.ts";
import { call, type Endpoint } from "../support/endpoint.ts";

export async function writeNote(app: App, endpoint: Endpoint, message: string) {
  endpoint.reply(call("write_file", { path: "note.md", content: message }), `Wrote ${message}.`);
  await app.send(message);
  await expect(app.messages("assistant").last()).toContainText(`Wrote ${message}.`);
  await app.waitForRun("completed");
}

/** Exports the workspace, and returns the content of the files that match, end to end. */
export async function exported(app: App, files = "*", button = "Export ZIP") {
  const downloading = app.page.waitForEvent("download", { timeout: 30_000 });
  await app.button(button).click();
  return execFileSync("unzip", ["-p", await (await downloading).path(), files], { encoding: "utf8" });
}

export function agentWorker(page: Page) {
  const worker = page.workers().find((worker) => worker.url().includes("agent-worker"));
  if (!worker) throw new Error("the page has no agent's Worker");
  return worker;
}
