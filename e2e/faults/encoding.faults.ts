// What the page says of a file in an old encoding. runtime/service's tests have what the model is told.
import { expect, test } from "../support/app.ts";
import { treeItem } from "../ui/helpers.ts";

test("a Shift JIS file is named as not UTF-8 when attached, searched and edited", async ({ app, page, endpoint }) => {
  const file = { name: "東京 notes.TXT", mimeType: "text/plain", buffer: Buffer.from("938c8b9e3d310d0a", "hex") };
  await app.start(endpoint);
  await page.getByLabel("Attach files").setInputFiles(file);
  await expect(page.getByLabel("Attachments")).toContainText("not UTF-8");
  await page.getByLabel("Files to upload").setInputFiles(file);
  await treeItem(page, file.name).click();
  await page.getByLabel("File contents").press("Control+End");
  await page.keyboard.insertText("京");
  await expect(page.getByRole("alert")).toContainText("such as Shift JIS or GBK");
  await app.button("Save").click();
  await expect(page.getByText("its encoding cannot hold '京'")).toBeVisible();

  await page.keyboard.press("Control+Shift+f");
  await page.getByLabel("Text to find").fill("東京");
  await expect(page.getByText("Not UTF-8, so matches may be missed: 1 file")).toBeVisible();
});
