// Two tabs that want one workspace at the same moment.
import { App, expect, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { treeItem } from "../ui/helpers.ts";
import { exported, writeNote } from "./helpers.ts";

test("a second tab follows a run, and takes it over when the first is killed", async ({ app, context, endpoint }) => {
  await app.start(endpoint);
  endpoint.reply(call("shell_run", { command: "echo first >> note.md" }), { text: "Thinking", hold: true });
  await app.send("Work.");
  await expect(app.messages("assistant").last()).toContainText("Thinking");

  const other = new App(await context.newPage(), app.url);
  await other.open();
  await other.waitForRun("running");
  await other.composer.fill("Me too.");
  await other.composer.press("Enter");
  await expect(other.page.getByRole("alert")).toContainText("running in another tab");
  await expect(other.composer).toHaveValue("Me too.");

  void (await context.newCDPSession(app.page)).send("Page.crash").catch(() => {});
  await other.waitForRun("interrupted");
  endpoint.reply(call("shell_run", { command: "echo second >> note.md" }), "Done.");
  await other.composer.press("Enter");
  await other.waitForRun("completed");
  expect(await exported(other)).toBe("first\nsecond\n");
});

test("of two tabs' edits of one file, neither is lost unasked", async ({ app, context, endpoint }) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "note");
  const other = new App(await context.newPage(), app.url);
  await other.open();
  const editor = ({ page }: App) => page.getByLabel("File contents");
  for (const [tab, text] of [
    [other, " by two"],
    [app, " by one"],
  ] as const) {
    await tab.page.bringToFront();
    await treeItem(tab.page, "note.md").click();
    await editor(tab).press("Control+End");
    await tab.page.keyboard.type(text);
  }
  await app.button("Save").click();
  await other.page.bringToFront();
  await expect(other.page.getByRole("alert")).toContainText("has changed since you opened it");
  await expect(editor(other)).toHaveText("note by two");
  await other.button("Keep mine").click();
  await app.page.bringToFront();
  await expect(editor(app)).toHaveText("note by two");
});
