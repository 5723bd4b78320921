import type { Page } from "@playwright/test";
import { expect, test } from "../support/app";
import { call } from "../support/endpoint";
import { addFiles, gate } from "../ui/helpers";

const boardOf = (page: Page) => page.getByRole("region", { name: "RunBoard" });
const group = (page: Page, name: string) => boardOf(page).getByRole("group", { name, exact: true });
const write = (path: string, content: string) => call("write_file", { path, content });
const plan = (...statuses: string[]) =>
  call("update_plan", { items: statuses.map((status, i) => ({ title: ["Mend <b>sum</b>", "Test it"][i], status })) });

test("unproven work is named as such, and proven work shows its evidence", async ({ app, page, endpoint }) => {
  const check = call("verify", { command: "sh test/sum.sh" });
  await app.start(endpoint);
  endpoint.reply(
    write("sum.sh", "echo 2"),
    write("test/sum.sh", '[ $(sh sum.sh) = 3 ] || { echo "not ok sum"; exit 1; }'),
  );
  endpoint.reply(call("verify", { command: "sh test/sum.sh || true" }));
  endpoint.always("All done.");
  await app.send("Write it.");
  await app.waitForRun("unverified");
  await expect(app.run).toContainText("Not verifiedCode was changed, and no check of it counts.");

  const usage = {
    prompt_tokens: 3000,
    completion_tokens: 50,
    prompt_tokens_details: { cached_tokens: 2500 },
    cost: 0.25,
  };
  endpoint.reply(plan("in_progress", "pending"), check, write("sum.sh", "echo 3"), write("test/more.sh", ""), check);
  endpoint.reply(plan("done", "done"), { text: "Mended.", usage });
  await app.send("Prove it.");
  await app.waitForRun("completed");
  await page.reload();
  await expect(app.run).toContainText("sh test/sum.sh passed at revision 4.");
  await expect(app.run).toContainText("Tests changed by this run: test/more.sh");
  await expect(app.run).toContainText("Before any change, sh test/sum.sh failed: not ok sum");

  await expect(boardOf(page)).toContainText(/Plan: 2 of 2 done.*Check passed.*\$0.25/);
  await app.button("Plan: 2 of 2 done").click();
  await expect(group(page, "Plan")).toContainText("Mend <b>sum</b>");
  await expect(group(page, "Evidence").getByRole("listitem")).toHaveText([
    "sh test/sum.shPassedrevision 4",
    /Failed before any changenot ok sumrevision 2/,
    /Does not count: it masks the exit code of sh/,
  ]);
  await expect(group(page, "Usage")).toContainText("Cached2.5k");
  await expect(group(page, "Context")).toContainText("of 32.8k tokens");

  endpoint.reply(call("shell_run", { command: "echo >> NOTES.md" }));
  await app.send("Add a note.");
  await expect(group(page, "Evidence")).toContainText("Passed, but files have changed since");
  await app.waitForRun("completed");
  await expect(app.run).toHaveText("Done");
});

test("a run stops showing as verified once the files are edited or restored", async ({ app, page, endpoint }) => {
  const prove = async (number: number) => {
    endpoint.reply(write("sum.sh", `echo ${number}`), call("verify", { command: "sh sum.sh" }), "Written.");
    await app.send(`Write ${number}.`);
    await app.waitForRun("completed");
    await expect(app.run).toContainText("Done and verified");
  };
  const outdated = "Done, but not verified on the present files";
  await app.start(endpoint);
  await prove(1);
  await addFiles(page, { "mine.sh": "exit 1" });
  await expect(app.run).toHaveText(`${outdated}sh sum.sh passed at revision 1.`);
  await page.reload();
  await expect(app.run).toContainText(outdated);
  await expect(app.run).toHaveAttribute("data-run-state", "completed");

  await prove(2);
  await page.keyboard.press("Control+Shift+H");
  await page.getByRole("button", { name: "Review run" }).first().click();
  await app.button("Revert sum.sh").click();
  await app.button("Restore").click();
  await expect(app.run).toContainText(outdated);
});

test("a subagent's steps unfold, and its budget from Settings pauses it", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Runs" }).click();
  await page.getByRole("group", { name: "Each subagent" }).getByLabel("Turns").fill("2");
  await page.getByLabel("Tokens").fill("50000");
  await app.button("Save").click();

  const reporting = gate();
  const tasks = [
    { role: "explore", task: "Find the parser" },
    { role: "implement", task: "Mend the parser" },
  ];
  endpoint.reply(call("subagents", { tasks }), call("grep", { pattern: "needle" }), call("list_files"));
  endpoint.reply({ text: "There is none.", hold: reporting.opened }, "Nothing to mend.", "Over.");
  await app.send("Split it.");
  await app.waitForRun("waiting");
  await expect(app.transcript).toContainText("A subagent has used its budget of 2 turns.");
  await expect(boardOf(page)).toContainText("1 subagent");
  await app.button("Run details").click();
  const children = group(page, "Subagents");
  await expect(children).toContainText("2 of 2 turns · 2 of 50 calls · 0 of 5 minutes");
  await expect(group(page, "Budgets")).toContainText("2 of 90 turns");
  await expect(children).not.toContainText("needle");
  await children.getByRole("button", { name: "Find the parser" }).click();
  await expect(children).toContainText("needle");

  await app.button("Go on for 50,000 more tokens").click();
  await expect(children).toContainText("There is none.");
  await expect(group(page, "Budgets")).toContainText("pauses after 50k tokens more");
  reporting.open();
  await app.waitForRun("completed");
  await children.getByRole("button", { name: "Mend the parser" }).click();
  await expect(children).toContainText("Nothing to mend.");
  await expect(children).not.toContainText("needle");
  await expect(app.messages("assistant")).toHaveText(["Over."]);
});
