// The model client in the real page, over real fetch and real CORS. runtime/model's own tests have every case.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, root, test } from "./support/app";
import { call, type Raw } from "./support/endpoint";
import { testConnection } from "./support/form";

function sample(name: string): Raw {
  return JSON.parse(readFileSync(join(root, "runtime/model/testdata/replies", `${name}.json`), "utf8"));
}

/** A server that answers everything and sends no CORS headers. */
async function withoutCors() {
  const seen: string[] = [];
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    response.writeHead(200, { "Content-Type": "application/json", Connection: "close" }).end('{"data":[]}');
  }).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => once(server.close(), "close");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, key: "k", model: "m", seen, stop };
}

test("each kind of failure is named, in the vendor's words", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  const busy = { status: 503, headers: { "Retry-After": "0.01" }, body: { error: { message: "Loading model" } } };
  const cases: [Raw, string, string][] = [
    [sample("auth-gemini-400"), "auth", "API key not valid."],
    [sample("limit-quota-openai"), "quota", "You exceeded your current quota"],
    [sample("overflow-lmstudio"), "context_overflow", "Input does not fit in context length."],
    [sample("vision-openai-via-openrouter"), "vision_refused", "image_url is only supported by certain models"],
    [sample("param-temperature"), "unsupported_parameter", "only 1 is allowed"],
    [sample("tool-cut-at-length"), "truncated", "output limit"],
    [{ status: 400, body: { error: { message: "<b>No</b>" } } }, "bad_request", "<b>No</b>"],
    [{ ...sample("limit-retry-after"), headers: { "Retry-After": "3600" } }, "rate_limited", "60 minutes"],
    [busy, "server", "Loading model"],
  ];
  for (const [reply, kind, words] of cases) {
    endpoint.always(reply);
    await app.send(`Show me ${kind}`);
    await expect(app.run).toHaveAttribute("data-run-error", kind);
    await expect(page.getByText(words).last()).toBeVisible();
  }
  // Only the server's failure is tried again.
  expect(endpoint.requests).toHaveLength(cases.length + 4);
});

test("a run outlasts a rate limit, a refused field and a cut stream @fault", async ({ app, endpoint }) => {
  const replies = ["limit-retry-after", "param-stream-options", "echo-thought-signature", "sse-cut-off"];
  endpoint.reply(...[...replies, "reasoning-think-tags"].map(sample));
  await app.start({ url: ` ${endpoint.url}/chat/completions/ `, key: `Bearer ${endpoint.key} ` });
  await app.send("Read a.txt");
  await app.waitForRun("completed");

  const [limited, refused, accepted, , last] = endpoint.requests;
  expect(refused.arrived - limited.arrived).toBeGreaterThan(1900);
  expect(refused.body).toHaveProperty("stream_options");
  expect(accepted.body).not.toHaveProperty("stream_options");
  expect(last.headers.authorization).toBe(`Bearer ${endpoint.key}`);
  expect(last.headers.referer).toBeUndefined();
  expect(JSON.stringify(last.body)).toContain('"thought_signature":"c2lnLWdlbWluaS0wMDE="');
  await expect(app.messages("assistant")).toHaveText([/^\s*Hello\./]);
  await expect(app.messages("reasoning")).toContainText("A short reply fits.");
  await expect(app.transcript).not.toContainText("First I");
});

test("Test connection tells the causes apart", async ({ app, endpoint }) => {
  const closed = await withoutCors();
  endpoint.always(({ headers, body }) => {
    if (headers.authorization !== `Bearer ${endpoint.key}`) return sample("auth-gemini-400");
    if (body.model === endpoint.model) return { text: "OK", hold: true };
    return { status: 404, body: { error: { message: `The model ${body.model} does not exist` } } };
  });
  await app.open();
  await testConnection(app, { ...endpoint, key: "sk-wrong" }, /refused the API key.*Check the API key/);
  await testConnection(app, { ...endpoint, model: "scriptd" }, /no model named "scriptd".*such as scripted/);
  await testConnection(app, { ...endpoint, url: `${endpoint.url}beta` }, `The server has one at ${endpoint.url}.`);
  await testConnection(app, closed, /\(CORS\).*Allow this page's origin/);
  await closed.stop();
  await testConnection(app, closed, /Nothing answered.*Start the server/);
  await testConnection(app, endpoint, "Connected: scripted answered.");
  await expect.poll(() => endpoint.requests.at(-1)?.aborted).toBe(true);
});

test("nothing is contacted until the user sends a message", async ({ app, page }) => {
  const closed = await withoutCors();
  await app.start(closed);
  await page.reload();
  await app.composer.fill("Hello");
  await app.waitForOffline();
  expect(closed.seen).toEqual([]);

  await app.send("Hello");
  await expect(app.run).toHaveAttribute("data-run-error", "network");
  expect(new Set(closed.seen)).toEqual(new Set(["OPTIONS /v1/chat/completions"]));
  await closed.stop();
});

test("a reply's Markdown loads nothing, and its code is highlighted offline @fault", async ({
  app,
  server,
  endpoint,
}) => {
  const picture = `${endpoint.url}/a.png`;
  const text = `<img src="${picture}">\n\n![chart](${picture})\n\n\`\`\`ts\nconst tag = "<b>";\n\`\`\`\n`;
  endpoint.reply({ text, chunkSize: 3 });
  await app.start(endpoint);
  await app.waitForOffline();
  await server.stop();
  await app.page.reload();
  await app.send("Show me");
  await app.waitForRun("completed");

  const reply = app.messages("assistant");
  await expect(reply).toContainText(`<img src="${picture}">`);
  await expect(reply.locator("img, b")).toHaveCount(0);
  await expect(reply.getByRole("link", { name: "chart" })).toHaveAttribute("target", "_blank");
  await expect(reply.locator(".hljs-string")).toHaveText('"<b>"');
  const plain = await reply.locator("pre code").evaluate((code) => getComputedStyle(code).color);
  await expect(reply.locator(".hljs-keyword")).not.toHaveCSS("color", plain);
});

test("a run's later requests need no preflight", async ({ app, endpoint }) => {
  const seen: number[] = [];
  endpoint.always(() =>
    seen.push(endpoint.preflights) < 4 ? call("list_files", { path: `${seen.length}` }) : "Done.",
  );
  await app.start(endpoint);
  await app.send("Look around.");
  await app.waitForRun("completed");
  expect(seen[1]).toBeGreaterThan(0);
  expect(seen[3]).toBe(seen[1]);
});
