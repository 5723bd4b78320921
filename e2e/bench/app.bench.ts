// Streaming, the agent's turnaround and downloads. docs/performance.md has the method.
import { type App, expect, test } from "../support/app.ts";
import { downloadSizes } from "../support/download.ts";
import { call } from "../support/endpoint.ts";
import { median, note, report } from "./report.ts";

/** Looking for the message in the page would add to the page's work. */
async function sendUnwatched(app: App, text: string) {
  await app.composer.fill(text);
  await app.composer.press("Enter");
}

function markdown(size: number) {
  let text = "";
  for (let n = 1; text.length < size; n++) {
    const code = Array.from(
      { length: 12 },
      (_, i) => `export const step${i} = (x: number) => x * ${n} + ${i}; // scaled`,
    );
    const rows = Array.from({ length: 8 }, (_, i) => `| case ${i} | \`step${i}(${n})\` | **${n * n + i}** |`);
    text += `## Part ${n}\n\nThis part *explains* what the \`step\` functions do, and why it matters to the caller.\n\n`;
    text += `\`\`\`ts\n${code.join("\n")}\n\`\`\`\n\n| Case | Call | Result |\n|---|---|---|\n${rows.join("\n")}\n\n`;
    text += "- One point, with [a link](https://example.com)\n- Another point\n\n";
  }
  return text;
}

/** The least that a page can do: add each finished block of the reply once, over the same time. */
async function bareDrawing(reply: Element, duration: number) {
  const blocks = [...reply.children].map((block) => block.outerHTML);
  reply.replaceChildren();
  for (const html of blocks) {
    reply.insertAdjacentHTML("beforeend", html);
    await new Promise((resolve) => setTimeout(resolve, duration / blocks.length));
  }
}

test("streaming", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  await app.waitForOffline();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpu = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  const longTasks = await page.evaluateHandle(() => {
    const entries = [];
    new PerformanceObserver((list) => entries.push(...list.getEntries())).observe({ type: "longtask" });
    return entries;
  });
  const before = await cpu();
  endpoint.reply({ text: `${markdown(20_000)}The end.`, chunkSize: 10, intervalMs: 5 });
  await sendUnwatched(app, "Explain.");
  const request = await endpoint.request(0);
  await expect.poll(() => request.ended, { timeout: 60_000 }).toBeDefined();
  await app.waitForRun("completed");
  report("Streaming 20 KB of Markdown: main-thread CPU", (await cpu()) - before, 1.3, "s");
  report("Streaming 20 KB of Markdown: long tasks", await longTasks.evaluate((entries) => entries.length), 0, "");
  await expect(app.messages("assistant")).toContainText("The end.");

  const drawn = await cpu();
  await app.messages("assistant").evaluate(bareDrawing, request.ended - request.arrived);
  note("  Floor: a bare script adds each finished block once", (await cpu()) - drawn, "s");
});

/** The least that a turn can do: read the reply, store it, store the tool's result, and ask again. */
async function bareTurns({ url, key }: { url: string; key: string }) {
  const opening = indexedDB.open("bare");
  opening.onupgradeneeded = () => opening.result.createObjectStore("events");
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key}` };
  const body = JSON.stringify({ model: "scripted", stream: true, messages: [{ role: "user", content: "Again" }] });
  for (let turn = 0; turn <= 20; turn++) {
    const reply = await (await fetch(`${url}/chat/completions`, { method: "POST", headers, body })).text();
    for (const step of ["reply", "result"]) {
      const tx = opening.result.transaction("events", "readwrite");
      tx.objectStore("events").put(reply, `${turn}/${step}`);
      tx.commit();
      await new Promise((resolve) => tx.addEventListener("complete", resolve));
    }
  }
}

test("turnaround", async ({ app, endpoint }) => {
  await app.start(endpoint);
  await app.waitForOffline();
  const turns = 310;
  // Each call reads another line, or the run would pause on going round in circles.
  const content = Array.from({ length: turns }, (_, line) => `line ${line}`).join("\n");
  endpoint.reply(call("write_file", { path: "a.txt", content }));
  for (let line = 1; line <= turns; line++) {
    endpoint.reply(call("read_file", { path: "a.txt", start_line: line, end_line: line }));
  }
  endpoint.reply("Done.");
  await sendUnwatched(app, "Read it all.");
  expect((await endpoint.request(turns + 1)).results[0]).toContain(`line ${turns - 1}`);
  const gapsFrom = (first: number) =>
    endpoint.requests.slice(first + 1).map(({ arrived }, turn) => arrived - endpoint.requests[first + turn].ended);
  const gaps = gapsFrom(0);
  report("End of a reply until the next request, turns 1 to 20", median(gaps.slice(1, 21)), 15, "ms");
  report("End of a reply until the next request, turns 290 to 310", median(gaps.slice(290)), 30, "ms");

  await app.waitForRun("completed");
  endpoint.always("Again.");
  await app.page.workers()[0].evaluate(bareTurns, { url: endpoint.url, key: endpoint.key });
  note("  A bare script that only fetches and commits twice", median(gapsFrom(turns + 2)), "ms");
});

test("download", async () => {
  const { page, program, firstScript } = await downloadSizes();
  report("Download, brotli: the page that takes typing", page / 1e3, 30, "KB");
  report("Download, brotli: app.wasm", program / 1e6, 2.8, "MB");
  report("Download, brotli: all that a first script needs", firstScript / 1e6, 6, "MB");
});
