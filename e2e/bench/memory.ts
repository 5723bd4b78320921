import { readFileSync } from "node:fs";
import type { BrowserContext } from "@playwright/test";

/** The proportional set size of the browser's renderers in MB, which only Linux tells. */
export async function rendererMemory(context: BrowserContext) {
  const devtools = await context.browser().newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))[1]));
  return sizes.reduce((sum, size) => sum + size) / 1000;
}
