// What a model, a file or a previewed page writes gets no power over the app.
import type { Page } from "@playwright/test";
import { expect, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { serveSite } from "../support/site.ts";
import { addFiles, chatLink, treeItem } from "../ui/helpers.ts";

/** The page's policy would hide a fault of the page's own, so this notes what it blocks and what is drawn. */
async function watchPage(page: Page) {
  const incidents: string[] = [];
  await page.exposeFunction("incident", (what: string) => incidents.push(what));
  await page.addInitScript(`if (self === top) {
    addEventListener("securitypolicyviolation", (event) => incident("blocked " + event.blockedURI));
    new MutationObserver(() => {
      const drawn = document.querySelector("[data-planted], [href^='javascript:' i]");
      if (drawn) incident("drew " + drawn.outerHTML);
    }).observe(document, { childList: true, subtree: true });
  }`);
  return incidents;
}

test("markup stays text wherever it is shown, and loads nothing", async ({ app, page, endpoint }) => {
  const site = await serveSite((_, response) => response.end());
  try {
    const incidents = await watchPage(page);
    const name = `"'><img data-planted src=x onerror=incident(1)>`;
    const html = `${name}<img data-planted src="${site.url}/html"><style data-planted>@import "${site.url}/css";</style>`;
    const markdown = [
      html,
      `![a](${site.url}/inline) ![b][ref] [![c](${site.url}/linked)](${site.url}) [d](javascript:incident(2))`,
      `[ref]: ${site.url}/reference '${name}'`,
      `| ${name} |\n|---|\n| ![e](${site.url}/cell) |`,
      `\`\`\`html ${name}\n${html}\n\`\`\``,
    ].join("\n\n");
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" data-planted="" width="40" height="30" onload="top.incident(3)">
      <script>top.incident(4)</script><image href="${site.url}/svg" width="9" height="9"/></svg>`;
    await app.start(endpoint);
    await addFiles(page, { [`${name}.SVG`]: svg });
    await treeItem(page, `${name}.SVG`).click();
    await expect(page.getByRole("img", { name })).toHaveJSProperty("naturalWidth", 40);
    await app.button("Back to the files").click();

    await page.getByLabel("Attach files").setInputFiles({ name, mimeType: "image/svg+xml", buffer: Buffer.from(svg) });
    const tools = [
      { name: "write_file", args: { path: `${name}.md`, content: markdown } },
      { name: "shell_run", args: { command: "cat *.md; ls" } },
      { name: "read_file", args: { path: name.repeat(2) } },
      { name: "update_plan", args: { items: [{ title: name, status: "done" }] } },
      { name, args: {} },
      { name: "ask_user", args: { question: markdown } },
    ];
    endpoint.reply({ reasoning: markdown, text: markdown, chunkSize: 7, intervalMs: 3, tools });
    endpoint.always("Done.");
    await app.send(name);
    await app.waitForRun("waiting");
    await app.send("Yes");
    await app.waitForRun(/completed|unverified/);
    await app.transcript.locator("details").evaluateAll((all: HTMLDetailsElement[]) => {
      for (const details of all) details.open = true;
    });
    await expect(app.messages("assistant").first()).toContainText(html);
    await expect(app.transcript.locator("details").filter({ hasText: "cat *.md" })).toContainText(html);
    await expect(chatLink(page, name.slice(0, 20))).toBeVisible();

    await app.button("Find in files").click();
    await page.getByLabel("Text to find").fill("planted");
    await expect(page.getByRole("heading", { name: `${name}.md` })).toBeVisible();
    await page.getByRole("tab", { name: "Timeline" }).click();
    await app.button("Changes").first().click();
    await expect(page.getByRole("region", { name: "Workspace" }).getByText(`${name}.md`).last()).toBeVisible();
    expect([incidents, site.requests]).toEqual([[], []]);

    // The watch does see markup that is let in.
    await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), html);
    await expect.poll(() => incidents.join()).toMatch(/drew .*blocked http:\/\/outside/);
  } finally {
    site.stop();
  }
});

/** Asks for a reset in each way that the page's own parts talk, and returns the ways that were let through. */
async function askForReset() {
  const path = "/settings/reset";
  const ways = {
    host: () => Reflect.get(top as object, "tabwright").post.name,
    fetch: async () => (await fetch(path, { method: "POST", body: "{}" })).ok || Promise.reject(),
    "service worker": async () => (await navigator.serviceWorker.getRegistration())?.scope,
  };
  const open: string[] = [];
  for (const [name, way] of Object.entries(ways)) {
    try {
      await way();
      open.push(name);
    } catch {}
  }
  // These come last, since the page takes a preview's new port for that of a new document.
  const request = { kind: "request", id: 1e6, path, body: new TextEncoder().encode("{}\n") };
  for (const message of [request, path, { topic: "reset" }]) {
    const { port1, port2 } = new MessageChannel();
    top?.postMessage(message, "*", [port2]);
    port1.postMessage(request);
  }
  new BroadcastChannel("tabwright").postMessage("from a frame");
  return open;
}

test("neither frame can call the app's API", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  endpoint.reply(call("write_file", { path: "index.html", content: "<h1>Here</h1>" }));
  endpoint.always("Done.");
  await app.send("Make a page");
  await expect(app.preview.getByRole("heading")).toHaveText("Here");
  await app.waitForRun("unverified");
  const heard = await page.evaluateHandle(() => {
    const heard: unknown[] = [];
    Object.assign(heard, {
      bus: Object.assign(new BroadcastChannel("tabwright"), { onmessage: heard.push.bind(heard) }),
    });
    return heard;
  });

  const frames = page.mainFrame().childFrames();
  expect(frames, "the sandbox and the preview").toHaveLength(2);
  for (const frame of frames) expect(await frame.evaluate(askForReset), frame.url()).toEqual([]);
  expect(await heard.evaluate((heard) => heard.length)).toBe(0);
  await page.reload();
  await expect(app.messages("user")).toHaveText(["Make a page"]);
  // The page itself has ways that the frames lack.
  expect(await page.evaluate(askForReset)).toEqual(["host", "service worker"]);
});
