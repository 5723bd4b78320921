// Storage that is missing or damaged.
import type { Page } from "@playwright/test";
import { expect, test } from "../support/app.ts";
import { call } from "../support/endpoint.ts";
import { addFiles, treeItem } from "../ui/helpers.ts";
import { agentWorker, exported, writeNote } from "./helpers.ts";

/** Overwrites the first record of a table whose value holds a text. */
function corrupt(page: Page, table: string, text: string) {
  return page.evaluate(
    ([table, text]) =>
      new Promise((resolve, reject) => {
        const opening = indexedDB.open("tabwright");
        opening.onsuccess = () => {
          const transaction = opening.result.transaction(table, "readwrite");
          const cursor = transaction.objectStore(table).openCursor();
          cursor.onsuccess = () => {
            if (!cursor.result) reject(new Error(`no record of ${table} holds ${text}`));
            else if (!new TextDecoder().decode(cursor.result.value).includes(text)) cursor.result.continue();
            else cursor.result.update(new Uint8Array([0, 123, 255]));
          };
          transaction.oncomplete = () => resolve(opening.result.close());
        };
      }),
    [table, text],
  );
}

test("a damaged step or chat is named, and the rest opens, runs and is exported", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "first");
  await app.button("New chat").click();
  await expect(app.messages("user")).toHaveCount(0);
  await writeNote(app, endpoint, "second");
  await corrupt(page, "chats", '"title":"first"');
  await corrupt(page, "events", "write_file");
  await corrupt(page, "events", "write_file");
  await page.reload();
  await expect(page.getByText("the stored record of a chat is damaged")).toBeVisible();
  await expect(app.transcript).toContainText("A stored step here is damaged");
  await expect(app.messages("user")).toHaveText(["second"]);
  expect(await exported(app, "note.md")).toBe("second");
  endpoint.reply("Still here.");
  await app.send("Go on.");
  await expect(app.messages("assistant").last()).toContainText("Still here.");
});

test.describe("without the offline copy", () => {
  test.use({ serviceWorkers: "block" });
  const before = (page: Page, script: string) =>
    page.context().route("**/agent-worker.*.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${script};${await response.text()}` });
    });

  test("a database that cannot be opened is named", async ({ app, page }) => {
    await before(page, `indexedDB.open = () => { throw new DOMException("Access is denied", "SecurityError"); }`);
    await app.open();
    await expect(page.getByText(/cannot open its storage.*Let this site store data/).first()).toBeVisible();
  });
});

test("a damaged file is named, the others are exported, and adding it again mends it", async ({
  app,
  page,
  endpoint,
}) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "kept");
  await addFiles(page, { "hurt.txt": "soon damaged" });
  await expect(treeItem(page, "hurt.txt")).toBeVisible();
  await corrupt(page, "blobs", "soon damaged");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText(/hurt.txt.*the saved copy is damaged/);
  expect(await exported(app)).toBe("kept");
  await expect(page.getByText("all but these, whose saved copy is damaged: hurt.txt")).toBeVisible();

  await addFiles(page, { "hurt.txt": "soon damaged" });
  endpoint.reply(call("shell_run", { command: "cat hurt.txt" }), "Mended.");
  await app.send("Read it.");
  expect((await endpoint.request(3)).results).toEqual(["soon damaged\nexit code: 0"]);
});

test("a workspace whose record is damaged is named, and its files can be downloaded", async ({
  app,
  page,
  endpoint,
}) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "kept");
  await corrupt(page, "workspaces", "provider");
  await page.reload();
  await expect(page.getByText("This workspace could not be opened")).toBeVisible();
  await expect(app.messages("user")).toHaveText(["kept"]);
  expect(await exported(app, "note.md", "Download what can be read")).toBe("kept");
  await app.button("New chat").click();
  await expect(app.messages("user")).toHaveCount(0);
  await writeNote(app, endpoint, "elsewhere");
});

test("a database that goes away under a run fails it, and the sandbox's files are exported", async ({
  app,
  page,
  endpoint,
}) => {
  await app.start(endpoint);
  await writeNote(app, endpoint, "kept");
  endpoint.reply(async () => {
    await agentWorker(page).evaluate(() => {
      IDBDatabase.prototype.transaction = () => {
        throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
      };
    });
    return call("write_file", { path: "unrecorded.md", content: "never" });
  });
  await app.send("More.");
  await expect(app.run).toHaveAttribute("data-run-error", "storage");
  await expect(page.getByText("Connection to Indexed Database server lost").first()).toBeVisible();
  expect(await exported(app)).toBe("kept");
});
