// The loader: checks the browser, compiles app.wasm once, and runs it in the page and in the agent's Worker.
import { Attendant } from "./attendant";
import { client } from "./http";
import { isolate, isolated, isolating } from "./isolate";
import { type Problem, showProblem } from "./problem";
import { type Assets, runProgram, type Start } from "./program";
import { PWA } from "./pwa";
import { findObstacle } from "./support";
import { watch } from "./watchdog";
import { loadWords, t, translateMarkup } from "./words";

/** Filling the offline cache takes a core for a while, so a first visit lets the program start before that. */
const CACHING_DELAY_MS = 1000;

const assets: Assets = JSON.parse(document.getElementById("assets")?.textContent ?? "");
const words = loadWords(assets);

/** Settles once the static page is parsed and its own script has run. */
const parsed = new Promise<unknown>((resolve) => {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation?.domContentLoadedEventStart || document.readyState === "complete") resolve(undefined);
  document.addEventListener("DOMContentLoaded", resolve);
  addEventListener("load", resolve);
});

const worded = Promise.all([words, parsed]).then(([json]) => json && translateMarkup(document.body));

/** Takes a function, since the problem can be put into words only once they have come. */
function stop(problem: () => Problem): void {
  void worded.then(() => showProblem(problem()));
}

function downloadFailed(cause: () => string): void {
  stop(() => ({
    title: t("Tabwright could not be loaded"),
    cause: cause(),
    remedy: t("Check your connection and that the server is running, then reload."),
  }));
}

function crashed(cause: () => string): void {
  stop(() => ({
    title: t("Tabwright has crashed"),
    cause: t("%s The browser's console has the details.", cause()),
    remedy: t("Reload to go on. Saved chats and files are kept, and an interrupted run can be continued."),
  }));
}

async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compileStreaming(response);
}

async function boot(): Promise<void> {
  const compiling = compile(assets["app.wasm"]);
  const worker = new Worker(assets["agent-worker.js"], { name: "agent" });
  const pwa = new PWA();
  worker.onerror = (event: Event): void => {
    if (event instanceof ErrorEvent) crashed(() => t("The agent's Worker stopped: %s", event.message));
    else downloadFailed(() => t("The script of the agent's Worker could not be downloaded."));
  };

  let module: WebAssembly.Module;
  try {
    module = await compiling;
  } catch (error) {
    return downloadFailed(() => t("app.wasm could not be downloaded and compiled: %s", (error as Error).message));
  }
  const http = new MessageChannel();
  const control = new MessageChannel();
  const start: Start = { module, assets, http: http.port2, control: control.port2 };
  worker.postMessage(start, [http.port2, control.port2]);
  watch(worker);

  // go-app routes on what follows this prefix, so the app is "/" under any sub-path.
  const env: Record<string, string> = { GOAPP_ROOT_PREFIX: location.pathname, GOAPP_INTERNAL_URLS: "[]" };
  Object.assign(globalThis, { goappGetenv: (name: string): string | undefined => env[name] });
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) crashed(() => t("The page's program stopped: %s.", error.message));
  });
  await worded;
  const host = {
    assets,
    words: await words,
    pwa,
    attendant: new Attendant(),
    control: control.port1,
    post: client(http.port1),
  };
  setTimeout(() => pwa.register(), navigator.serviceWorker?.controller ? 0 : CACHING_DELAY_MS);
  await runProgram(module, host, () => {});
  crashed(() => t("The page's program exited."));
}

const obstacle = findObstacle();
if (!obstacle) {
  isolated();
  boot().catch((error: unknown) => crashed(() => t("It could not start: %s.", String(error))));
} else if (isSecureContext && globalThis.crossOriginIsolated === false) {
  const shown = worded.then(() => showProblem(isolating()));
  isolate().catch(async () => {
    (await shown)?.remove();
    stop(obstacle);
  });
} else stop(obstacle);
