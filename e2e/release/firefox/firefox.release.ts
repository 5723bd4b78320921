// Playwright drives only its own build of Firefox, so Puppeteer drives the one that users have.
import { execFileSync } from "node:child_process";
import { expect, test } from "../../support/app.ts";
import { call } from "../../support/endpoint.ts";
import { brokenArchive, bug } from "../../support/project.ts";

/**
 * Firefox watches every Worker for its driver, and `new Worker` in a Worker then hangs about one time in twenty, on any
 * page. Users have no driver.
 */
async function stopWatchingWorkers({ connection }) {
  const tree = await connection.send("browsingContext.getTree", { "moz:scope": "chrome" });
  const { result } = await connection.send("script.evaluate", {
    expression: 'ChromeUtils.unregisterProcessActor("WebDriverWorkerListener")',
    target: { context: tree.result.contexts[0].context },
    awaitPromise: false,
  });
  expect(result.type).toBe("success");
}

test("the main job runs in Firefox, and again offline", async ({ server, endpoint }) => {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath:
      process.env.FIREFOX ||
      execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"]).toString().trim(),
    args: ["--remote-allow-system-access"],
    defaultViewport: { width: 1280, height: 720 },
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0, "nimbus.rollouts.enabled": false },
  });
  await stopWatchingWorkers(browser);
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  page.on("console", (message) => message.type() === "error" && console.log(message.text()));
  const say = async (text: string, answer: string) => {
    await page.locator("#message").fill(text);
    await page.keyboard.press("Enter");
    await page.waitForSelector(`[data-role=assistant] ::-p-text(${answer})`);
    await page.waitForSelector("[data-run-state=completed]");
  };
  try {
    await page.goto(server.url);
    await page.locator("#endpoint-url").fill(endpoint.url);
    await page.locator("#endpoint-model").fill(endpoint.model);
    await page.keyboard.press("Enter");
    await page.waitForSelector("#endpoint-url", { hidden: true });
    await (await page.$('input[aria-label="Import project"]'))?.uploadFile(brokenArchive());
    const check = call("verify", { command: "npm test" });
    const fix = call("edit_file", { path: bug.path, old_text: bug.bad, new_text: bug.good });
    endpoint.reply(check, call("read_file", { path: bug.path }), fix, check, "Fixed");
    await say("Fix the bug.", "Fixed");

    await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
    await server.stop();
    await page.reload();
    const html = "<h1></h1><script>document.querySelector('h1').append(6 * 7)</script>";
    endpoint.reply(call("write_file", { path: "index.html", content: html }), check, "Still good");
    await say("Add a page, and check again.", "Still good");
    const exits = [1, 4, 7].map((turn) => /exit code: (\d+)$/.exec(endpoint.requests[turn].results[0])?.[1]);
    expect(exits).toEqual(["1", "0", "0"]);
    const preview = await (await page.waitForSelector("iframe[title=Preview]")).contentFrame();
    await preview.waitForSelector("h1::-p-text(42)");
  } finally {
    await page.screenshot({ path: test.info().outputPath("firefox.png") });
    await browser.close();
  }
});
