// The agent's Worker and the sandbox's kernel, crashed and hung.
import { expect, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { agentWorker, exported, writeNote } from "./helpers.ts";

test("a Worker that crashes mid-run is reported, and the run goes on after a reload", async ({
  app,
  page,
  endpoint,
}) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "kept");
  endpoint.reply({ text: "Thinking", hold: true }, "Went on.");
  await app.send("More.");
  await expect(app.messages("assistant").last()).toContainText("Thinking");
  await agentWorker(page).evaluate(`setTimeout(() => { throw new WebAssembly.RuntimeError("unreachable"); })`);
  await expect(page.getByRole("alertdialog", { name: "has crashed" })).toContainText("Saved chats and files are kept");
  page.on("dialog", (leaving) => leaving.accept());
  await app.button("Reload").click();
  await app.button("Continue").click();
  await expect(app.messages("assistant").last()).toContainText("Went on.");
  expect(await exported(app, "note.md")).toBe("kept");
});

test("a Worker that hangs is reported, and a reload brings the chat back", async ({ app, page, endpoint }) => {
  await page.clock.install();
  await app.start(endpoint);
  await writeNote(app, endpoint, "kept");
  await agentWorker(page).evaluate("setTimeout(() => { for (;;); })");
  await expect(async () => {
    await page.clock.runFor(70_000);
    await expect(page.getByRole("alertdialog", { name: "not responding" })).toBeVisible({ timeout: 1000 });
  }).toPass();
  await app.button("Reload").click();
  await expect(app.messages("user")).toHaveText(["kept"]);
  expect(await exported(app, "note.md")).toBe("kept");
});

for (const [fate, script] of Object.entries({
  crashes: "throw new Error('crash')",
  hangs: "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
})) {
  test(`a kernel that ${fate} fails its command, and the run goes on in a new one`, async ({ app, page, endpoint }) => {
    await app.start(endpoint);
    endpoint.reply(
      call("shell_run", { command: "echo saved > log.txt" }),
      call("shell_run", { command: "echo under''way; sleep 600" }),
      call("shell_run", { command: "cat log.txt" }),
    );
    endpoint.always("Done.");
    await app.send("Work.");
    await expect(app.transcript).toContainText("underway");
    const kernel = await Promise.any(
      page.workers().map(async (worker) => ((await worker.evaluate("name")) === "kernel" ? worker : Promise.reject())),
    );
    await kernel.evaluate(`void setTimeout(() => { ${script} })`);
    expect((await endpoint.request(2)).results).toEqual([expect.stringMatching(/^error:.*sandbox/)]);
    expect((await endpoint.request(3)).results).toEqual(["saved\nexit code: 0"]);
    await app.waitForRun(/completed|unverified/);
  });
}
