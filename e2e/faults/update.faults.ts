// A new version replaces the old on the server, as a deploy does, while a tab of the old one is running the agent.
import { cp, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { App, expect, type Server, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { gate } from "../ui/helpers.ts";

const buildOf = (page: Page) => page.locator("html").getAttribute("data-build");

/** Serves a copy of the build in which every hash is another, so that no file of the old one is left. */
async function deployNext(server: Server, page: Page) {
  const next = test.info().outputPath("dist");
  await cp(server.dir, next, { recursive: true });
  const hashes = `${await readFile(join(next, "assets.json"))} ${await buildOf(page)}`.match(/\b[0-9a-f]{12}\b/g) ?? [];
  const renew = (text: string) =>
    text.replace(new RegExp(hashes.join("|"), "g"), (hash) => [...hash].reverse().join(""));
  for (const name of await readdir(next, { recursive: true })) {
    if (/\.html$|^sw\.js$/.test(name)) {
      const text = renew(await readFile(join(next, name), "utf8"));
      await writeFile(join(next, name), name.endsWith(".html") ? `${text}<meta name="next">` : text);
    }
    await rename(join(next, name), join(next, renew(name)));
  }
  await server.stop();
  server.dir = next;
  await server.start();
}

test("a run outlasts an update, and is still served its own version's files", async ({
  app,
  page,
  context,
  server,
  endpoint,
}) => {
  await page.clock.install();
  await app.start(endpoint);
  await app.waitForOffline();
  const deployed = gate();
  const command = "git init -qb main && git status --short --branch; python -c 'print(6 * 7)'";
  endpoint.reply({ text: "Working", hold: deployed.opened, ...call("shell_run", { command }) });
  endpoint.always("```js\nconst done = true;\n```");
  await app.send("Take your time");
  await expect(app.messages("assistant")).toContainText("Working");
  await page.clock.fastForward("02:00");
  const files = Object.values<string>(JSON.parse(await readFile(join(server.dir, "assets.json"), "utf8")));
  const uncached = (urls: string[]) =>
    Promise.all(urls.map(async (url) => ((await caches.match(url)) ? [] : [url]))).then((found) => found.flat());
  await expect.poll(() => page.evaluate(uncached, files)).toEqual([]);

  const old = await buildOf(page);
  await deployNext(server, page);
  const other = new App(await context.newPage(), app.url);
  await other.open();
  await other.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await other.page.getByRole("button", { name: /^Update/ }).click();
  await expect(other.page.locator('meta[name="next"]')).toBeAttached();
  await other.waitForRun("running");
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");

  await page.bringToFront();
  deployed.open();
  expect((await endpoint.request(1)).results).toEqual(["## No commits yet on main\n42\nexit code: 0"]);
  await expect(app.transcript.locator(".hljs-keyword").first()).toHaveText("const");
  await app.waitForRun(/completed|unverified/);
  await app.button("New chat").click();
  await expect(page.locator("iframe[data-sandbox]")).toHaveCount(2);
  await expect(page.locator("div[data-sandbox]")).toHaveAttribute("data-sandbox", "ready");
  for (const frame of page.frames()) await expect(frame.locator('meta[name="next"]')).toHaveCount(0);
  expect(await buildOf(page)).toBe(old);

  await page.close();
  await other.page.reload();
  const next = (await buildOf(other.page)) ?? "";
  await expect.poll(() => other.page.evaluate(() => caches.keys())).toEqual([expect.stringContaining(next)]);
});

test("a file that an update took before it was cached is named, and Update mends that", async ({
  app,
  page,
  server,
  endpoint,
}) => {
  await app.start(endpoint);
  await app.waitForOffline();
  await deployNext(server, page);
  endpoint.always(({ results }) => (results.length > 0 ? "Done." : call("shell_run", { command: "git --version" })));
  await app.send("Try git");
  expect((await endpoint.request(1)).results[0]).toContain("another version of Tabwright; press Update");
  await page.getByRole("button", { name: /^Update/ }).click();
  await expect(page.locator('meta[name="next"]')).toBeAttached();
  await app.send("Again");
  expect((await endpoint.request(3)).results[0]).toMatch(/^git version.*exit code: 0$/s);
});
