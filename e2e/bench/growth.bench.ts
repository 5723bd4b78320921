// Chats and command output at their usual size and at ten times that. docs/performance.md has the method.
import { type App, expect, test } from "../support/app.ts";
import { call, type Endpoint } from "../support/endpoint.ts";
import { rendererMemory } from "./memory.ts";
import { note, report, sample } from "./report.ts";

const answer =
  "Here is **the change**, with a reason:\n\n```ts\nexport const total = (a: number) => a + 1;\n```\n\nDone.";

/** Stores more chats like the only one, each with its first exchange that many times over, and reloads. */
async function multiply(app: App, chats: number, exchanges: number) {
  await app.page.evaluate(
    async ([chats, exchanges]) => {
      const result = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const tx = (await result(indexedDB.open("tabwright"))).transaction(["chats", "events"], "readwrite");
      const read = async (table: string) =>
        (await result(tx.objectStore(table).getAll())).map((bytes) => JSON.parse(new TextDecoder().decode(bytes)));
      const put = (table: string, key: string, record: object) =>
        tx.objectStore(table).put(new TextEncoder().encode(JSON.stringify(record)), key);
      const [[record, head], events] = [await read("chats"), await read("events")];
      for (let chat = 0; chat < chats; chat++) {
        const id = `copy${String(chat).padStart(12, "0")}`;
        put("chats", id, { ...record, title: `Copy ${chat}`, created: chat + 1 });
        put("chats", `${id}/head`, { ...head, events: exchanges * events.length, updated: chats - chat });
        for (let seq = 0; seq < exchanges * events.length; seq++) {
          const event = events[seq % events.length];
          const copy = { ...event, saw: event.saw && event.saw + seq - (seq % events.length) };
          if (event.kind === events[0].kind) copy.text = `Question ${seq / events.length + 1}`;
          put("events", `${id}/${String(seq + 1).padStart(10, "0")}`, copy);
        }
      }
      await new Promise((resolve) => tx.addEventListener("complete", resolve));
    },
    [chats, exchanges],
  );
  await app.page.reload();
  await expect(app.messages("user")).toHaveText("Hello");
}

/** From a click on a chat until the frame that shows its last question. */
function timeOpen(app: App, title: string, last: string) {
  return app.page.getByRole("link", { name: title, exact: true }).evaluate(async (link: HTMLElement, last) => {
    const log = document.querySelector("[role=log]");
    const began = performance.now();
    link.click();
    while ([...log.querySelectorAll("[data-role=user]")].at(-1)?.textContent !== last) {
      await new Promise(requestAnimationFrame);
    }
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - began;
  }, last);
}

async function timeSend(app: App, endpoint: Endpoint) {
  const request = endpoint.request(endpoint.requests.length);
  await app.composer.fill("One more");
  const began = performance.now();
  await app.composer.press("Enter");
  const time = (await request).arrived - began;
  await app.waitForRun("completed");
  return time;
}

test.beforeEach(async ({ app, endpoint }) => {
  endpoint.always(answer);
  await app.open();
  await app.configure({ ...endpoint, contextWindow: 128_000 });
  await app.waitForOffline();
  await app.send("Hello");
  await app.waitForRun("completed");
});

for (const messages of [1000, 10_000]) {
  test(`${messages} messages`, async ({ app, page, endpoint }) => {
    await multiply(app, 1, messages / 2);
    const reopen = async () => {
      await timeOpen(app, "Hello", "Hello");
      await page.reload();
      await expect(app.messages("user")).toHaveText("Hello");
      return timeOpen(app, "Copy 0", `Question ${messages / 2}`);
    };
    report(`Reopen a chat of ${messages} messages`, await sample(5, reopen), 300, "ms");
    note("  Send in it, until the endpoint has a request", await timeSend(app, endpoint), "ms");
    note("  Send again", await timeSend(app, endpoint), "ms");
  });
}

for (const chats of [50, 500]) {
  test(`${chats} chats`, async ({ app, page, endpoint }) => {
    await multiply(app, chats, 10);
    const began = performance.now();
    await page.reload({ waitUntil: "commit" });
    await page.waitForFunction(() => document.querySelector("[data-role=user]"));
    note(`Load with ${chats} chats, until the open one is shown`, performance.now() - began, "ms");
    note("  Switch to another", await timeOpen(app, "Copy 3", "Question 10"), "ms");
    note("  Send in it, until the endpoint has a request", await timeSend(app, endpoint), "ms");
  });
}

for (const megabytes of [10, 100]) {
  test(`${megabytes} MB of output`, async ({ app, endpoint }) => {
    const script = `for (let n = 0; n < ${megabytes * 100}; n++) console.log(("x".repeat(99) + "\\n").repeat(99) + "y".repeat(99))`;
    const run = async (command: string) => {
      const asked = endpoint.requests.length;
      endpoint.reply(call("shell_run", { command }));
      await app.composer.fill("Run it.");
      await app.composer.press("Enter");
      const { arrived, results } = await endpoint.request(asked + 1);
      expect(results[0]).toMatch(/exit code: 0$/);
      await app.waitForRun("completed");
      return arrived - endpoint.requests[asked].ended;
    };
    await run("node -e 0");
    const before = await rendererMemory(app.page.context());
    note(`A command that prints ${megabytes} MB`, await run(`node -e '${script}'`), "ms");
    note("  Memory that it adds", (await rendererMemory(app.page.context())) - before, "MB");
  });
}
