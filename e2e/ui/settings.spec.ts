import { expect, test } from "../support/app";
import { addFiles } from "./helpers";

test("an endpoint is contacted only when asked, and several can be kept", async ({ app, page, endpoint }) => {
  const contacted: string[] = [];
  page.context().on("request", (request) => request.url().startsWith(endpoint.url) && contacted.push(request.url()));
  endpoint.models = ["small", "large"];
  await app.start({ url: endpoint.url, key: endpoint.key, model: "small" });
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Endpoints" }).click();
  await app.button("Add endpoint").click();

  await page.getByLabel("Provider").selectOption("Ollama");
  await expect(page.getByLabel("Base URL")).toHaveValue(/:11434/);
  await page.getByLabel("API key").fill("for one vendor only");
  await page.getByLabel("Provider").selectOption("Custom");
  await expect(page.getByLabel("API key")).toBeEmpty();
  await page.getByLabel("Base URL").fill(endpoint.url);
  expect(contacted).toEqual([]);

  await app.button("Fetch list").click();
  await app.button("large").click();
  await expect(page.getByLabel("Model")).toHaveValue("large");
  expect(contacted).toEqual([`${endpoint.url}/models`]);
  endpoint.reply({ status: 401, body: { error: { message: "No such key." } } });
  await app.button("Test connection").click();
  await expect(page.getByRole("alert")).toContainText("No such key.");
  await page.getByLabel("Context window").fill("plenty");
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("not a number of tokens");
  await page.getByLabel("Context window").clear();
  await app.button("Save").click();

  await app.button("large").click();
  await page.getByRole("radio", { name: "small" }).check();
  await page.keyboard.press("Escape");
  endpoint.reply("Hi.");
  await app.send("Hello");
  await app.waitForRun("completed");
  expect(endpoint.requests.map(({ body }) => body.model)).toEqual(["large", "small"]);
});

test("persistent storage is asked for, and the answer shown (fault 13)", async ({ app, page }) => {
  await page.addInitScript(() => {
    const answers = [false, true];
    navigator.storage.persist = async () => answers.shift() ?? false;
  });
  await app.open();
  await addFiles(page, { "precious.txt": "keep me" });
  await app.button("Storage may be cleared").click();
  await expect(page.getByRole("dialog")).toContainText("Persistent storage was refused");
  await expect(page.getByRole("dialog")).toContainText(/[\d.]+ \w+ of [\d.]+ \w+/);
  const download = page.waitForEvent("download");
  await app.button("Export this workspace").click();
  expect((await download).suggestedFilename()).toBe("workspace.zip");
  await app.button("Ask the browser").click();
  await expect(page.getByRole("dialog")).toContainText("Persistent storage was granted");
  await expect(app.button("Storage may be cleared")).toHaveCount(0);
});

test("a write that fails is reported, and the message kept (fault 13) @fault", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  const worker = page.workers().find((candidate) => candidate.url().includes("agent-worker"));
  await worker?.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    };
  });
  await app.composer.fill("Do not lose this");
  await app.composer.press("Enter");
  await expect(page.getByRole("alert").filter({ hasText: "Your message was not sent" })).toContainText(/storage/i);
  await expect(app.composer).toHaveValue("Do not lose this");
  await expect(app.messages("user")).toHaveCount(0);
  expect(endpoint.requests).toEqual([]);
});

test("the theme follows the system until one is chosen", async ({ app, page }) => {
  const [body, white] = [page.locator("body"), "rgb(255, 255, 255)"];
  await page.emulateMedia({ colorScheme: "dark" });
  await app.open();
  await expect(body).not.toHaveCSS("background-color", white);
  await app.button("Settings").click();
  await page.getByLabel("Theme").selectOption("Light");
  await expect(page.getByRole("button", { name: "Save" })).toHaveCount(1);
  await page.reload();
  await expect(body).toHaveCSS("background-color", white);
});
