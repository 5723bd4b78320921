// The browser, and not our node, must be what confines a script. So these tests give it its Worker's own globals.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base, expect } from "@playwright/test";
import { App, type Server } from "./support/app.ts";
import { Sandbox, serveHost } from "./support/sandbox.ts";

let host: Server;
base.beforeAll(async () => {
  base.setTimeout(600_000);
  host = await serveHost("sandbox-bare", { "sandbox-node": "e2e/support/bare-node.ts" });
});
base.afterAll(() => host.stop());

const test = base.extend<{ sandbox: Sandbox }>({
  sandbox: async ({ page }, use) => use(await Sandbox.open(page, host.url)),
});

async function inSandbox<Result>(sandbox: Sandbox, probe: (text: string) => Promise<Result>, text = "") {
  const { stdout, stderr } = await sandbox.run("node", { env: { PROBE: `(${probe})(${JSON.stringify(text)})` } });
  expect(stderr).toBe("");
  return JSON.parse(stdout) as Result;
}

async function readStorage() {
  const ways = {
    indexedDB: async () => (await indexedDB.databases()).map(({ name }) => name),
    caches: () => caches.keys(),
    files: async () => [(await (await navigator.storage.getDirectory()).getFileHandle("secret")).name],
    locks: async () => (await navigator.locks.query()).held?.map(({ name }) => name),
  };
  const found = [];
  for (const [name, way] of Object.entries(ways)) {
    try {
      if ((await way())?.includes("secret")) found.push(name);
    } catch {}
  }
  return found;
}

test("a script cannot read the app's storage @fault", async ({ sandbox, page }) => {
  await page.evaluate(async () => {
    await new Promise((resolve) => indexedDB.open("secret").addEventListener("success", resolve));
    await caches.open("secret");
    await (await navigator.storage.getDirectory()).getFileHandle("secret", { create: true });
    await new Promise((held) => navigator.locks.request("secret", () => new Promise(() => held(true))));
  });
  expect(await page.evaluate(readStorage)).toEqual(["indexedDB", "caches", "files", "locks"]);
  expect(await inSandbox(sandbox, readStorage)).toEqual([]);
  expect(await inSandbox(sandbox, async () => [origin, typeof document])).toEqual(["null", "undefined"]);
});

async function tryNetwork(url: string) {
  const ended = (target: EventTarget, ...types: string[]) =>
    new Promise((resolve) => {
      for (const type of types) target.addEventListener(type, resolve);
    });
  const nested = new Blob([`fetch("${url}nested", { mode: "no-cors" }).finally(() => postMessage(0)).catch(() => {})`]);
  const ways = [
    () => fetch(`${url}fetch`, { mode: "no-cors" }),
    () => {
      const request = new XMLHttpRequest();
      request.open("GET", `${url}xhr`, false);
      request.send();
    },
    () => ended(new WebSocket(`${url.replace("http", "ws")}socket`), "error", "close"),
    () => ended(new EventSource(`${url}events`), "error"),
    () => new Function("url", "importScripts(url)")(`${url}script`),
    () => new FontFace("probe", `url(${url}font)`).load(),
    () => ended(new Worker(URL.createObjectURL(nested)), "message", "error"),
  ];
  await Promise.allSettled(ways.map(async (way) => way()));
  return ways.length;
}

test("a script cannot reach the network @fault", async ({ sandbox, context }) => {
  const seen = new Set<string | undefined>();
  const target = createServer((request, response) => {
    if (!/^\/(favicon.ico)?$/.test(request.url ?? "")) seen.add(request.url);
    response.writeHead(200, { "Content-Type": "text/html" }).end();
  });
  await once(target.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(target.address() as AddressInfo).port}/`;
  try {
    const ways = await inSandbox(sandbox, tryNetwork, url);
    expect([...seen]).toEqual([]);

    // Each of those ways does work in a Worker that nothing confines.
    const free = await context.newPage();
    await free.goto(url);
    await free.evaluate((code) => void new Worker(URL.createObjectURL(new Blob([code]))), `(${tryNetwork})("${url}")`);
    await expect.poll(() => seen.size).toBe(ways);
  } finally {
    target.close().closeAllConnections();
  }
});

test.describe("on a host that drops the frame's policy", () => {
  test.use({ serviceWorkers: "block" });

  test("nothing starts, and the error names the header", async ({ page }) => {
    await page.route("**/frames/sandbox.html*", async (route) => {
      const response = await route.fetch();
      const { "content-security-policy": _, ...headers } = response.headers();
      await route.fulfill({ response, headers });
    });
    const started: string[] = [];
    page.on("worker", (worker) => started.push(worker.url()));
    await expect(Sandbox.open(page, host.url)).rejects.toThrow(/not isolated.*Content-Security-Policy/);
    expect(started).toEqual([expect.stringContaining("agent-worker")]);
    await expect(page.locator("iframe")).toHaveCount(0);
  });
});

test("offline, the sandbox starts and is still isolated", async ({ sandbox, page }) => {
  await new App(page, host.url).waitForOffline();
  await host.stop();
  try {
    await page.reload();
    await sandbox.restart();
    expect((await sandbox.run("echo $((6 * 7))")).stdout).toBe("42\n");
    expect(await inSandbox(sandbox, async () => origin)).toBe("null");
  } finally {
    await host.start();
  }
});

async function kernelOf({ page }: Sandbox) {
  return Promise.any(
    page.workers().map(async (worker) => ((await worker.evaluate("name")) === "kernel" ? worker : Promise.reject())),
  );
}

test("a kernel that crashes is reported lost, and a new one starts", async ({ sandbox }) => {
  const waiting = await sandbox.start("read line", { interactive: true });
  await (await kernelOf(sandbox)).evaluate("void setTimeout(() => { throw new Error('crash') })");
  await expect(waiting.result()).rejects.toThrow("the sandbox has stopped");
  await sandbox.restart();
  expect((await sandbox.run("echo back")).stdout).toBe("back\n");
});

test("the watchdog gives up on a kernel that hangs", async ({ sandbox, page }) => {
  const waiting = await sandbox.start("read line", { interactive: true });
  const hang = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
  await (await kernelOf(sandbox)).evaluate(`void setTimeout(() => ${hang})`);
  await expect(waiting.result()).rejects.toThrow("the sandbox has stopped");
  await expect(page.locator("iframe")).toHaveCount(0);
});
