// The real opencode CLI, started by the real companion, with a scripted endpoint as its model.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { move } from "../../providers/moves.ts";
import { expect } from "../../support/app.ts";
import { test as base } from "../../support/companion.ts";
import { fillConnection } from "../../support/connections.ts";
import { call, Endpoint, type Script } from "../../support/endpoint.ts";
import { treeItem } from "../../ui/helpers.ts";

// The platform's own package, since the install script of opencode-ai would run the CLI with the user's own home.
const programs = join(import.meta.dirname, "node_modules", `opencode-${process.platform}-${process.arch}`, "bin");
const quiet = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE", "CLAUDE_CODE"];

/** opencode's model. Its `replies` are for the task, and not for the request that names the session. */
const test = base.extend<{ replies: Script[] }>({
  replies: async ({ companion }, use) => {
    const model = await new Endpoint().start();
    const replies: Script[] = [];
    model.always((request) => {
      const next = request.body.tools ? (replies.shift() ?? "Nothing is scripted.") : "A title";
      return typeof next === "function" ? next(request) : next;
    });
    const options = { baseURL: model.url, apiKey: model.key };
    await companion.stop();
    companion.env = {
      PATH: [programs, process.env.PATH].join(delimiter),
      ...Object.fromEntries(quiet.map((name) => [`OPENCODE_DISABLE_${name}`, "true"])),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "scripted/scripted",
        enabled_providers: ["scripted"],
        provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { scripted: {} } } },
        permission: { edit: "ask" },
        share: "disabled",
        snapshot: false,
      }),
      // Whatever else it asks for, such as its plugins' packages, ends at the scripted endpoint.
      NPM_CONFIG_REGISTRY: model.url,
      HTTPS_PROXY: new URL(model.url).origin,
      NO_PROXY: "127.0.0.1",
    };
    await companion.start();
    await use(replies);
    await model.stop();
  },
});

test("opencode creates a file through delegate", async ({ app, page, endpoint, companion, replies }, info) => {
  const patient = expect.configure({ timeout: 120_000 });
  const write = (name: string) => call("write", { filePath: name, content: "Hello from opencode\n" });
  const board = page.getByRole("region", { name: "RunBoard" });
  const tasks = board.getByRole("group", { name: "Delegated tasks" }).getByRole("listitem");
  const delegate = (prompt: string) => {
    const result = new Promise<string>((resolve) =>
      endpoint.reply(call("delegate", { provider: "opencode", prompt, risk: "low" }), (request) => {
        resolve(request.results[0]);
        return { hold: true };
      }),
    );
    return app.send(`Have opencode do this: ${prompt}`).then(() => ({ result }));
  };
  const stop = async () => {
    await app.button("Stop").click();
    await app.waitForRun("cancelled");
  };

  await app.start(endpoint);
  await companion.pair(app);
  const dialog = await fillConnection(app, "Coding CLIs", { opencode: true });
  await app.button("Test connection").click();
  await expect(dialog).toContainText("The companion finds opencode");
  await page.screenshot({ path: info.outputPath("form.png") });
  await app.button("Save").click();
  await expect(app.button("Edit Coding CLIs")).toBeVisible();
  await dialog.getByRole("button", { name: "Close", exact: true }).click();
  await move(app, "This computer");

  replies.push(write("hello.txt"), "I created it.");
  const low = await delegate("Create hello.txt with a greeting");
  await patient(app.transcript).toContainText(/opencode asks for permission:.*hello\.txt/s);
  await board.getByRole("button", { name: "Run details" }).click();
  await expect(tasks.first()).toContainText(/Low risk.*> write.*Running/s);
  await page.screenshot({ path: info.outputPath("permission.png") });
  await app.button("Allow once").click();
  expect(await low.result).toMatch(/success: true.*files created: hello\.txt.*I created it\..*exit code: 0$/s);
  expect(readFileSync(join(companion.dir, "hello.txt"), "utf8")).toBe("Hello from opencode\n");
  await expect(treeItem(page, "hello.txt")).toBeVisible();
  await stop();

  replies.push(write("setup.txt"), "I set it up.");
  const high = await delegate("Install what the project needs");
  await patient(app.transcript).toContainText(/opencode asks for permission:.*setup\.txt/s);
  await app.button("Allow once").click();
  await expect(app.button("Accept changes")).toBeVisible();
  await expect(tasks.first()).toContainText("High risk");
  expect(existsSync(join(companion.dir, "setup.txt"))).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.screenshot({ path: info.outputPath("review.png") });
  await app.button("Accept changes").click();
  expect(await high.result).toMatch(/success: true.*risk: high.*files created: setup\.txt/s);
  expect(readFileSync(join(companion.dir, "setup.txt"), "utf8")).toBe("Hello from opencode\n");
  await stop();

  replies.push({ text: "Still thinking", hold: true });
  await delegate("Explain the project");
  await patient(tasks.first()).toContainText("Still thinking");
  await page.setViewportSize({ width: 390, height: 760 });
  await page.screenshot({ path: info.outputPath("phone.png") });
  await stop();
  await expect(tasks.first()).toContainText("Failed");
});
