// Turns what a plugin throws into the errors of the WIT. An `Error` that escapes is a crash.

/**
 * The message of an `Error`. A `TypeError` or the like is a bug, so it also names the function.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Error)) return String(error);
  if (error.name === "Error") return error.message;
  // The stack's line numbers are those of the bundle, and would mislead.
  const within = error.stack?.match(/^[\w$]+/);
  return within ? `${error} (in ${within[0]})` : String(error);
}

/**
 * Does the work of a function whose error is a string.
 * @template T
 * @param {() => T | Promise<T>} work
 */
export async function orMessage(work) {
  try {
    return await work();
  } catch (error) {
    throw explain(error);
  }
}

/**
 * Does the work of a function whose error is a `fault`.
 * @template T
 * @param {() => T | Promise<T>} work
 */
export function orFault(work) {
  return orMessage(work).catch((message) => Promise.reject({ message }));
}

/**
 * The entry of this name, or else an error that lists the names.
 * @template T
 * @param {string} kind
 * @param {Record<string, T>} entries
 * @param {string} name
 */
export function find(kind, entries, name) {
  if (Object.hasOwn(entries, name)) return entries[name];
  const names = Object.keys(entries).join(", ");
  throw new Error(`there is no ${kind} \`${name}\`; the ${kind}s are [${names}]`);
}
