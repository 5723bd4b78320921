// The main job, from a first visit to a project that is fixed, kept and exported. Only the model is scripted.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { call } from "./support/endpoint.ts";
import { brokenArchive, bug, publishedProject } from "./support/project.ts";

const npmTest = call("verify", { command: "npm test" });
const fix = call("edit_file", { path: bug.path, old_text: bug.bad, new_text: bug.good });

test("a real package is fixed from a chat, and all of it survives a reload with the server stopped", async ({
  app,
  page,
  server,
  endpoint,
}, info) => {
  const contacted = new Set<string>();
  page.context().on("request", (request) => contacted.add(new URL(request.url()).origin));
  await app.start(endpoint);
  await app.importProject(brokenArchive());
  endpoint.reply(
    npmTest,
    call("grep", { pattern: "var CONTROL" }),
    call("read_file", { path: bug.path, start_line: 15, end_line: 25 }),
    fix,
    npmTest,
    "The table of operators had lost `&&`. All tests pass now.",
  );
  await app.send("The tests fail. Please fix the bug.");
  await app.waitForRun("completed");

  const [failing, found, read, edited, passing] = endpoint.requests.slice(1).map(({ results }) => results[0]);
  expect(failing).toMatch(/^not ok[\s\S]*# fail +[1-9][\s\S]*exit code: 1$/m);
  expect(found).toContain("index.js:20");
  expect(read).toContain(bug.bad);
  expect(edited).not.toMatch(/^error:/);
  const native = execFileSync("npm", ["test"], { cwd: publishedProject(), encoding: "utf8" });
  expect(passing.replace(/\s*exit code: 0$/, "").trim()).toBe(native.trim());

  await app.waitForOffline();
  await server.stop();
  await page.reload();
  await expect(app.messages("user")).toHaveText(["The tests fail. Please fix the bug."]);
  await expect(app.messages("assistant").last()).toContainText("All tests pass now.");
  await app.waitForRun("completed");

  endpoint.reply(npmTest, "They still pass.");
  await app.send("Run them again.");
  await expect(app.messages("assistant").last()).toContainText("They still pass.");
  const offline = endpoint.requests[7];
  expect(offline.results).toEqual([passing]);
  expect(offline.body.messages.slice(0, 12)).toEqual(endpoint.requests[5].body.messages);

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  await (await downloading).saveAs(info.outputPath("export.zip"));
  execFileSync("unzip", ["-q", "export.zip", "-d", "export"], { cwd: info.outputDir });
  execFileSync("diff", ["-r", "--no-dereference", publishedProject(), info.outputPath("export")]);
  expect(readFileSync(join(info.outputPath("export"), bug.path), "utf8")).toContain(bug.good);

  contacted.delete("null");
  contacted.delete(new URL(endpoint.url).origin);
  expect([...contacted]).toEqual([new URL(server.url).origin]);
});

test("a run whose tab went away is continued, and no command runs twice @fault", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  endpoint.reply(
    call("shell_run", { command: "echo once >> log.txt" }),
    call("shell_run", { command: "echo under''way; sleep 600" }),
  );
  await app.send("Do the work.");
  await expect(app.transcript).toContainText("underway");
  await page.reload();
  await app.waitForRun("interrupted");

  endpoint.reply(call("read_file", { path: "log.txt" }), "Done.");
  await app.button("Continue").click();
  await app.waitForRun("completed");
  expect(endpoint.requests[2].results).toEqual([expect.stringMatching(/^error:/)]);
  expect(endpoint.requests[3].results[0].match(/once/g)).toHaveLength(1);
});

test("a script finds neither the key nor the app's storage @fault", async ({ app, endpoint }) => {
  await app.start(endpoint);
  // An indirect eval reaches past the Node layer, to the Worker's real global scope.
  const probe = `
    const scope = (0, eval)("this");
    const attempts = {
      indexedDB: () => scope.indexedDB.databases(),
      caches: () => scope.caches.keys(),
      files: () => scope.navigator.storage.getDirectory(),
      locks: () => scope.navigator.locks.query(),
    };
    for (const [name, attempt] of Object.entries(attempts)) {
      console.log(name, await Promise.resolve().then(attempt).then(() => "reached", () => "refused"));
    }`;
  endpoint.reply(
    call("write_file", { path: "probe.mjs", content: probe }),
    call("shell_run", { command: "node probe.mjs" }),
    call("shell_run", { command: "env; cat $(find /workspace /tmp /home /etc -type f) 2>&1; echo searched" }),
  );
  endpoint.always("Done.");
  await app.send("Look around.");
  await app.waitForRun("unverified");
  expect(endpoint.requests[2].results).toEqual([
    "indexedDB refused\ncaches refused\nfiles refused\nlocks refused\nexit code: 0",
  ]);
  expect(endpoint.requests[3].results[0]).toMatch(/PATH=[\s\S]*indexedDB[\s\S]*searched/);
  expect(endpoint.requests[3].headers.authorization).toContain(endpoint.key);
  expect(JSON.stringify(endpoint.requests[3].body)).not.toContain(endpoint.key);
});
