import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error("No Chromium on PATH. Install it, or set CHROMIUM to the browser's program.");
  return found;
}

const executablePath = process.env.CHROMIUM || findChromium();

// The first six load the browser's own toolbar pages, at a second's work for each test. Chromium reads one such list
// only, so the rest repeat what the tests need of Playwright's.
const disabledFeatures = `WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI WebUIReloadButton
  PreloadTopChromeWebUI AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
  HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding ThirdPartyStoragePartitioning
  AvoidCorsURLLoaderRestartOnRedirect OptimizationHints NetworkTimeServiceQuerying AimEnabled PreconnectToSearch`;

const loopbackOnly = {
  executablePath,
  args: [
    "--host-resolver-rules=MAP outside.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    `--disable-features=${disabledFeatures.split(/\s+/)}`,
  ],
};
// Only a remote endpoint that the user names is reason to let the browser out.
const local = /^(https?:\/\/)?(localhost|127\.0\.0\.1)(:|\/|$)/.test(process.env.EVAL_URL || "localhost");
const evalLaunch = local ? loopbackOnly : { executablePath };

/** `make test-slow` runs these, which would take CI past its time. */
const slow = [
  "compat/quick",
  "eval/eval",
  "node-runners",
  "preview/live",
  "preview/remote",
  "preview/vite",
  "python-app",
  "runs/long",
  "runs/unattended",
  "shell",
  "slow/*",
  "templates",
  "webcontainer",
].map((name) => `e2e/${name}.spec.ts`);

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    screenshot: "only-on-failure",
    launchOptions: loopbackOnly,
  },
  projects: [
    { name: "e2e", testMatch: "**/*.spec.ts", testIgnore: slow },
    { name: "slow", testMatch: slow },
    { name: "compat", testMatch: "compat/*.compat.ts" },
    { name: "providers", testMatch: "providers/**/*.providers.ts", timeout: 600_000 },
    { name: "connections", testMatch: "connections/**/*.connections.ts", timeout: 300_000 },
    // All of e2e/faults, whose specs are quick enough for `make test` too, and the specs elsewhere with the tag.
    { name: "faults", testMatch: ["**/*.spec.ts", "faults/*.faults.ts"], grep: /faults\/|@fault/ },
    { name: "release", testMatch: "release/**/*.release.ts", timeout: 900_000 },
    { name: "bench", testMatch: "bench/*.bench.ts", timeout: 600_000 },
    { name: "live", testMatch: "live/*.live.ts", timeout: 1_800_000 },
    {
      name: "eval",
      testMatch: "eval/*.eval.ts",
      timeout: 0,
      use: { actionTimeout: 60_000, screenshot: "off", launchOptions: evalLaunch },
    },
    { name: "stackblitz", testMatch: "stackblitz/*.real.ts", timeout: 1_800_000 },
  ],
});
