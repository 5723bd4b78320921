// Snapshots in IndexedDB, with the built-in sandbox. docs/performance.md has the method.
import { test as appTest, Server, onDisk as test } from "../support/app.ts";
import { buildStorageHost, openStorageHost } from "../support/storage.ts";
import { note, report } from "./report.ts";

for (const files of [5000, 50_000]) {
  test(`a workspace of ${files} files`, async ({ page }) => {
    const server = await new Server(await buildStorageHost()).start();
    try {
      const call = await openStorageHost(page, server.url);
      // Whoever reopens a workspace has been here before, so the app's own files are not being cached meanwhile.
      await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
      const { save, restore, start, ...others } = await call<Record<string, number>>("time", files);
      report(`Snapshot after one edit, ${files} files`, save, 20, "ms");
      report(`Reopen a workspace of ${files} files in a sandbox`, restore, files / 5, "ms");
      note("  Of that, starting the empty sandbox", start, "ms");
      console.log("Without a target, in ms:", others);
    } finally {
      await server.stop();
    }
  });
}

appTest("the Website template's files", async ({ app, page, endpoint }) => {
  await app.start(endpoint);
  await app.waitForOffline();
  const began = performance.now();
  await page.getByRole("button", { name: "Website template" }).click();
  await page
    .getByRole("region", { name: "Workspace" })
    .getByText(/\d{4} files/)
    .waitFor();
  note("Website template until it is stored", performance.now() - began, "ms");

  // The browser alone, on the archive in pieces of 4 MiB: no files, no Go and no sandbox.
  await page.goto(`${app.url}icons/icon.svg`);
  const floor = await page.evaluate(async () => {
    const fired = (target: EventTarget, name: string) => new Promise((done) => target.addEventListener(name, done));
    const opening = indexedDB.open("floor");
    opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
    await fired(opening, "success");
    const assets = await (await fetch("../assets.json")).json();
    const began = performance.now();
    const { body } = await fetch(`../${assets["template-website.tgz"]}`);
    const tar = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const pending = [];
    for (let at = 0; at < tar.byteLength; at += 4 << 20) {
      const piece = tar.slice(at, at + (4 << 20));
      const transaction = opening.result.transaction("pieces", "readwrite");
      transaction.objectStore("pieces").put(piece, at);
      transaction.commit();
      pending.push(crypto.subtle.digest("SHA-256", piece), fired(transaction, "complete"));
    }
    await Promise.all(pending);
    return performance.now() - began;
  });
  note("  Floor: the browser inflates, hashes and stores as much", floor, "ms");
});
