import streamsProcess from "process/";
import EventEmitter from "../modules/events.ts";
import path from "../modules/path.ts";
import { codeOf, expectType, fileError, invalidType, refusing, systemError, unsupported } from "./errors.ts";
import { context, kindOf, sys } from "./kernel.ts";
import { enqueue, getActiveResourcesInfo, nextTick, now } from "./loop.ts";
import { SIGNALS, signalName, signalNumber } from "./signals.ts";
import { standardStream } from "./stdio.ts";
import { type Callback, defineHidden, type Loose } from "./types.ts";

/** The release whose behaviour this follows. */
export const VERSION = "20.20.2";
export const EXEC_PATH = "/usr/bin/node";
export const USER_ID = 1000;

export const process: Loose = Object.create(Object.create(EventEmitter.prototype));
Reflect.apply(EventEmitter, process, []);

let directory = "/";
let mask = 0o022;
let exitCode: number | string | undefined;

/** The Worker may have been started ahead of time, so its own clock does not tell. */
export let startedAt = 0;

export const currentMask = (): number => mask;

function environment(settings: string[]): Record<string, string> {
  const values: Record<string, string> = {};
  for (const setting of settings) {
    const equals = setting.indexOf("=");
    if (equals > 0) values[setting.slice(0, equals)] = setting.slice(equals + 1);
  }
  return new Proxy(values, { set: (target, name, value) => Reflect.set(target, name, `${value}`) });
}

function chdir(to: string): void {
  expectType(to, "directory", "string");
  const target = path.resolve(to);
  const kind = kindOf(target);
  if (kind !== "directory") throw fileError(kind ? "ENOTDIR" : "ENOENT", "chdir", directory, to);
  directory = sys.realpath(target);
}

function exit(code?: number): void {
  if (code !== undefined) process.exitCode = code;
  if (!process._exiting) {
    process._exiting = true;
    process.emit("exit", Number(exitCode ?? 0));
  }
  process.reallyExit(Number(exitCode ?? 0));
}

function hrtime([seconds, nanos] = [0, 0]): [number, number] {
  const elapsed = Math.round(now() * 1e6) - seconds * 1e9 - nanos;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = (): bigint => BigInt(Math.round(now() * 1e6));

function kill(pid: number, signal?: string | number): true {
  const number = signalNumber(signal);
  try {
    sys.kill(Number(pid), number);
  } catch (error) {
    throw systemError(codeOf(error), "kill");
  }
  return true;
}

/** A Worker cannot measure its memory. Test runners ask in passing, so the answer is "not a number" and no error. */
function memoryUsage(): Record<string, number> {
  return Object.fromEntries(["rss", "heapTotal", "heapUsed", "external", "arrayBuffers"].map((name) => [name, NaN]));
}
memoryUsage.rss = (): number => NaN;

function umask(next?: number | string): number {
  const previous = mask;
  if (next !== undefined) mask = typeof next === "string" ? Number.parseInt(next, 8) : next;
  return previous;
}

function emitWarning(warning: Loose, type?: Loose, code?: Loose): void {
  const options = typeof type === "object" ? type : { type, code };
  let error = warning;
  if (typeof warning === "string") {
    error = Object.assign(new Error(warning), { name: typeof options?.type === "string" ? options.type : "Warning" });
    if (typeof options?.code === "string") error.code = options.code;
    if (options?.detail) error.detail = options.detail;
  } else if (!(warning instanceof Error)) {
    throw invalidType("warning", "of type string or an instance of Error", warning);
  }
  if (error.name === "DeprecationWarning" && process.noDeprecation) return;
  nextTick(() => process.emit("warning", error));
}

function printWarning({ name, message, code, detail }: Loose): void {
  if (process.noProcessWarnings || process.env.NODE_NO_WARNINGS === "1") return;
  const lines = `(node:${process.pid}) ${code ? `[${code}] ` : ""}${name}: ${message}\n${detail ? `${detail}\n` : ""}`;
  process.stderr.write(lines);
}

function forwardSignals(): void {
  const follow = (event: string, caught: boolean): void => {
    if (typeof event !== "string" || !(event in SIGNALS) || process.listenerCount(event) > 0) return;
    if (event === "SIGKILL" || event === "SIGSTOP") throw systemError("EINVAL", "uv_signal_start");
    sys.catchSignal(SIGNALS[event], caught || event === "SIGPIPE");
  };
  process.on("newListener", (event: string) => follow(event, true));
  process.on("removeListener", (event: string) => follow(event, false));
  follow("SIGPIPE", true);
  context.onSignal((signal) => enqueue(() => process.emit(signalName(signal), signalName(signal), signal)));
}

function setExitCode(code: Loose): void {
  if (code != null && (code === "" || typeof code === "boolean" || !Number.isInteger(Number(code)))) {
    throw invalidType("code", "of type number", code);
  }
  exitCode = code ?? undefined;
}

export function loadEnvFile(file = ".env"): void {
  const text = require("../modules/fs/index.ts").default.readFileSync(file, "utf8");
  for (const [name, value] of Object.entries(require("../modules/util/env.ts").parseEnv(text))) {
    process.env[name] ??= value;
  }
}

export function startProcess(): void {
  directory = context.dir;
  startedAt = now();
  const user = (): number => USER_ID;
  Object.assign(process, {
    title: "node",
    version: `v${VERSION}`,
    versions: { node: VERSION, modules: "115", v8: "11.3.244.8" },
    release: { name: "node", lts: "Iron" },
    arch: "x64",
    platform: "linux",
    features: { inspector: false, ipv6: true, tls: false, require_module: true },
    config: { variables: {}, target_defaults: {} },
    pid: context.pid,
    ppid: context.ppid,
    env: environment(context.env),
    argv: [EXEC_PATH],
    argv0: context.args[0],
    execArgv: [],
    execPath: EXEC_PATH,
    // Loaders of native addons look here for the C library, and run ldd if they find no report.
    report: { getReport: () => ({ header: { nodejsVersion: `v${VERSION}` }, sharedObjects: [] }) },
    _exiting: false,
    cwd: () => directory,
    reallyExit: (code: number) => sys.exit(code & 0xff),
    abort: () => sys.exit(128 + SIGNALS.SIGABRT),
    uptime: () => (now() - startedAt) / 1000,
    getBuiltinModule: (id: string) => require("../loader/builtins.ts").loadBuiltin(id),
    binding: (name: string) => {
      throw unsupported(`process.binding('${name}')`);
    },
    // Stack traces already name the lines of the source files that run.
    setSourceMapsEnabled: (enabled: boolean) => Object.assign(process, { sourceMapsEnabled: enabled }) && undefined,
    sourceMapsEnabled: false,
    ...{ getuid: user, geteuid: user, getgid: user, getegid: user, getgroups: () => [USER_ID] },
    ...{ getActiveResourcesInfo, memoryUsage },
    ...{ chdir, exit, hrtime, kill, umask, nextTick, emitWarning, loadEnvFile },
    ...refusing("process", "cpuUsage resourceUsage dlopen setuid setgid"),
  });
  defineHidden(Object.getPrototypeOf(process), { constructor: function process(): void {} as Callback });
  defineHidden(process, { [Symbol.toStringTag]: "process" });
  Object.defineProperty(process, "exitCode", { get: () => exitCode, set: setExitCode, enumerable: true });
  ["stdin", "stdout", "stderr"].forEach((name, fd) => {
    const property = { get: () => standardStream(fd), configurable: true, enumerable: true };
    Object.defineProperty(process, name, property);
    Object.defineProperty(streamsProcess, name, property);
  });
  // readable-stream imports the `process` package, whose own nextTick is a timer.
  Object.assign(streamsProcess, { nextTick });
  process.on("warning", printWarning);
  forwardSignals();
}
