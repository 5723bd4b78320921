import { expect, test } from "@playwright/test";
import { downloadSizes } from "./support/download.ts";

test("downloads stay within their budgets", async () => {
  test.setTimeout(400_000);
  const { page, program, firstScript } = await downloadSizes();
  expect.soft(page, "the page that takes typing").toBeLessThanOrEqual(30_000);
  // Its target of 2.8 MB is missed, so this budget keeps it from growing. docs/performance.md says what bounds it.
  expect.soft(program, "app.wasm").toBeLessThanOrEqual(3_350_000);
  expect.soft(firstScript, "all that a first script needs").toBeLessThanOrEqual(6_000_000);
});
