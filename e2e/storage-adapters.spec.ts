// IndexedDB, Web Locks and BroadcastChannel behave as the stand-ins do on which the native tests run.
import { test as base, expect } from "./support/app.ts";
import { buildStorageHost, limitStorage, openStorageHost } from "./support/storage.ts";

let host: string;
base.beforeAll(async () => {
  base.setTimeout(600_000);
  host = await buildStorageHost();
});
// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
const test = base.extend({ dist: ({}, use) => use(host) });

for (const script of ["store", "locks", "bus"]) {
  test(`the browser agrees with storetest on the ${script}`, async ({ page, server }) => {
    const call = await openStorageHost(page, server.url);
    const [real, standIn] = await call<string[][]>(script);
    expect(real.length).toBeGreaterThan(2);
    expect(real).toEqual(standIn);
  });
}

test("the browser's hashes are Go's", async ({ page, server }) => {
  const call = await openStorageHost(page, server.url);
  const [browsers, gos] = await call<number[][][]>("digest");
  expect(gos).toHaveLength(6);
  expect(browsers).toEqual(gos);
});

test("large values come back whole", async ({ page, server }) => {
  const call = await openStorageHost(page, server.url);
  expect(await call("large", 40)).toBe(40);
});

test("a commit past the quota stores nothing, and says that storage is full", async ({ page, server }) => {
  await limitStorage(page, server.url, 1 << 20);
  const call = await openStorageHost(page, server.url);
  expect(await call("put", 4 << 20)).toEqual({ message: "the browser's storage is full", full: true });
  expect(await call("put", 10)).toBe("stored");
});

test("a newer version takes the database over, and the older one says so", async ({ page, server }) => {
  const call = await openStorageHost(page, server.url);
  await call("bus");
  await page.evaluate(
    () => new Promise((opened) => indexedDB.open("tabwright", 1000).addEventListener("success", opened)),
  );
  expect(await call("put")).toEqual({ message: expect.stringContaining("newer version of Tabwright"), full: false });
});
