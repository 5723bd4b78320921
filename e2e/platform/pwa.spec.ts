import { EventEmitter, once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/app";
import { call } from "../support/endpoint";

test("the app is installable, and contacts nothing but its own server", async ({ app, context, server }) => {
  const requested: string[] = [];
  context.on("request", (request) => requested.push(request.url()));
  await app.open();
  await app.waitForOffline();
  const devtools = await context.newCDPSession(app.page);
  expect(await devtools.send("Page.getAppManifest")).toMatchObject({ errors: [], manifest: { name: "Tabwright" } });
  expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  expect(requested.filter((url) => !url.startsWith(server.url) && !url.startsWith("blob:"))).toEqual([]);
});

test("the first visit is enough to work offline", async ({ app, endpoint, server, page }) => {
  await app.start(endpoint);
  await app.waitForOffline();
  await server.stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  const command = `node -e "fs.writeFileSync('index.html', '<h1>' + 6 * 7)"`;
  endpoint.reply(call("shell_run", { command }));
  endpoint.always("Done.");
  await app.send("Make a page");
  await expect(app.preview.getByRole("heading")).toHaveText("42");
});

test("an update waits for the run, and keeps the chat @fault", async ({ app, endpoint, server, page }, testInfo) => {
  await app.start(endpoint);
  await app.waitForOffline();
  const run = new EventEmitter();
  endpoint.reply({ text: "Working", hold: once(run, "finish") });
  await app.send("Take your time");
  await app.waitForRun("running");

  const version = (await page.locator("html").getAttribute("data-build")) ?? "";
  const next = testInfo.outputPath("dist");
  await cp(server.dir, next, { recursive: true });
  for (const file of [join(next, "index.html"), join(next, "sw.js")]) {
    await writeFile(file, (await readFile(file, "utf8")).replaceAll(version, "next-version"));
  }
  await server.stop();
  server.dir = next;
  await server.start();
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));

  const update = page.getByRole("button", { name: /^Update/ });
  await expect(update).toBeDisabled();
  run.emit("finish");
  await app.waitForRun("completed");
  expect(endpoint.requests).toMatchObject([{ aborted: false }]);
  await update.click();
  await expect(page.locator("html")).toHaveAttribute("data-build", "next-version");
  await expect(app.messages("assistant")).toContainText("Working");
  await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([expect.stringContaining("next-version")]);
});
