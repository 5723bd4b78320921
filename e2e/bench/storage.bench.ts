// Snapshots in IndexedDB, with the built-in sandbox. docs/performance.md has the method.
import { Server, onDisk as test } from "../support/app.ts";
import { buildStorageHost, openStorageHost } from "../support/storage.ts";
import { report } from "./report.ts";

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
      console.log(`Of that, starting the empty sandbox: ${start} ms`);
      console.log("Without a target, in ms:", others);
    } finally {
      await server.stop();
    }
  });
}
