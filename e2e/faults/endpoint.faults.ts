// An endpoint that fails in the middle of a reply, over the browser's own fetch.
import { expect, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { agentWorker, exported, writeNote } from "./helpers.ts";

test("a reply that drops runs no call, and is asked for again", async ({ app, endpoint }) => {
  await app.start(endpoint);
  const append = call("shell_run", { command: "echo once >> note.md" });
  endpoint.reply({ text: "Half a", ...append, drop: true }, { text: "Whole.", ...append }, "Done.");
  await app.send("Add a line.");
  await app.waitForRun("completed");
  expect(endpoint.requests[1].body.messages).toEqual(endpoint.requests[0].body.messages);
  await expect(app.messages("assistant")).toHaveText(["Whole.", "Done."]);
  expect(await exported(app)).toBe("once\n");
});

test("a reply that stalls is hung up on, twice, and its text is kept", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "kept");
  // The Worker's clock runs fast, since a local endpoint may be silent for ten minutes.
  await agentWorker(page).evaluate(() => {
    const [speed, start, now, later] = [100, performance.now(), performance.now.bind(performance), setTimeout];
    performance.now = () => start + (now() - start) * speed;
    Object.assign(globalThis, { setTimeout: (fn: () => void, ms = 0) => later(fn, ms / speed) });
  });
  endpoint.always({ text: "So far", hold: true });
  await app.send("More.");
  await expect(app.run).toHaveAttribute("data-run-error", "network", { timeout: 90_000 });
  await expect(page.getByText("sent nothing for 10 minutes")).toBeVisible();
  await expect.poll(() => endpoint.requests.slice(2).map(({ aborted }) => aborted)).toEqual([true, true]);

  await page.reload();
  await expect(app.messages("assistant").last()).toContainText("So far");
  endpoint.always("Went on.");
  await app.button("Retry").click();
  await expect(app.messages("assistant").last()).toContainText("Went on.");
});
