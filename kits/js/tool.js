// Tools: calls that reach outside a world.

import { find, orFault } from "./faults.js";
import { fromAtoms, toAtoms } from "./values.js";

/** @import * as wit from "diorama:plugin/tool@0.1.0" */
/** @import { Value } from "./values.js" */

/**
 * @typedef {object} Tool
 * @property {string} summary What the call does, for people and models.
 * @property {wit.Effect} effect What it does to the outside.
 * @property {object} parameters A JSON Schema of the object of arguments.
 * @property {(args: Record<string, Value>) => Value} call
 * @property {(args: Record<string, Value>, returned: Value) => unknown} [reverse]
 *   Takes back a reversible call.
 */

/**
 * Makes what app.js exports as `tool`. The functions may be async, and throw an `Error` to fail.
 * @param {Record<string, Tool>} tools By name.
 */
export function defineTools(tools) {
  return {
    /** @type {typeof wit.describe} */
    describe: () =>
      Object.entries(tools).map(([name, { summary, effect, parameters }]) => ({
        name,
        summary,
        effect,
        parameters: JSON.stringify(parameters),
      })),

    /** @type {(name: string, args: wit.Value) => Promise<wit.Value>} */
    call: (name, args) =>
      orFault(async () => toAtoms(await find("tool", tools, name).call(fromAtoms(args)))),

    /** @type {(name: string, args: wit.Value, returned: wit.Value) => Promise<void>} */
    reverse: (name, args, returned) =>
      orFault(async () => {
        const tool = find("tool", tools, name);
        if (!tool.reverse) throw new Error(`\`${name}\` cannot be taken back`);
        await tool.reverse(fromAtoms(args), fromAtoms(returned));
      }),
  };
}
