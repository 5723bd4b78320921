import { buildPrefix } from "../sw/names";

/** How often a tab that stays open looks for a new version, at most. */
const UPDATE_INTERVAL_MS = 60 * 60 * 1000;

/** After this long a tab caches every file of its build, since an update takes them off the server. */
const SETTLED_MS = 2 * 60 * 1000;

interface InstallPrompt extends Event {
  prompt(): Promise<unknown>;
}

function cacheLaterFiles(worker: ServiceWorker): void {
  worker.postMessage("background");
  setTimeout(() => worker.postMessage("all"), SETTLED_MS);
  // A first visit and a hard reload fetch files past the service worker.
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
      if (entry.workerStart === 0 && entry.responseStatus === 200) worker.postMessage({ used: entry.name });
    }
  }).observe({ type: "resource", buffered: true });
}

/** The page's side of the service worker, read by browser/pwa. It fires "change". */
export class PWA extends EventTarget {
  #registration?: ServiceWorkerRegistration;
  #prompt?: InstallPrompt;
  /** Another tab has put a newer version in charge. */
  #superseded = false;
  #applying = false;

  constructor() {
    super();
    addEventListener("beforeinstallprompt", (event) => {
      event.preventDefault();
      this.#offer(event as InstallPrompt);
    });
    addEventListener("appinstalled", () => this.#offer(undefined));
    // While this lock is held, the service worker keeps the cache of the same name.
    const build = buildPrefix(new URL(".", location.href).href) + document.documentElement.dataset.build;
    void navigator.locks.request(build, { mode: "shared" }, () => new Promise(() => {}));

    let controller = navigator.serviceWorker?.controller;
    navigator.serviceWorker?.addEventListener("controllerchange", () => {
      if (this.#applying) return location.reload();
      this.#superseded ||= Boolean(controller);
      controller = navigator.serviceWorker.controller;
      this.#changed();
    });
  }

  get offlineReady(): boolean {
    return Boolean(navigator.serviceWorker?.controller ?? this.#registration?.active);
  }

  get updateReady(): boolean {
    return this.#superseded || Boolean(this.#registration?.waiting && this.#registration.active);
  }

  get canInstall(): boolean {
    return this.#prompt !== undefined;
  }

  /** Starts caching the build, or looks for a newer one. */
  register(): void {
    this.#register().catch((error: unknown) => console.warn("Tabwright will not work offline:", error));
  }

  /** Reloads this tab, and no other, into the newest version. */
  applyUpdate(): void {
    const waiting = this.#registration?.waiting;
    if (!waiting) return location.reload();
    this.#applying = true;
    waiting.postMessage("activate");
  }

  /** Caches the files that would otherwise wait for their first use. */
  async cacheAll(): Promise<void> {
    const registration = await navigator.serviceWorker.register("sw.js");
    const worker = registration.active ?? registration.waiting ?? registration.installing;
    const { port1, port2 } = new MessageChannel();
    const failure = await new Promise<string>((resolve) => {
      port1.onmessage = ({ data }): void => resolve(data);
      worker?.addEventListener("statechange", () => worker.state === "redundant" && resolve("the download broke off"));
      worker?.postMessage("all", [port2]);
    });
    if (failure) throw new Error(failure);
  }

  install(): void {
    void this.#prompt?.prompt();
    this.#offer(undefined);
  }

  async #register(): Promise<void> {
    const registration = await navigator.serviceWorker.register("sw.js");
    this.#registration = registration;
    const follow = (): void => registration.installing?.addEventListener("statechange", () => this.#changed());
    registration.addEventListener("updatefound", follow);
    follow();
    this.#changed();
    registration.active?.postMessage("tidy");
    void navigator.serviceWorker.ready.then(({ active }) => cacheLaterFiles(active as ServiceWorker));

    let checked = Date.now();
    document.addEventListener("visibilitychange", () => {
      if (document.hidden || Date.now() - checked < UPDATE_INTERVAL_MS) return;
      checked = Date.now();
      // Being offline is ordinary here.
      registration.update().catch(() => {});
    });
  }

  #offer(prompt: InstallPrompt | undefined): void {
    this.#prompt = prompt;
    this.#changed();
  }

  #changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}
