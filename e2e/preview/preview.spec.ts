import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, test } from "../support/app";
import { call } from "../support/endpoint";
import { address, ask, pane, testdata, write } from "./helpers";

const fixture = (name: string) => readFileSync(join(testdata, name), "utf8");

/** A server on loopback that records what reaches it. */
async function outsideServer() {
  const reached: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    reached.push(request.url);
    response
      .writeHead(200, { "Content-Type": "text/html", "Access-Control-Allow-Origin": "*" })
      .end("<h1>Outside</h1>");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { reached, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test.beforeEach(({ app, endpoint }) => app.start(endpoint));

test("a static site works as it would on a server, and reloads on a change", async ({ app, endpoint, page }) => {
  await app.importProject({ name: "site.tgz", buffer: execFileSync("tar", ["-cz", "-C", testdata, "site"]) });
  const { preview } = app;
  const heading = preview.getByRole("heading");
  await expect(heading).toHaveText("Héllo 世界");
  await preview.getByRole("link", { name: "Cancelled" }).click();
  await expect(preview.getByRole("status")).toHaveText(`added: ran cancelled: yes cycle: true fetch: 42
    image: 7 img/dot.svg?1 json: 42 lazy: loaded markup: 7 meta: /js/x missing: 404 order: classic first
    ready: after modules xhr: 200 42`);
  await expect(heading).toHaveCSS("color", "rgb(1, 2, 3)");
  for (const styled of [heading, preview.getByText("Inline")])
    await expect(styled).toHaveCSS("background-image", /blob:/);
  for (const name of ["plain", "set"]) await expect(preview.getByAltText(name)).toHaveJSProperty("naturalWidth", 7);
  await expect(page.getByText(/^\d+ problems?$/)).toBeHidden();

  await preview.getByRole("link", { name: "Docs" }).click();
  await expect(preview.getByRole("status")).toHaveText("/docs/?from=home visits 1");
  await expect(address(app)).toHaveValue("/docs/?from=home#end");
  await expect(preview.getByText("End")).toBeInViewport();
  await app.button("Back").click();
  await preview.getByLabel("Query").fill("a&b");
  await preview.getByLabel("Query").press("Enter");
  await expect(preview.getByRole("status")).toHaveText("/docs/?q=a%26b visits 2");

  await page.getByLabel("Page", { exact: true }).selectOption("old page.htm");
  await expect(heading).toHaveText("Café");
  await page.getByLabel("Page", { exact: true }).selectOption("index.html");
  await preview.getByRole("link", { name: "Broken" }).click();
  await expect(page.getByText("The workspace has no file nowhere.html.")).toBeVisible();
  await app.waitForOffline();
  await address(app).fill("index.html");
  await address(app).press("Enter");
  await preview.getByRole("button", { name: "Leave" }).click();
  await expect(preview.getByRole("status")).toHaveText("/docs/?by=script visits 4");

  await ask(app, endpoint, call("shell_run", { command: "echo 'h1 { color: rgb(4, 5, 6) }' > css/theme.css" }));
  await expect(heading).toHaveCSS("color", "rgb(4, 5, 6)");
  await expect(address(app)).toHaveValue("/docs/?by=script");
});

test("a server's port opens by itself, with forms, redirects and cookies", async ({ app, endpoint }) => {
  const start = call("shell_run", { command: "node server.js", background: true });
  await ask(app, endpoint, write("server.js", fixture("server.js")), start);
  await expect(app.preview.getByRole("status")).toHaveText("echo é");
  await expect(address(app)).toHaveValue("localhost:3000/");
  await app.preview.getByLabel("Name").fill("tester");
  await app.preview.getByRole("button", { name: "Log in" }).click();
  await expect(app.preview.getByRole("heading")).toHaveText("Hello tester");
});

test("a blank page says why, and one that hangs leaves the sandbox working @fault", async ({ app, endpoint, page }) => {
  const html = '<script type="module" src="main.ts"></script><script src="https://cdn.test/lib.js"></script>';
  await ask(app, endpoint, write("main.ts", "let n: number"), write("index.html", `${html}<script>lib()</script>`));
  await expect(page.getByText("Waiting for a development server")).toBeVisible();
  await page.getByText("3 problems").click();
  for (const cause of ["/main.ts is not JavaScript", "cdn.test wait for your consent", "lib is not defined"]) {
    await expect(page.getByRole("listitem").filter({ hasText: cause })).toBeVisible();
  }

  const button = `<button onclick="this.remove(); throw new Error('Broken')">Break</button>`;
  await ask(app, endpoint, write("index.html", `<style>* { border: 0 solid }</style><div>${button}</div>`));
  await app.preview.getByRole("button").click();
  await expect(pane(app).getByRole("alert")).toContainText(/The page is blank.*Broken/);

  await ask(app, endpoint, write("index.html", "<script>for (;;);</script>"));
  await expect(pane(app).getByRole("alert")).toContainText("The page is not responding");
  const command = `node -e "fs.writeFileSync('index.html', '<h1>Mended</h1>')"`;
  expect(await ask(app, endpoint, call("shell_run", { command }))).toContain("exit code: 0");
  await expect(app.preview.getByRole("heading")).toHaveText("Mended");
});

test("a page can reach neither the app's storage and key nor the network @fault", async ({ app, endpoint, page }) => {
  const outside = await outsideServer();
  await page.evaluate(() => localStorage.setItem("memo", "the app's own"));
  await ask(app, endpoint, write("index.html", fixture("nosy.html").replaceAll("OUTSIDE", outside.url)));
  await expect(app.preview.getByRole("status")).toHaveText("origin null; worked: control");
  await app.preview.getByRole("button", { name: "Leave" }).click();
  await expect(page.getByText("an address that the preview cannot open")).toBeVisible();
  await app.button("Refresh").click();
  await app.preview.getByRole("link").click();
  await expect(page.getByText(/^\/link: nothing answers on port/)).toBeVisible();
  expect(outside.reached).toEqual([]);
});

test.describe("on a host that drops the preview's policy", () => {
  test.use({ serviceWorkers: "block" });

  test("no page is shown", async ({ app, endpoint, page }) => {
    await page.route("**/frames/preview.html*", async (route) => {
      const response = await route.fetch();
      const { "content-security-policy": _, ...headers } = response.headers();
      await route.fulfill({ response, headers });
    });
    await ask(app, endpoint, write("index.html", "<script>localStorage.ran = 1</script>"));
    await expect(page.getByText("without its Content-Security-Policy")).toBeVisible();
    expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
  });
});
