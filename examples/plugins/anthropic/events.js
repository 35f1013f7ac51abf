// Reads server-sent events as the Messages API writes them: one line of JSON each.

/**
 * Yields each event's data, and ends when the connection closes or breaks.
 * @param {ReadableStream<Uint8Array>} body
 * @returns {AsyncGenerator<any>}
 */
export async function* events(body) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  try {
    for (;;) {
      const chunk = await reader.read().catch(() => undefined);
      if (!chunk || chunk.done) return;
      const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("data:")) yield parse(line.slice("data:".length));
      }
    }
  } finally {
    // Cancelling fails only if the stream is broken already.
    reader.cancel().catch(() => {});
  }
}

/** @param {string} data */
function parse(data) {
  try {
    return JSON.parse(data);
  } catch {
    throw new Error("the server sent an event that is not JSON; does it speak the Messages API?");
  }
}
