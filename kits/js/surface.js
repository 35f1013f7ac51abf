// The short way to write a surface: a view of one value, and what an action does to that value.
// It serves as a widget and as a whole world.

import { find, orFault } from "./faults.js";
import { fromAction, toTree } from "./tree.js";
import { fromAtoms, toAtoms } from "./values.js";

/** @import * as wit from "diorama:plugin/surface@0.1.0" */
/** @import { Action, Node } from "./tree.js" */
/** @import { Value } from "./values.js" */

const SLOT = "state";

/**
 * @template Arguments, State
 * @typedef {object} Widget
 * @property {string} summary What it is, for people and models.
 * @property {Arguments} parameters Their defaults. An argument must be of its default's type,
 *   unless that is null.
 * @property {State} initial The state until the first action.
 * @property {(args: Arguments, state: State) => { nodes: Node[], value?: Value }} view
 *   The nodes to show, each with an id of its own, and what `widget()` returns.
 * @property {(args: Arguments, state: State, action: Action) => State} update Returns the new state.
 */

/**
 * Makes what app.js exports as `surface`. Throw an `Error` to refuse an action.
 * @template {Record<string, Value>} Arguments
 * @template State
 * @param {Widget<Arguments, State>} widget
 */
export function defineWidget(widget) {
  const parameters = Object.entries(widget.parameters).map(([name, it]) => `${name}=${python(it)}`);
  const signature = `widget(${parameters.join(", ")})`;

  /** @type {(program: string, stored: wit.State) => [Arguments, State]} */
  const read = (program, stored) => {
    const slot = stored.find(([name]) => name === SLOT)?.[1];
    // A copy, since `update` may change the state in place.
    const state = fromAtoms(slot?.tag === "single" ? slot.val : toAtoms(widget.initial));
    return [readArguments(program, widget.parameters), state];
  };

  /** @type {(args: Arguments, state: State) => wit.Tree} */
  const draw = (args, state) => {
    const { nodes, value } = widget.view(args, state) ?? {};
    if (!Array.isArray(nodes)) throw new Error("`view` must return { nodes: [...], value }");
    return toTree({ role: "world", id: "world", value, children: nodes });
  };

  /** @type {(program: string, stored: wit.State) => Promise<wit.Tree>} */
  const render = (program, stored) => orFault(() => draw(...read(program, stored)));

  return {
    /** @type {typeof wit.describe} */
    describe: () => [{ group: "Widgets", signature, summary: widget.summary }],

    render,

    /** @type {typeof wit.variables} */
    variables: () => [{ name: SLOT, fields: [] }],

    /** @type {(...args: Parameters<typeof wit.adopt>) => Promise<wit.Outcome>} */
    adopt: async (program, stored) => ({ changes: [], tree: await render(program, stored) }),

    /** @type {(...args: Parameters<typeof wit.handle>) => Promise<wit.Outcome>} */
    handle: (program, stored, _moment, action) =>
      orFault(() => {
        const [args, old] = read(program, stored);
        const state = widget.update(args, old, fromAction(action));
        if (state === undefined) throw new Error("`update` must return the new state");
        return {
          changes: [{ name: SLOT, operation: { tag: "put", val: toAtoms(state) } }],
          tree: draw(args, state),
        };
      }),
  };
}

/**
 * @template {Record<string, Value>} Arguments
 * @param {string} program
 * @param {Arguments} defaults
 * @returns {Arguments}
 */
function readArguments(program, defaults) {
  let given;
  try {
    given = JSON.parse(program);
  } catch {
    given = null;
  }
  if (typeName(given) !== "object") {
    throw new Error("the program must be a JSON object of arguments");
  }
  for (const [name, value] of Object.entries(given)) {
    const expected = typeName(find("parameter", defaults, name));
    if (expected !== "null" && typeName(value) !== expected) {
      throw new Error(`\`${name}\` must be of type ${expected}, but is ${python(value)}`);
    }
  }
  return { ...defaults, ...given };
}

/** @param {Value} value */
function typeName(value) {
  if (value === null || value === undefined) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/**
 * A value as a world's program writes it.
 * @param {Value} value
 * @returns {string}
 */
function python(value) {
  switch (typeName(value)) {
    case "null":
      return "None";
    case "boolean":
      return value ? "True" : "False";
    case "array":
      return `[${value.map(python).join(", ")}]`;
    case "object": {
      const entries = Object.entries(value).map(([key, it]) => `${python(key)}: ${python(it)}`);
      return `{${entries.join(", ")}}`;
    }
    default:
      return JSON.stringify(value);
  }
}
