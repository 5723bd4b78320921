// A real llama-server on loopback. What it needs is installed into .cache/live on first use.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, renameSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { expect, root } from "../support/app";

const cache = join(root, ".cache", "live");
const here = import.meta.dirname;
const smallModel = "HuggingFaceTB/SmolLM2-135M-Instruct";

function run(program: string, ...args: string[]) {
  try {
    execFileSync(program, args, { stdio: "inherit" });
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    throw missing ? new Error(`The live test needs ${program} on PATH. See docs/development.md.`) : cause;
  }
}

function installServer() {
  const prefix = join(cache, "llama");
  const program = process.env.LLAMA_SERVER || join(prefix, "bin", "llama-server");
  if (!process.env.LLAMA_SERVER && !existsSync(program)) {
    run("micromamba", "create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", "llama.cpp=*=cpu*");
  }
  return program;
}

function convertModel(name: string) {
  const file = join(cache, `${basename(name)}.gguf`);
  if (!existsSync(file)) {
    const python = join(cache, "python", "bin", "python");
    run("python3", "-m", "venv", join(cache, "python"));
    run(python, "-m", "pip", "install", "--quiet", "-r", join(here, "requirements.txt"));
    run(python, join(here, "convert.py"), name, file);
  }
  return file;
}

/** A larger model is too slow on a CPU at 16 bits. */
function quantize(whole: string) {
  const file = whole.replace(/\.gguf$/, "-Q4_0.gguf");
  if (!existsSync(file)) {
    run(join(dirname(installServer()), "llama-quantize"), whole, `${file}.part`, "Q4_0");
    renameSync(`${file}.part`, file);
  }
  return file;
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

export async function startLlama({ window = 8192, replyTokens = 0 } = {}) {
  mkdirSync(cache, { recursive: true });
  const { LIVE_GGUF: own, LIVE_MODEL: larger } = process.env;
  const file = own || (larger ? quantize(convertModel(larger)) : convertModel(smallModel));
  const llama = { model: basename(file, ".gguf"), key: "sk-live-test-key", window };
  const port = await freePort();
  const settings = {
    model: file,
    alias: llama.model,
    host: "127.0.0.1",
    port,
    "api-key": llama.key,
    "ctx-size": llama.window,
    parallel: 1,
    temp: 0,
    "n-predict": replyTokens || (own || larger ? 2048 : 200),
    ...(own ? {} : { "chat-template-file": join(here, "tools.jinja") }),
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const logFile = join(cache, "llama-server.log");
  const log = openSync(logFile, "w");
  const child = spawn(installServer(), ["--jinja", ...flags], { stdio: ["ignore", log, log] });
  const exited = once(child, "exit");
  const url = `http://127.0.0.1:${port}`;
  const health = () => child.exitCode ?? fetch(`${url}/health`).then(({ status }) => status, String);
  const stop = async () => {
    child.kill();
    await exited;
  };
  try {
    await expect.poll(health, { message: `llama-server starts (see ${logFile})`, timeout: 180_000 }).toBe(200);
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...llama, url, stop };
}
