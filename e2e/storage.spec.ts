// Files in and out, and what becomes of them across reloads, tabs and a full disk.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { App, expect, test } from "./support/app.ts";
import { call, type Endpoint } from "./support/endpoint.ts";
import { limitStorage } from "./support/storage.ts";

/** Runs a script of this machine's bash in the test's own folder. */
function bash(script: string) {
  const cwd = test.info().outputDir;
  mkdirSync(cwd, { recursive: true });
  return execFileSync("bash", ["-ec", script], { cwd, encoding: "utf8", env: { ...process.env, LC_ALL: "C.UTF-8" } });
}

const here = (...path: string[]) => test.info().outputPath(...path);

const makeProject = `umask 022; mkdir -p app/src app/empty; cd app
  printf '\\xef\\xbb\\xbfone\\r\\n' > 'src/größe 字.txt'; head -c 5000 /dev/urandom > logo.bin
  echo 'echo ran' > run.sh; chmod 755 run.sh; ln -s src link`;

const describe = (folder: string) =>
  bash(`cd ${folder}; find . -mindepth 1 -printf '%p %y %m %l\\n' | sort; find . -type f -exec sha256sum {} + | sort`);

const pane = (app: App) => app.page.getByRole("region", { name: "Workspace" });

async function exportTo(app: App, folder: string) {
  const downloading = app.page.waitForEvent("download");
  await app.button("Export ZIP").click();
  await (await downloading).saveAs(here(`${folder}.zip`));
  bash(`unzip -q ${folder}.zip -d ${folder}`);
}

/** Has the agent run a command, and returns what the model is told. */
async function run(app: App, endpoint: Endpoint, command: string) {
  const turn = endpoint.requests.length;
  endpoint.reply(call("shell_run", { command }), `Finished ${turn}.`);
  await app.send(`Run command ${turn}.`);
  await expect(app.messages("assistant").last()).toContainText(`Finished ${turn}.`);
  await app.waitForRun("completed");
  return endpoint.requests[turn + 1].results[0];
}

for (const [name, pack] of Object.entries({
  "app.zip": "touch app/.DS_Store; mkdir __MACOSX; zip -qry app.zip app __MACOSX; rm app/.DS_Store",
  "app.tgz": "tar czf app.tgz app",
})) {
  test(`${name} reaches the sandbox after a reload, and is exported as it came @fault`, async ({
    app,
    page,
    endpoint,
  }) => {
    bash(makeProject);
    bash(pack);
    await app.start(endpoint);
    await app.importProject(here(name));
    await expect(pane(app)).toContainText("4 files");
    await page.reload();
    expect(await run(app, endpoint, "./run.sh; ls link/; ls -d empty")).toBe("ran\ngröße 字.txt\nempty\nexit code: 0");
    await exportTo(app, "out");
    expect(describe("out")).toBe(describe("app"));
  });
}

test("a folder is imported, and an archive that is refused changes nothing @fault", async ({ app, page, endpoint }) => {
  bash(`${makeProject}; rm -r link empty; chmod 644 run.sh
    mkdir ../evil; cd ../evil; echo replaced > run.sh; zip -q ../evil.zip run.sh ../app/logo.bin`);
  await app.start(endpoint);
  const choosing = page.waitForEvent("filechooser");
  await app.button("Add a folder").click();
  await (await choosing).setFiles(here("app"));
  await expect(pane(app)).toContainText("3 files");
  await app.importProject(here("evil.zip"));
  await expect(page.getByText('"../app/logo.bin": the path is outside the workspace')).toBeVisible();
  await exportTo(app, "out");
  expect(describe("out")).toBe(describe("app"));
});

test("what a command writes is saved while it still runs", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  endpoint.reply(call("shell_run", { command: "echo early > note.txt; sleep 600" }));
  await app.send("Start.");
  await expect(pane(app)).toContainText("note.txt");
  await page.reload();
  await app.waitForRun("interrupted");
  expect(await run(app, endpoint, "cat note.txt")).toBe("early\nexit code: 0");
});

test("two tabs work on the same files in turn @fault", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  await run(app, endpoint, "echo 1 > log.txt; echo x > doomed.txt");
  const other = new App(await page.context().newPage(), page.url());
  await other.open();
  await run(other, endpoint, "echo 2 >> log.txt; rm doomed.txt; echo y > second.txt");
  await page.bringToFront();
  await expect(pane(app)).toContainText("second.txt");
  expect(await run(app, endpoint, "echo 3 >> log.txt; ls")).toBe("log.txt\nsecond.txt\nexit code: 0");
  await page.close();
  expect(await run(other, endpoint, "cat log.txt")).toBe("1\n2\n3\nexit code: 0");
});

test.describe("with 2 MiB of storage @fault", () => {
  // The app's offline copy would count against it.
  test.use({ serviceWorkers: "block" });
  test.beforeEach(async ({ app, page, server, endpoint }) => {
    await limitStorage(page, server.url, 2 << 20);
    await app.start(endpoint);
    await run(app, endpoint, "echo saved > kept.txt");
  });

  test("an import that does not fit is refused whole", async ({ app, page, endpoint }) => {
    writeFileSync(here("big.bin"), randomBytes(6 << 20));
    bash("echo replaced > kept.txt; zip -q big.zip kept.txt big.bin");
    await app.importProject(here("big.zip"));
    await expect(page.getByText("storage is full")).toBeVisible();
    expect(await run(app, endpoint, "ls; cat kept.txt")).toBe("kept.txt\nsaved\nexit code: 0");
  });

  test("work that does not fit is shown as not saved, and can be exported", async ({ app, page, server, endpoint }) => {
    bash("head -c 600000 /dev/urandom > seed; zip -q seed.zip seed");
    await app.importProject(here("seed.zip"));
    await expect(pane(app)).toContainText("2 files");
    // The file is moved in whole. Written in place, its beginning would fit, and be saved while the command ran.
    endpoint.reply(call("shell_run", { command: `cat ${"seed ".repeat(10)} > /tmp/big; mv /tmp/big big.bin` }));
    await app.send("Make a large file.");
    await app.waitForRun("failed");
    await expect(app.run).toHaveAttribute("data-run-error", "storage");
    await expect(page.getByText("The newest file changes are not saved")).toBeVisible();
    await expect(pane(app)).toContainText("big.bin");
    await exportTo(app, "out");
    expect(statSync(here("out", "big.bin")).size).toBe(6_000_000);
    expect(readFileSync(here("out", "kept.txt"), "utf8")).toBe("saved\n");

    page.on("dialog", (leaving) => leaving.accept());
    await page.reload();
    // Chromium can go on refusing small writes after one that did not fit.
    await limitStorage(page, server.url, 1 << 30);
    expect(await run(app, endpoint, "for f in *; do echo $f $(wc -c < $f); done; cat kept.txt")).toBe(
      "kept.txt 6\nseed 600000\nsaved\nexit code: 0",
    );
  });
});
