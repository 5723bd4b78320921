// The renderer is killed at seeded moments of everything that writes. FAULT_KILLS says how often, and FAULT_SEED when.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { App, test as base, expect } from "../support/app.ts";
import { call, type Endpoint } from "../support/endpoint.ts";
import { type Registry, registry } from "../support/registry.ts";

const test = base.extend<{ registry: Registry }>({ registry });
const kills = Number(process.env.FAULT_KILLS ?? 5);
const killsInAProfile = 10;
const setSize = 1200; // more than one transaction's worth

function seeded(seed: number) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

const blank = "?".repeat(12);
let packed = "";

/** A tar archive whose every file has a blank for the name of its import. It is packed once, since that is slow. */
function blankSet() {
  if (packed) return packed;
  const cwd = test.info().outputPath("import");
  for (const part of ["a", "b"]) {
    mkdirSync(join(cwd, part), { recursive: true });
    for (let i = 0; i < setSize / 2; i++) writeFileSync(join(cwd, part, `${i}.txt`), `import ${blank} ${part}${i}\n`);
  }
  packed = execFileSync("tar", ["cf", "-", "a", "b"], { cwd, encoding: "latin1", maxBuffer: 1 << 24 });
  return packed;
}

/** What the user and the model have been told, and so what must outlast a kill. */
class Trial {
  sent: string[] = [];
  written: string[] = [];
  /** An install was under way at the last kill. */
  installed = false;
  /** The imports that the workspace may hold: the last that is known to be in, and one under way. */
  sets = [""];
  round = 0;

  constructor(
    public app: App,
    readonly endpoint: Endpoint,
  ) {}

  async say(text: string) {
    await this.app.send(text);
    this.sent.push(text);
  }

  importSet(name: string) {
    const buffer = Buffer.from(blankSet().replaceAll(blank, name.padEnd(blank.length)), "latin1");
    return this.app.importProject({ name: `${name}.tar`, buffer });
  }

  /** Returns the lines of all the notes, and the names of the imports that the other files come from. */
  async exported() {
    const downloading = this.app.page.waitForEvent("download");
    await this.app.button("Export ZIP").click();
    const all = execFileSync("unzip", ["-p", await (await downloading).path()], {
      encoding: "utf8",
      maxBuffer: 1 << 26,
    });
    const imported = [...all.matchAll(/^import (\S+) +(\S+)$/gm)];
    expect(new Set(imported.map(([, , file]) => file)).size).toBe(setSize);
    // The file before a note may end without a newline.
    return { notes: all.match(/notes\/[\d-]+\.md$/gm) ?? [], sets: [...new Set(imported.map(([, set]) => set))] };
  }
}

/** Each starts something, and returns for how many milliseconds that is likely to go on. */
const activities: Record<string, (trial: Trial) => Promise<number>> = {
  async run(trial) {
    let step = 0;
    let path = "";
    trial.endpoint.always(({ results }) => {
      if (path && results.length > 0 && !results[0].startsWith("error:")) trial.written.push(path);
      path = `notes/${trial.round}-${step++}.md`;
      if (step % 2) return { ...call("write_file", { path, content: `${path}\n` }), text: "Writing.", chunkSize: 2 };
      return call("shell_run", { command: `echo ${path} > ${path}` });
    });
    await trial.say(`Take notes, round ${trial.round}.`);
    void trial.say(`And more, round ${trial.round}.`).catch(() => {});
    return 1000;
  },

  async snapshot(trial) {
    trial.sets.push(`set-${trial.round}`);
    await trial.importSet(`set-${trial.round}`);
    return 800;
  },

  async restore(trial) {
    const { app, round } = trial;
    const [before] = trial.sets;
    await trial.importSet(`set-${round}`);
    await expect(app.transcript).toContainText(`Added set-${round}.tar`);
    trial.sets = [`set-${round}`, before];
    await app.page.getByRole("tab", { name: "Timeline" }).click();
    const point = app.page.getByRole("listitem").filter({ hasText: `set-${round}.tar` });
    await point.getByRole("button", { name: "Changes" }).click();
    await app.button("Revert all").click();
    await app.button("Restore").click();
    return 400;
  },

  async install(trial) {
    trial.installed = true;
    trial.endpoint.always(() => call("shell_run", { command: "rm -rf node_modules; npm install semver@7.6.0" }));
    await trial.say(`Install, round ${trial.round}.`);
    return 1500;
  },

  async delete(trial) {
    const { app } = trial;
    await app.button("New chat").click();
    await expect(app.messages("user")).toHaveCount(0);
    await app.send("Doomed");
    await app.waitForRun("completed");
    await trial.importSet("doomed");
    await expect(app.page.getByRole("region", { name: "Workspace" })).toContainText(`${setSize} files`);
    const row = app.page.getByRole("navigation").getByRole("listitem").filter({ hasText: "Doomed" });
    await row.hover();
    await row.getByRole("button", { name: "Delete chat" }).click();
    await app.button("Delete").click();
    return 150;
  },
};

async function check(trial: Trial) {
  const { app, endpoint } = trial;
  const chats = app.page.getByRole("navigation").getByRole("listitem");
  const doomed = chats.filter({ hasText: "Doomed" });
  await expect(chats.filter({ hasText: "Begin" })).toBeVisible();
  if (await doomed.isVisible()) {
    await doomed.click();
    await expect(app.messages("user")).toHaveText(["Doomed"]);
    expect((await trial.exported()).sets).toEqual(["doomed"]);
    await doomed.getByRole("button", { name: "Delete chat" }).click();
    await app.button("Delete").click();
    await expect(doomed).toBeHidden();
  }
  await chats.filter({ hasText: "Begin" }).click();
  await app.waitForRun(/interrupted|completed|unverified/);

  const { notes, sets } = await trial.exported();
  expect(notes).toEqual(expect.arrayContaining(trial.written));
  expect(trial.sets.map((name) => [name])).toContainEqual(sets);
  trial.sets = sets;

  const turn = endpoint.requests.length;
  // An install that was cut short must be mended by the next.
  const command = trial.installed
    ? `npm install semver@7.6.0 &>/dev/null; node -p "require('semver').major('4.0.0')"`
    : "echo 4";
  trial.installed = false;
  endpoint.reply(call("shell_run", { command }));
  endpoint.always(`Checked ${trial.round}.`);
  if (await app.button("Continue").isVisible()) await app.button("Continue").click();
  else await trial.say(`Go on, round ${trial.round}.`);
  const { body, results } = await endpoint.request(turn + 1);
  expect(results).toEqual(["4\nexit code: 0"]);
  for (const text of trial.sent) expect(JSON.stringify(body.messages)).toContain(text);
  await app.waitForRun(/completed|unverified/);
  await expect(app.page.getByText(/damaged|not saved/)).toHaveCount(0);
}

// Each profile stands alone, so that --shard can split them.
test.describe.configure({ mode: "parallel" });

for (let first = 0; first < kills; first += killsInAProfile) {
  const last = Math.min(first + killsInAProfile, kills);
  test(`nothing is lost to kills ${first + 1} to ${last}`, async ({ app, context, endpoint, registry }) => {
    test.setTimeout(600_000);
    const random = seeded(Number(process.env.FAULT_SEED ?? 1) * 7919 + first * 104_729);
    const trial = new Trial(app, endpoint);
    await app.start({ ...endpoint, contextWindow: 10_000_000 });
    await app.button("Settings").click();
    await app.page.getByLabel("npm registry").fill(registry.url);
    await app.button("Save").click();
    await trial.importSet("first");
    trial.sets = ["first"];
    endpoint.always("Ready.");
    await trial.say("Begin");
    await app.waitForRun("completed");

    for (trial.round = first; trial.round < last; trial.round++) {
      const [name, activity] = Object.entries(activities)[trial.round % Object.keys(activities).length];
      await test.step(`kill ${trial.round + 1}, in a ${name}`, async () => {
        const { page } = trial.app;
        const devtools = await context.newCDPSession(page);
        await delay(random() * (await activity(trial)));
        void devtools.send("Page.crash").catch(() => {});
        await page.waitForEvent("crash");
        trial.app = new App(await context.newPage(), app.url);
        await page.close();
        await trial.app.open();
        await check(trial);
      });
    }
  });
}
