// A model that speaks the Anthropic Messages API. The host adds the key to each request, so this
// code never sees it. plugin.toml says how to set it up.

import { defineModel } from "./.diorama/model.js";
import { settings } from "./.diorama/own-data.js";
import { events } from "./events.js";

/** @import { Request } from "./.diorama/model.js" */

const DEFAULTS = {
  url: "https://api.anthropic.com",
  model: "claude-sonnet-4-5",
  "max-tokens": 8192,
};

/** How much of an answer is quoted when it is not the API's own error, such as a proxy's page. */
const QUOTED_CHARACTERS = 200;

export const model = defineModel({
  fluency: "strong",
  context: 200_000,

  async *reply(request) {
    const options = readOptions(request.name);
    const body = await send(request, options);
    for await (const event of events(body)) {
      switch (event.type) {
        case "message_start": {
          const usage = event.message.usage ?? {};
          const cached = usage.cache_read_input_tokens ?? 0;
          const fresh = (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
          Object.assign(request.usage, { prompt: fresh + cached, cached });
          break;
        }
        case "content_block_delta":
        case "ping":
          // An empty piece tells the host that a model which is still thinking has not hung.
          yield event.delta?.text ?? "";
          break;
        case "message_delta":
          request.usage.written = event.usage?.output_tokens ?? 0;
          checkEnding(event.delta.stop_reason, request.name, options.maxTokens);
          break;
        case "message_stop":
          return;
        case "error":
          throw new Error(`the server failed during the reply: ${event.error.message}`);
      }
    }
    throw new Error("the reply was cut off: the connection ended before it did; try again");
  },
});

/** @param {string} plugin */
function readOptions(plugin) {
  const { url, model, "max-tokens": maxTokens, ...others } = { ...DEFAULTS, ...settings() };
  /** @type {(name: string, problem: string) => Error} */
  const wrong = (name, problem) => new Error(`plugin.${plugin}.settings.${name} ${problem}`);

  const [unknown] = Object.keys(others);
  if (unknown) throw wrong(unknown, `is none of ${Object.keys(DEFAULTS).join(", ")}`);
  if (typeof model !== "string" || !model) throw wrong("model", "must be the name of a model");
  if (!Number.isInteger(maxTokens) || maxTokens < 1) {
    throw wrong("max-tokens", "must be a whole number above 0");
  }
  try {
    const endpoint = new URL(`${url.replace(/\/+$/, "")}/v1/messages`);
    if (["http:", "https:"].includes(endpoint.protocol)) return { endpoint, model, maxTokens };
  } catch {
    // The error below says more than the parser's.
  }
  throw wrong("url", `must be an address such as ${DEFAULTS.url}`);
}

/**
 * Starts the reply, and returns its stream.
 * @param {Request} request
 * @param {ReturnType<typeof readOptions>} options
 */
async function send(request, { endpoint, model, maxTokens }) {
  const grant = grantCommand(request.name, endpoint);
  // No temperature is sent, because some models refuse one.
  const body = { model, max_tokens: maxTokens, stream: true, ...conversation(request) };
  let response;
  try {
    response = await fetch(endpoint.href, {
      method: "POST",
      headers: { "anthropic-version": "2023-06-01", "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  } catch {
    // `fetch` fails alike when the host refuses and when the server is down.
    throw new Error(`cannot reach ${endpoint.origin}; if it is not granted yet, run: ${grant}`);
  }
  if (response.status === 200 && response.body) return response.body;

  const reason = reasonIn(await response.text().catch(() => ""));
  const hint = response.status === 401 ? `; check the key, and grant it with: ${grant}` : "";
  throw new Error(`${endpoint.origin} answered HTTP ${response.status}: ${reason}${hint}`);
}

/**
 * The API keeps the system's text apart, refuses blank text, and caches up to a marked block.
 * @param {Request} request
 */
function conversation({ messages, fixedMessages }) {
  const system = [];
  const turns = [];
  for (const [index, { speaker, text }] of messages.entries()) {
    if (!text.trim()) continue;
    const mark = index === fixedMessages - 1 ? { cache_control: { type: "ephemeral" } } : {};
    const block = { type: "text", text, ...mark };
    if (speaker === "system") system.push(block);
    else turns.push({ role: speaker, content: [block] });
  }
  return { system: system.length > 0 ? system : undefined, messages: turns };
}

/**
 * Throws unless the model finished what it was writing.
 * @param {string | null} reason
 * @param {string} plugin
 * @param {number} maxTokens
 */
function checkEnding(reason, plugin, maxTokens) {
  switch (reason) {
    case "refusal":
      throw new Error("the model refused this request; try other words");
    case "max_tokens":
      throw new Error(
        `the reply was cut off at ${maxTokens} tokens; raise plugin.${plugin}.settings.max-tokens`,
      );
    case "model_context_window_exceeded":
      throw new Error("the reply was cut off: the model's context is full; ask for less at once");
  }
}

/** @param {string} body Of an answer that is no reply. */
function reasonIn(body) {
  const quoted = body.replace(/\s+/g, " ").trim().slice(0, QUOTED_CHARACTERS) || "no reason given";
  try {
    return JSON.parse(body).error.message ?? quoted;
  } catch {
    return quoted;
  }
}

/**
 * @param {string} plugin
 * @param {URL} endpoint
 */
function grantCommand(plugin, { origin, hostname }) {
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  const net = isLoopback ? `--net ${origin} --loopback` : `--net ${origin}`;
  return `diorama plugin grant ${plugin} ${net} --secret ANTHROPIC_API_KEY --header x-api-key`;
}
