import { spawnSync } from "node:child_process";
import type { BrowserContext } from "@playwright/test";

/** The proportional set size of those processes that are still there, which only Linux tells. */
export function megabytes(pids: number[]) {
  const rollups = pids.map((pid) => spawnSync("cat", [`/proc/${pid}/smaps_rollup`], { encoding: "utf8" }).stdout);
  return rollups.reduce((sum, rollup) => sum + Number(/^Pss: +(\d+)/m.exec(rollup)?.[1] ?? 0), 0) / 1000;
}

export async function rendererMemory(context: BrowserContext) {
  const devtools = await context.browser().newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  return megabytes(processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id));
}
