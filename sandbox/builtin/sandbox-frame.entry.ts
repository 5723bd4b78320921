// The script of frames/sandbox.html. It starts the kernel's Worker, hands it the page's port, and is then idle: opaque
// frames share a thread, which a preview may stall.

function obstacle(): string | undefined {
  if (origin !== "null") {
    return (
      "its frame is not isolated from the app, because frames/sandbox.html came without its " +
      "Content-Security-Policy header. Reload the page, or make the server send that header"
    );
  }
  if (!crossOriginIsolated) {
    return (
      "its frame has no shared memory. Make the server send the Cross-Origin-Opener-Policy and " +
      "Cross-Origin-Embedder-Policy headers, or try a recent Chrome or Edge"
    );
  }
  if (!("waitAsync" in Atomics && "grow" in SharedArrayBuffer.prototype)) {
    return "this browser lacks Atomics.waitAsync or growable shared memory. Update it";
  }
  return undefined;
}

function receive({ source, data, ports }: MessageEvent<unknown>): void {
  const [control] = ports;
  // Any opaque frame has the origin "null", so only the window tells who is speaking.
  if (source !== parent || parent === window || !control || ports.length > 1 || !(data instanceof Blob)) return;
  removeEventListener("message", receive);
  const failed = obstacle();
  if (failed) {
    control.postMessage({ failed });
    return;
  }
  const kernel = new Worker(URL.createObjectURL(data), { name: "kernel" });
  kernel.postMessage(control, [control]);
  Object.assign(globalThis, { kernel }); // Firefox may collect a Worker that nothing refers to
}

addEventListener("message", receive);

export {};
