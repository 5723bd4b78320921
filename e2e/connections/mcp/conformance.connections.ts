// Each client scenario of the conformance suite, played in the real page as a user would.
// docs/tools.md#mcp-servers has the score.
import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { type App, expect, root, test } from "../../support/app.ts";
import type { Endpoint } from "../../support/endpoint.ts";
import { loopback, ServerSettings, useTool } from "../../support/mcp.ts";
import { serveSite } from "../../support/site.ts";
import { start } from "./programs.ts";

const scenarios = `initialize tools_call sse-retry elicitation-sep1034-client-defaults
  auth/metadata-default auth/metadata-var1 auth/metadata-var2 auth/metadata-var3 auth/basic-cimd
  auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined
  auth/scope-step-up auth/scope-retry-limit auth/token-endpoint-auth-basic auth/token-endpoint-auth-post
  auth/token-endpoint-auth-none auth/pre-registration auth/resource-mismatch auth/offline-access-scope
  auth/offline-access-not-supported auth/2025-03-26-oauth-metadata-backcompat auth/2025-03-26-oauth-endpoint-fallback
  auth/client-credentials-jwt auth/client-credentials-basic auth/cross-app-access-complete-flow`.split(/\s+/);

/** docs/tools.md#mcp-servers says why. */
const failing = [
  "auth/2025-03-26-oauth-metadata-backcompat",
  "elicitation-sep1034-client-defaults",
  "auth/client-credentials-jwt",
  "auth/client-credentials-basic",
  "auth/cross-app-access-complete-flow",
];

interface Scenario {
  url: string;
  context: { client_id?: string; client_secret?: string };
}

interface Check {
  id: string;
  status: string;
  details?: { tooEarly?: boolean };
}

/** Signs in if the server asks, and reports whether it is then connected. */
async function connect(settings: ServerSettings): Promise<boolean> {
  const connected = settings.tools.getByText(/takes room in every request|lists no tools/);
  await expect(connected.or(settings.tools.getByRole("alert"))).toBeVisible();
  if (await settings.signInLink.isVisible()) {
    const link = await settings.signInLink.getAttribute("href");
    await settings.signIn();
    await expect(settings.tools.locator(`a[href="${link}"]`)).toHaveCount(0);
    await expect(connected.or(settings.tools.getByRole("alert"))).toBeVisible();
  }
  return connected.isVisible();
}

async function play(app: App, endpoint: Endpoint, name: string, { url, context }: Scenario): Promise<void> {
  // The app has no metadata document of its own, but takes the address of one as its client ID.
  const document = name === "auth/basic-cimd" ? "https://conformance-test.local/client-metadata.json" : "";
  const settings = await ServerSettings.add(app, "MCP server", {
    Name: "Suite",
    Address: url,
    "Client ID": context.client_id ?? document,
    "Client secret": context.client_secret ?? "",
  });
  if (!(await connect(settings)) || (await settings.tools.getByRole("combobox").count()) === 0) return;
  const tool = `mcp__suite__${await settings.tools.locator(".mcp-tool strong").first().innerText()}`;
  await settings.close();
  let result = await useTool(app, endpoint, tool, { a: 2, b: 3 }, "Always allow");
  if (result.includes("sign in to it")) {
    await settings.open("Suite");
    await expect(settings.signInLink).toBeVisible();
    await connect(settings);
    await settings.close();
    result = await useTool(app, endpoint, tool, {});
  }
  if (!failing.includes(name)) expect(result).toMatch(/^\[Untrusted/);
}

for (const name of scenarios) {
  test(`conformance: ${name}`, async ({ app, endpoint }) => {
    await app.start(endpoint);
    let take = (_scenario: Scenario, _response: ServerResponse): void => {};
    const handed = new Promise<[Scenario, ServerResponse]>((resolve) => {
      take = (...both) => resolve(both);
    });
    const handover = await serveSite(async (request, response) => take((await json(request)) as Scenario, response));
    const args = ["client", "--scenario", name, "--command", "node handover.mjs", "--timeout", "280000", "--verbose"];
    const suite = start("conformance", args, { ADD_CORS: "1", HANDOVER: loopback(handover) });
    const [output, log] = [text(suite.child.stdout), text(suite.child.stderr)];
    try {
      const [scenario, response] = await Promise.race([handed, log.then((said) => Promise.reject(new Error(said)))]);
      await play(app, endpoint, name, scenario);
      response.end();
      const checks: Check[] = JSON.parse(await output);
      // How late a retry comes is this machine's doing. That it is not early is the client's.
      const late = ({ id, details }: Check): boolean => id === "client-sse-retry-timing" && details?.tooEarly === false;
      const faults = checks.filter((check) => ["FAILURE", "WARNING"].includes(check.status) && !late(check));
      if (failing.includes(name)) return expect(faults).not.toEqual([]);
      expect(faults).toEqual([]);
      expect(checks.map(({ status }) => status)).toContain("SUCCESS");
    } finally {
      handover.stop();
      await suite.stop();
    }
  });
}

test("conformance: every scenario is played, and the docs have the score", async () => {
  const listed = await text(start("conformance", ["list", "--client"], { ADD_CORS: "1" }).child.stdout);
  expect([...listed.matchAll(/^ +- (\S+)/gm)].map(([, name]) => name).sort()).toEqual(scenarios.toSorted());
  const score = `${scenarios.length - failing.length} of ${scenarios.length}`;
  expect(readFileSync(join(root, "docs", "tools.md"), "utf8")).toContain(score);
});
