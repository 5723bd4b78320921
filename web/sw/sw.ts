// The service worker keeps one cache for each build, and answers from them with the app's own headers.
import { buildPrefix } from "./names";

declare const self: ServiceWorkerGlobalScope;
/** Filled in by cmd/build. */
declare const BUILD: {
  version: string;
  urls: { atOnce: string[]; background: string[]; lazy: string[] };
  rules: { source: string; headers: { key: string; value: string }[] }[];
};

const scope = self.registration.scope;
const prefix = buildPrefix(scope);
const ownCache = prefix + BUILD.version;
const pathOf = (url: string): string => new URL(url, scope).pathname.slice(new URL(scope).pathname.length - 1);
const later = [...BUILD.urls.background, ...BUILD.urls.lazy];
const ownPaths = new Set([...BUILD.urls.atOnce, ...later].map(pathOf));
const unhashed = (url: string): string => pathOf(url).replace(/\.[0-9a-f]{12}\./, ".");
const hashed = /^\/[^/]+\.[0-9a-f]{12}\.\w+$|^\/frames\//;

function withHeaders(url: string, response: Response): Response {
  const headers = new Headers(response.headers);
  for (const rule of BUILD.rules) {
    if (!new RegExp(`^${rule.source}$`).test(pathOf(url))) continue;
    for (const { key, value } of rule.headers) headers.set(key, value);
  }
  // Browsers keep compiled wasm only for a response that is passed on untouched.
  const same = [...headers].every(([key, value]) => response.headers.get(key) === value);
  return same && !response.redirected ? response : new Response(response.body, { headers });
}

async function keep(url: string, response: Response): Promise<void> {
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  if (url === "./" && !(await response.clone().text()).includes(BUILD.version)) {
    throw new Error("the server moved on to another version during the download");
  }
  await (await caches.open(ownCache)).put(url, withHeaders(url, response));
}

async function download(url: string): Promise<void> {
  await keep(url, await fetch(url, { priority: "low" }));
}

async function keepMissing(urls: string[]): Promise<void> {
  await Promise.all(urls.map(async (url) => (await caches.match(url, { cacheName: ownCache })) ?? download(url)));
}

/** The lazy files that an earlier build has cached are cached at once too, so that an update loses nothing offline. */
async function precache(): Promise<void> {
  const used = new Set<string>();
  for (const name of await ourCaches()) {
    for (const request of await (await caches.open(name)).keys()) used.add(unhashed(request.url));
  }
  await Promise.all([...BUILD.urls.atOnce, ...later.filter((url) => used.has(unhashed(url)))].map(download));
}

async function ourCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix));
}

/** Deletes the caches of builds that no tab runs. Each tab holds a lock named after its build's cache. */
async function tidy(): Promise<void> {
  const names = await ourCaches();
  const tabs = (await self.clients.matchAll({ includeUncontrolled: true })).filter(
    (client) => client.frameType !== "nested" && client.url.startsWith(scope),
  );
  const held = ((await navigator.locks.query()).held ?? []).filter((lock) => lock.name?.startsWith(prefix));
  const starting = tabs.length > held.length;
  if (starting || self.registration.installing || self.registration.waiting) return;
  for (const name of names) {
    if (name !== ownCache && !held.some((lock) => lock.name === name)) await caches.delete(name);
  }
}

async function respond(event: FetchEvent, path: string): Promise<Response> {
  const { request } = event;
  const own = await caches.match(path === "/" ? scope : request.url, { cacheName: ownCache, ignoreVary: true });
  if (own) return own;
  // A tab that was opened before an update asks for the files of its own version.
  for (const cacheName of await ourCaches()) {
    const older = await caches.match(request.url, { cacheName, ignoreVary: true });
    if (older) return older;
  }
  // The query of the page that ends a sign-in is a secret, which the app's host need not see.
  const unversioned = new URL(request.url).search === "" || path === "/frames/oauth.html";
  const current = unversioned && (await caches.match(request.url, { cacheName: ownCache, ignoreSearch: true }));
  if (current) return current;
  const response = await fetch(request);
  // A file of this build is gone only once another build has taken its place.
  if (response.status === 404) event.waitUntil(self.registration.update());
  else if (later.includes(path.slice(1))) event.waitUntil(keep(request.url, response.clone()));
  return response;
}

/** Answers a preview whose script has set `location`, so that it goes on and its address never reaches the host. */
async function previewPage(): Promise<Response> {
  const url = new URL("frames/preview.html", scope).href;
  const page = (await caches.match(url, { cacheName: ownCache, ignoreSearch: true })) ?? (await fetch(url));
  return new Response(page.body, page);
}

/** Static routes, which not every browser has. */
type Routed = ExtendableEvent & { addRoutes?(rule: object): Promise<void> };

self.addEventListener("install", (event: Routed) => {
  // Otherwise each request to the model would wake this worker and be copied to it, only to be passed on.
  void event.addRoutes?.({ condition: { requestMethod: "POST" }, source: "network" });
  event.waitUntil(precache());
});

// Claiming lets the tab of a first visit load its lazy files offline.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  if (event.data === "activate") event.waitUntil(self.skipWaiting());
  if (event.data === "tidy") event.waitUntil(tidy());
  if (event.data === "background") event.waitUntil(keepMissing(BUILD.urls.background));
  if (event.data?.used) event.waitUntil(keepMissing(later.filter((url) => scope + url === event.data.used)));
  if (event.data === "all") {
    const report = (failure: unknown): void => event.ports[0]?.postMessage(failure ? String(failure) : "");
    event.waitUntil(keepMissing(later).then(report, report));
  }
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const path = pathOf(request.url).replace(/^\/index\.html$/, "/");
  if (request.destination === "iframe" && !(ownPaths.has(path) && path.startsWith("/frames/"))) {
    event.respondWith(previewPage());
  } else if (ownPaths.has(path) || hashed.test(path)) event.respondWith(respond(event, path));
});

/** Brings a tab forward, and has it show the chat that a notification is about. */
async function show(chat: string): Promise<void> {
  const tab = (await self.clients.matchAll({ type: "window" })).find((client) => client.frameType === "top-level");
  tab?.postMessage({ open: chat });
  await (tab ? tab.focus() : self.clients.openWindow(scope));
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.tag));
});
