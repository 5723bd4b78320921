import { expect, test } from "../support/app";
import { call } from "../support/endpoint";
import { gate, treeItem } from "./helpers";

const markup = `<img src=x onerror="document.title='hacked'">`;

test("a run shows its reasoning, plan, diffs and live output, and all of it as text @fault", async ({
  app,
  page,
  endpoint,
}) => {
  const items = [
    { title: "Write", status: "done" },
    { title: markup, status: "in_progress" },
  ];
  endpoint.reply(
    { reasoning: "Let me think.", ...call("update_plan", { items }) },
    call("write_file", { path: "a.txt", content: `uno\n${markup}\n` }),
    call("edit_file", { path: "a.txt", old_text: "uno", new_text: "two" }),
    call("shell_run", { command: "echo '<b>' $((6 * 7)); sleep 600" }),
  );
  await app.start(endpoint);
  await app.send(markup);
  await expect(app.transcript.getByText("<b> 42")).toBeVisible();
  await app.button("Stop").click();
  await app.waitForRun("cancelled");

  await expect(app.messages("reasoning")).toBeHidden();
  await app.transcript.getByText("Reasoning").click();
  await expect(app.messages("reasoning")).toBeVisible();
  await expect(page.getByText("Plan: 1 of 2 done")).toBeVisible();
  await expect(app.transcript.getByRole("deletion")).toHaveText("uno");
  await expect(app.transcript.getByRole("insertion")).toHaveText([`uno ${markup}`, "two"]);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await app.button("Undo").first().click();
  await expect(page.getByRole("alert")).toContainText("has changed");
  await app.button("Dismiss").click();
  await app.button("Undo").last().click();
  await expect(app.transcript).toContainText("You undid");
  await treeItem(page, "a.txt").click();
  await expect(page.getByLabel("File contents").locator(".cm-line")).toHaveText(["uno", markup, ""]);
});

test("a failure has the vendor's words and can be retried", async ({ app, page, endpoint }) => {
  endpoint.reply({ status: 401, body: { error: { message: `Bad key ${markup}` } } }, "```js\nlet a = 1;\n```");
  await app.start(endpoint);
  await app.send("Hello");
  await expect(app.run).toHaveAttribute("data-run-error", "auth");
  await expect(app.run).toContainText(`Bad key ${markup}`);
  await app.button("Retry").click();
  await app.waitForRun("completed");
  await expect(app.run).not.toHaveAttribute("data-run-error");

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Copy code").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("let a = 1;");
});

test("a reply is followed until the user scrolls up, and finished blocks are left alone", async ({
  app,
  page,
  endpoint,
}) => {
  const { opened, open } = gate();
  const paragraphs = (name: string) => Array.from({ length: 60 }, (_, i) => `${name} ${i}.\n\n`);
  endpoint.reply({ text: paragraphs("Early"), intervalMs: 10, hold: opened, ...call("list_files") });
  endpoint.reply({ text: paragraphs("Late"), intervalMs: 10 });
  await app.start(endpoint);
  await app.send("Talk");
  await expect(page.getByText("Early 2.")).toBeAttached();
  const first = await page.getByText("Early 0.").elementHandle();
  await expect(page.getByText("Early 59.")).toBeInViewport();

  await page.getByText("Early 59.").hover();
  await page.mouse.wheel(0, -10_000);
  await expect(page.getByText("Early 0.")).toBeInViewport();
  open();
  await app.waitForRun("completed");
  await expect(page.getByText("Early 0.")).toBeInViewport();
  expect(await first?.evaluate((element) => element.isConnected)).toBe(true);
  await app.button("Jump to the end").click();
  await expect(page.getByText("Late 59.")).toBeInViewport();
});

test("earlier pages arrive above what is being read", async ({ app, page, endpoint }) => {
  const tools = Array.from({ length: 210 }, (_, i) => ({ name: "grep", args: { pattern: `word-${i}` } }));
  endpoint.reply({ tools }, "Nothing found.", "Still nothing.");
  await app.start(endpoint);
  await app.send("Search");
  await app.waitForRun("completed");
  await app.send("Again");
  await app.waitForRun("completed");
  await page.reload();

  await expect(page.getByText("Still nothing.")).toBeInViewport();
  await expect(app.messages("user")).toHaveText(["Again"]);
  await app.button("Show earlier").click();
  await expect(app.messages("user")).toHaveText(["Search", "Again"]);
  await expect(app.messages("user").first()).not.toBeInViewport();
  await expect(app.button("Show earlier")).toHaveCount(0);
});
