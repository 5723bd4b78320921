// A scripted OpenAI-compatible endpoint on loopback.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

export interface Message {
  role: string;
  content?: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

export interface ChatRequest {
  body: { model: string; messages: Message[]; stream?: boolean; [field: string]: unknown };
  headers: IncomingHttpHeaders;
  /** The results of the newest turn's tool calls. */
  results: string[];
  /** performance.now() when the request arrived, and when its reply was ended or given up. */
  arrived: number;
  ended?: number;
  /** The client hung up before the reply was over. */
  aborted: boolean;
}

export interface ToolCall {
  name: string;
  /** A string is sent as it is, so that it can be malformed. */
  args: unknown;
}

export interface Streamed {
  reasoning?: string;
  /** A list gives the chunks. */
  text?: string | string[];
  tools?: ToolCall[];
  /** Cuts a text into chunks of this many characters. */
  chunkSize?: number;
  intervalMs?: number;
  /** Holds the stream open after the text, until this settles or, if true, for ever. */
  hold?: Promise<unknown> | true;
  /** Breaks the connection where the last chunk would come. */
  drop?: boolean;
  finishReason?: string;
  usage?: object;
}

export interface Raw {
  status: number;
  body?: string | object;
  headers?: Record<string, string>;
}

export type Reply = string | Streamed | Raw;
export type Script = Reply | ((request: ChatRequest) => Reply | Promise<Reply>);

/** A reply that calls one tool. */
export const call = (name: string, args: unknown = {}): Streamed => ({ tools: [{ name, args }] });

/** Says how a history breaks the rule that each tool call is answered once, straight after it. */
function findUnpaired(messages: Message[]) {
  let open = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool") {
      if (!open.delete(message.tool_call_id ?? "")) return `the tool result ${message.tool_call_id} answers no call`;
    } else if (open.size > 0) break;
    else open = new Set(message.tool_calls?.map(({ id }) => id));
  }
  return open.size > 0 ? `the tool calls ${[...open]} have no result` : undefined;
}

/** Counts in a way of its own, as each vendor does: short pieces of words and numbers, and every other mark. */
function countTokens({ messages, tools }: ChatRequest["body"]) {
  const texts = messages.map(
    ({ content, tool_calls }) => `<|role|>${content ?? ""}${JSON.stringify(tool_calls) ?? ""}`,
  );
  return `${JSON.stringify(tools)}${texts}`.match(/[a-z]{1,8}|\d{1,3}|[^\sa-z\d"]/gi)?.length ?? 0;
}

function chunks(text: string | string[] = [], size = Number.POSITIVE_INFINITY) {
  if (Array.isArray(text)) return text;
  const characters = [...text];
  const pieces = [];
  for (let at = 0; at < characters.length; at += size) pieces.push(characters.slice(at, at + size).join(""));
  return pieces;
}

function sendRaw(response: ServerResponse, { status, body = "", headers }: Raw) {
  response.writeHead(status, { "Content-Type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

const failure = (status: number, message: string): Raw => ({ status, body: { error: { message } } });

export class Endpoint {
  /** The base URL, ending in /v1. */
  url = "";
  key = "sk-scripted-key";
  model = "scripted";
  models = [this.model];
  /** If set, it is in the list of models, usage is reported, and a larger request is refused. */
  window?: number;
  readonly requests: ChatRequest[] = [];
  /** Why each malformed or oversized history was refused. */
  readonly rejected: string[] = [];
  preflights = 0;
  #queue: Script[] = [];
  #fallback: Script = failure(400, "the test has scripted no further reply");
  #calls = 0;
  #server = createServer((request, response) => void this.#handle(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Queues one reply for each coming request. */
  reply(...replies: Script[]) {
    this.#queue.push(...replies);
  }

  /** Answers whenever the queue is empty. */
  always(script: Script) {
    this.#fallback = script;
  }

  /** Waits for the request with that index. */
  async request(index: number) {
    while (this.requests.length <= index) await once(this.#server, "recorded");
    return this.requests[index];
  }

  async #handle(incoming: IncomingMessage, response: ServerResponse) {
    const arrived = performance.now();
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Access-Control-Allow-Headers", incoming.headers["access-control-request-headers"] ?? "*");
    response.setHeader("Access-Control-Expose-Headers", "*");
    response.setHeader("Access-Control-Max-Age", "600");
    const route = `${incoming.method} ${incoming.url}`;
    if (incoming.method === "OPTIONS") {
      this.preflights++;
      return sendRaw(response, { status: 204 });
    }
    if (route === "GET /v1/models") {
      const data = this.models.map((id) => ({ id, object: "model", context_length: this.window }));
      return sendRaw(response, { status: 200, body: { object: "list", data } });
    }
    if (route !== "POST /v1/chat/completions") return sendRaw(response, failure(404, `no route ${route}`));

    const body = (await json(incoming).catch(() => undefined)) as ChatRequest["body"] | undefined;
    if (!body) return sendRaw(response, failure(400, "the body is not JSON"));
    const turn = body.messages.slice(body.messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const results = turn.filter(({ role }) => role === "tool").map(({ content }) => content ?? "");
    const request: ChatRequest = { body, headers: incoming.headers, results, arrived, aborted: false };
    response.on("close", () => {
      request.aborted = !response.writableEnded;
      request.ended ??= performance.now();
    });
    this.requests.push(request);
    this.#server.emit("recorded");

    const tokens = this.window && countTokens(body);
    const oversized = this.window && tokens > this.window && `The maximum context length is ${this.window} tokens.`;
    const fault = oversized || findUnpaired(body.messages);
    if (fault) {
      this.rejected.push(fault);
      return sendRaw(response, failure(400, fault));
    }
    const usage = tokens ? { prompt_tokens: tokens, completion_tokens: 20 } : undefined;
    const script = this.#queue.shift() ?? this.#fallback;
    const reply = typeof script === "function" ? await script(request) : script;
    if (typeof reply === "string") await this.#stream(response, { usage, text: reply });
    else if ("status" in reply) sendRaw(response, reply);
    else await this.#stream(response, { usage, ...reply });
    request.ended ??= performance.now();
  }

  async #stream(response: ServerResponse, reply: Streamed) {
    const send = (delta: object, finish_reason: string | null = null) => {
      const choices = [{ index: 0, delta, finish_reason }];
      response.write(`data: ${JSON.stringify({ object: "chat.completion.chunk", model: this.model, choices })}\n\n`);
    };
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    send({ role: "assistant" });
    const deltas = [
      ...chunks(reply.reasoning, reply.chunkSize).map((reasoning_content) => ({ reasoning_content })),
      ...chunks(reply.text, reply.chunkSize).map((content) => ({ content })),
    ];
    const start = performance.now();
    for (const [index, delta] of deltas.entries()) {
      // Paced from the start, so that late timers do not lower the rate.
      const wait = start + index * (reply.intervalMs ?? 0) - performance.now();
      if (wait > 0) await delay(wait);
      if (response.destroyed) return;
      send(delta);
    }
    if (reply.hold === true) await once(response, "close");
    else if (reply.hold) await reply.hold;
    for (const [index, { name, args }] of (reply.tools ?? []).entries()) {
      const called = { name, arguments: typeof args === "string" ? args : JSON.stringify(args) };
      send({ tool_calls: [{ index, id: `call_${++this.#calls}`, type: "function", function: called }] });
    }
    if (reply.drop) return void response.write("data: {", () => response.destroy());
    send({}, reply.finishReason ?? (reply.tools?.length ? "tool_calls" : "stop"));
    if (reply.usage) response.write(`data: ${JSON.stringify({ choices: [], usage: reply.usage })}\n\n`);
    response.end("data: [DONE]\n\n");
  }
}
