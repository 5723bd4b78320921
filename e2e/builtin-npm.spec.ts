import { type Registry, registry } from "./support/registry.ts";
import { test as base, expect } from "./support/sandbox.ts";

const test = base.extend<{ registry: Registry }>({ registry });

const manifest = JSON.stringify({ name: "project", scripts: { test: "tape sum.test.js" } }, null, 2);

test("a project fetches its test runner, and runs it", async ({ sandbox, registry }) => {
  await sandbox.restart(registry.url);
  await sandbox.write({
    "package.json": manifest,
    "sum.test.js": `require("tape")("sum", (t) => { t.equal(1 + 1, 2); t.end(); });`,
  });
  expect(await sandbox.run("npm i -DE tape@4.11.0")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("added"),
  });
  expect(JSON.parse(String(await sandbox.read("package.json"))).devDependencies).toEqual({ tape: "4.11.0" });
  expect((await sandbox.run("npm test")).stdout).toContain("# pass  1");

  expect((await sandbox.run("rm -r node_modules && npm ci && npm test")).stdout).toContain("# pass  1");
  expect((await sandbox.run("npm uninstall -s tape; ls node_modules")).stdout).toBe("");
});

test("a tarball with padding after its end is unpacked, and one that is cut short is refused", async ({ sandbox }) => {
  await sandbox.write({ "package.json": manifest, "package/package.json": `{"name":"padded","version":"1.0.0"}` });
  const pack =
    "seq 9999 > package/n; tar czf p.tgz package; head -c 9000 p.tgz > cut.tgz; head -c 512 /dev/zero >> p.tgz";
  expect((await sandbox.run(`${pack}; npm i -s ./p.tgz && cmp package/n node_modules/padded/n`)).code).toBe(0);
  expect((await sandbox.run("npm i ./cut.tgz")).stderr).toContain("unexpected EOF");
});

test("the registry's login goes to the registry, and its redirects are not followed", async ({ sandbox, registry }) => {
  await sandbox.restart(registry.url.replace("//", "//me:hunter2@"));
  registry.own.set("moved", (_, response) => response.writeHead(302, { Location: "/elsewhere" }).end());
  registry.own.set("elsewhere", (_, response) => response.end("{}"));
  const { stdout, stderr } = await sandbox.run("npm install moved; env");
  expect(stderr).toContain("redirect");
  expect(stdout + stderr).not.toContain("hunter2");
  expect(registry.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/moved", `Basic ${btoa("me:hunter2")}`],
  ]);
});

test("a stopped install hangs up, and leaves the project as it was", async ({ sandbox, registry }) => {
  await sandbox.restart(registry.url);
  await sandbox.write({ "package.json": manifest });
  let state = "idle";
  registry.own.set("ms/-/ms-2.1.3.tgz", (_, response) => {
    state = "asked";
    response.on("close", () => {
      state = "hung up";
    });
  });
  const install = await sandbox.start("npm install wrappy@1.0.2 ms@2.1.3");
  await expect.poll(() => state).toBe("asked");
  await install.kill();
  await expect.poll(() => state, { timeout: 10_000 }).toBe("hung up");
  expect((await sandbox.run("ls -A; cat package.json")).stdout).toBe(`package.json\n${manifest}`);
});
