import { expect, test } from "../support/app";
import { call } from "../support/endpoint";

const instructions = "Go through notes.txt. Never touch vendor/, and answer in 日本語.";
const notes = Array.from(
  { length: 600 },
  (_, i) => `note ${i}: item_${(i * 7919).toString(16)} の値は ${i * i}\n`,
).join("");

for (const window of [8192, 32_768]) {
  test(`300 turns stay within a window of ${window} tokens`, async ({ app, page, endpoint }) => {
    endpoint.window = window;
    let turn = 0;
    endpoint.always(({ body }) => {
      if (body.tool_choice === "none") return "Done: some reading. Pending: the rest.";
      turn++;
      if (turn === 1) return call("write_file", { path: "notes.txt", content: notes });
      if (turn === 2) return call("shell_run", { command: "echo the password is $((6 * 7))x" });
      if (turn === 300) return call("recall", { query: "password 42x" });
      if (turn > 300) return "Finished.";
      const read = { name: "read_file", args: { path: "notes.txt", start_line: turn, end_line: turn + (turn % 23) } };
      return { tools: turn % 50 ? [read] : [{ name: "grep", args: { pattern: "note" } }, read] };
    });
    await app.start(endpoint);
    await app.send(instructions);
    await app.waitForRun("completed", 110_000);

    const last = endpoint.requests.at(-1);
    expect(turn).toBe(301);
    await expect(app.messages("assistant").last(), "old rows have gone, yet the end is followed").toBeInViewport();
    expect(last?.body.messages[1]).toEqual({ role: "user", content: instructions });
    expect(last?.results[0]).toContain("the password is 42x");
    expect(await page.workers()[0].evaluate("countTokens('Hello, world')")).toBe(3);
    await expect(page.getByRole("region", { name: "RunBoard" })).toContainText(/Compacted \d+ times/);
  });
}
