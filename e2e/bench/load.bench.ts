// How soon a visit can send a message. docs/performance.md has the method.
import { App, test } from "../support/app.ts";
import type { Endpoint } from "../support/endpoint.ts";
import { median, note, report } from "./report.ts";

const rounds = 5;

/** Runs in the page as the quickest of users. Playwright's own actions would add their scripts and waits to the time. */
function sendAtOnce(fields: Record<string, string> | undefined) {
  const field = (name: string) =>
    [...document.querySelectorAll("label")].find((label) => label.textContent.trim() === name)
      ?.control as HTMLInputElement;
  const type = (input: HTMLInputElement, value: string) => {
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const until = (ready: () => unknown) =>
    new Promise<void>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!ready()) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document, { subtree: true, childList: true });
    });
  if (window !== top) return;
  addEventListener("DOMContentLoaded", async () => {
    if (fields) {
      await until(() => field("Base URL"));
      for (const [name, value] of Object.entries(fields)) type(field(name), value);
      field("Base URL").form.requestSubmit();
    }
    const composer = document.getElementById("message") as HTMLInputElement;
    type(composer, "Hello");
    composer.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  });
}

/** From the start of the navigation until the endpoint has the message. */
async function timeLoad(app: App, endpoint: Endpoint, firstVisit: boolean) {
  const fields = { "Base URL": endpoint.url, "API key": endpoint.key, Model: endpoint.model };
  const script = await app.page.addInitScript(sendAtOnce, firstVisit ? fields : undefined);
  const request = endpoint.request(endpoint.requests.length);
  const began = performance.now();
  await app.page.goto(app.url, { waitUntil: "commit" });
  const time = (await request).arrived - began;
  await app.waitForRun("completed");
  await app.waitForOffline();
  const fetched = await app.page.evaluate(() => {
    const entry = performance.getEntriesByType("resource").find(({ name }) => /\/app\.\w+\.wasm$/.test(name));
    return entry.startTime + entry.duration;
  });
  await script.dispose();
  await app.page.goto("about:blank");
  return { time, fetched };
}

test("load", async ({ playwright, launchOptions, server, endpoint }, info) => {
  endpoint.always("Hello.");
  const cold = [];
  const warm = [];
  for (let round = 0; round < rounds; round++) {
    // A profile on disk, since a private window keeps no compiled code.
    const context = await playwright.chromium.launchPersistentContext(info.outputPath(`${round}`), launchOptions);
    const app = new App(await context.newPage(), server.url);
    cold.push(await timeLoad(app, endpoint, true));
    await timeLoad(app, endpoint, false);
    warm.push(await timeLoad(app, endpoint, false));
    await context.close();
  }
  for (const [name, loads, target] of [
    ["cold", cold, 650],
    ["warm", warm, 380],
  ] as const) {
    report(`Load until the endpoint has a message, ${name}`, median(loads.map(({ time }) => time)), target, "ms");
    note("  Until the browser has app.wasm, before any Go runs", median(loads.map(({ fetched }) => fetched)), "ms");
  }
});
