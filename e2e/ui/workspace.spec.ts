import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "../support/app";
import { call } from "../support/endpoint";
import { addFiles, drop, textFile, treeItem } from "./helpers";

function writeProject(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

test("a folder is picked or dropped, exported, and dropped again as an archive", async ({ app, page }, testInfo) => {
  // A browser lists a dropped folder a hundred entries at a time.
  const many = Object.fromEntries(Array.from({ length: 230 }, (_, i) => [`many/${1000 + i}.txt`, `${i}`]));
  const project = writeProject(testInfo.outputPath("my project"), {
    "src/größe 1.js": "let size = 1;",
    "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="31" height="9"/>`,
    "node_modules/big/index.js": "",
    ".git/HEAD": "ref: refs/heads/main\n",
    ...many,
  });
  const workspace = page.getByRole("region", { name: "Workspace" });
  const freshChat = async () => {
    await expect(workspace).toContainText("234 files");
    await app.button("New chat").click();
    await expect(workspace).toContainText("No files yet");
  };
  await app.open();
  await page.getByLabel("Import folder").setInputFiles(project);
  await freshChat();
  await drop(page, 500, project);
  await expect(workspace).toContainText("234 files");
  const download = page.waitForEvent("download");
  await app.button("Export ZIP").click();
  await (await download).saveAs(testInfo.outputPath("Copy.ZIP"));
  await freshChat();
  await drop(page, 500, testInfo.outputPath("Copy.ZIP"));

  await expect(page.getByRole("treeitem")).toHaveText([".git", "many", "node_modules", "src", "logo.svg"]);
  await treeItem(page, "many").click();
  for (const key of ["End", "ArrowUp", "ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByLabel("File contents")).toHaveText("let size = 1;");
  await app.button("Back to the files").click();
  await expect(page.getByRole("tree")).toBeFocused();
  await expect(treeItem(page, "1229.txt")).toBeInViewport();
  await expect(treeItem(page, "1000.txt")).not.toBeAttached();
  for (const [key, name] of Object.entries({
    Home: ".git",
    ArrowDown: "many",
    End: "logo.svg",
    ArrowUp: "größe 1.js",
  })) {
    await page.keyboard.press(key);
    await expect(treeItem(page, name)).toHaveAttribute("data-cursor", "true");
  }
  await treeItem(page, "logo.svg").click();
  await expect(page.getByRole("img", { name: "logo.svg" })).toHaveJSProperty("naturalWidth", 31);

  await app.importProject({ name: "broken.zip", buffer: Buffer.from("not an archive") });
  await expect(page.getByRole("alert")).toContainText("broken.zip was not imported");
  await expect(workspace).toContainText("234 files");
});

test("a folder that is too large loses only node_modules, and says so", async ({ app, page }, testInfo) => {
  const project = writeProject(testInfo.outputPath("big"), { "a.js": "", ".git/HEAD": "", "node_modules/blob": "" });
  truncateSync(join(project, "node_modules/blob"), 129 << 20);
  await app.open();
  await drop(page, 500, project);
  await expect(page.getByText("Imported big without node_modules, since it was too large.")).toBeVisible();
  await expect(page.getByRole("treeitem")).toHaveText([".git", "a.js"]);

  truncateSync(join(project, "a.js"), 129 << 20);
  await page.getByLabel("Import folder").setInputFiles(project);
  await expect(page.getByRole("alert")).toContainText('"a.js" is larger than');
});

test("files are edited, found and organized, and no edit is lost @fault", async ({ app, page, endpoint }) => {
  const editor = page.getByLabel("File contents");
  const lines = editor.locator(".cm-line");
  const enterPath = async (path: string) => {
    await page.getByLabel("Path", { exact: true }).fill(path);
    await page.keyboard.press("Enter");
  };
  await app.start(endpoint);
  await addFiles(page, { "a.txt": "one\r\ntwo\r\n", "b.bin": "\0\0\x01", "c.go": "package c\n\n// Größe\n" });
  await treeItem(page, "b.bin").click();
  await expect(page.getByText("00000000 00 00 01")).toBeVisible();
  await page.keyboard.press("Control+p");
  await page.getByRole("combobox", { name: "File name" }).fill("atx");
  await page.keyboard.press("Enter");
  await expect(lines).toHaveText(["one", "two", ""]);
  await expect(editor).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("mine");
  await app.button("Back to the files").click();
  await treeItem(page, "a.txt unsaved").click();
  await expect(editor).toBeVisible();
  await page.reload();
  await expect(lines).toHaveText(["one", "mine", ""]);

  endpoint.reply(call("shell_run", { command: "printf 'theirs\\r\\n' > a.txt" }), "Replaced.");
  await app.send("Replace it");
  await expect(page.getByRole("alert")).toContainText("has changed since you opened it");
  await editor.press("Control+s");
  await app.button("Keep mine").click();
  await expect(app.transcript).toContainText("You edited a.txt");
  await editor.press("Control+End");
  await page.keyboard.type("three\n");
  await app.button("Save").click();
  const download = page.waitForEvent("download");
  await app.button("Download file").click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe("one\r\nmine\r\nthree\r\n");

  await page.keyboard.press("Control+Shift+f");
  await page.getByLabel("Text to find").fill("größe");
  await app.button("3 // Größe").click();
  await expect(editor.locator(".hljs-keyword")).toHaveText("package");
  await expect(editor).toBeFocused();
  await page.keyboard.type("Size");
  await expect(lines.nth(2)).toHaveText("// Size");

  await app.button("Back to the files").click();
  await app.button("Find in files").click();
  await treeItem(page, "c.go unsaved").click({ button: "right" });
  await app.button("Rename or move").click();
  await enterPath("a.txt");
  await expect(page.getByRole("alert")).toContainText("exists already");
  await enterPath("src/");
  await expect(treeItem(page, "c.go unsaved")).toHaveAttribute("aria-level", "2");
  await treeItem(page, "a.txt").dragTo(treeItem(page, "src"));
  await expect(app.transcript).toContainText("You moved a.txt to src/a.txt");
  const chooser = page.waitForEvent("filechooser");
  await app.button("Upload files").click();
  await (await chooser).setFiles([textFile("a.txt", "uploaded"), textFile("d.txt", "")]);
  await app.button("Replace").click();
  await expect(treeItem(page, "d.txt")).toBeVisible();
  await page.getByRole("tree").press("End");
  await page.keyboard.press("Delete");
  await app.button("Delete").click();
  await expect(page.getByRole("treeitem")).toHaveText(["src", "a.txt", "c.gounsaved", "d.txt"]);
  await app.button("New file").click();
  await enterPath("new.txt");
  await expect(page.getByRole("group", { name: "Open files" })).toHaveText("a.txtc.gonew.txt");
  await app.button("a.txt").click();
  await expect(lines).toHaveText(["uploaded"]);
});
