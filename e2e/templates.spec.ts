// The templates, with the app's server stopped and no registry.
import { type App, expect, type Server, test } from "./support/app.ts";
import { call } from "./support/endpoint.ts";

const patience = { timeout: 240_000 };
test.setTimeout(600_000);

async function goOffline(app: App, server: Server) {
  await app.waitForOffline();
  const cached = () =>
    app.page.evaluate(async () => {
      const assets: Record<string, string> = await (await fetch("assets.json")).json();
      const needed = Object.entries(assets).filter(([name]) => name.startsWith("template-"));
      return (await Promise.all(needed.map(([, url]) => caches.match(url)))).filter(Boolean).length;
    });
  await expect.poll(cached, patience).toBe(4);
  await server.stop();
  await app.page.reload();
}

const todos = `import { Trash } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";

export default function App() {
  const [todos, setTodos] = useState<string[]>([]);
  return (
    <main className="mx-auto grid max-w-md gap-3 p-6">
      <h1 className="text-2xl">To do</h1>
      <form className="flex gap-2" action={(form) => setTodos([...todos, String(form.get("todo"))])}>
        <Input name="todo" aria-label="New to-do" />
        <Button>Add</Button>
      </form>
      <ul>
        {todos.map((todo) => (
          <li key={todo}>{todo} <Trash className="inline size-4" /></li>
        ))}
      </ul>
    </main>
  );
}
`;

test("an agent builds a to-do app from the Website template, and an edit keeps React's state", async ({
  app,
  page,
  server,
  endpoint,
}, info) => {
  await app.start(endpoint);
  await goOffline(app, server);
  await page.getByRole("button", { name: "Website template" }).click();
  await expect(app.preview.getByRole("heading", { name: "Your website" })).toBeVisible(patience);
  await expect(page.getByLabel("Mode", { exact: true })).toHaveValue("website");

  const check = call("verify", { command: "npm run check" });
  const bundles = call("shell_run", { command: "diff -r node_modules/.vite-prebundled node_modules/.vite" });
  const write = call("write_file", { path: "src/App.tsx", content: todos });
  endpoint.reply(bundles, write, check, "The to-do app is there.");
  await app.send("Make it a to-do app.");
  await app.waitForRun("completed", patience.timeout);
  expect(endpoint.requests[1].results[0], "Vite has kept the template's own bundles").toBe("exit code: 0");
  await app.preview.getByLabel("New to-do").fill("Buy milk");
  await app.preview.getByRole("button", { name: "Add" }).click();
  await expect(app.preview.getByRole("listitem")).toHaveText("Buy milk");

  const edit = { path: "src/App.tsx", old_text: 'text-2xl">To do', new_text: 'text-5xl">My list' };
  endpoint.reply(call("edit_file", edit));
  endpoint.always("Renamed.");
  await app.send("Call it My list, in larger type.");
  await expect(app.preview.getByRole("heading", { name: "My list" })).toHaveCSS("font-size", "48px", patience);
  await expect(app.preview.getByRole("listitem")).toHaveText("Buy milk");
  await page.screenshot({ path: info.outputPath("website.png") });
});

test("the Node API template passes its own tests", async ({ app, page, server, endpoint }, info) => {
  await app.start(endpoint);
  await goOffline(app, server);
  await expect(page.getByRole("group", { name: "Templates" })).toBeVisible();
  await page.screenshot({ path: info.outputPath("welcome.png") });
  await page.getByRole("button", { name: "Node API template" }).click();
  endpoint.reply(call("verify", { command: "npm install && npm test" }), "They pass.");
  await app.send("Run the tests.");
  await app.waitForRun("completed", patience.timeout);
  expect(endpoint.requests[1].results[0]).toMatch(/up to date[\s\S]*pass 2[\s\S]*exit code: 0/);
});
