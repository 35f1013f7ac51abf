// Extensions: commands, hooks, timers and skills. wit/deps/diorama/extension.wit lists the events.

import { explain, find, orFault, orMessage } from "./faults.js";
import { fromTree, toAction } from "./tree.js";
import { fromAtoms, toAtoms } from "./values.js";

/** @import * as wit from "diorama:plugin/extension@0.1.0" */
/** @import { Action, Node } from "./tree.js" */
/** @import { Value } from "./values.js" */

/**
 * A message for the user, alone or with actions to do to the open world.
 * @typedef {string | { message?: string, actions?: Action[] } | void} Answer
 */

/**
 * An entry of the command palette. It is given the tree of the open world, if there is one.
 * @typedef {{ title: string, run: (shown?: Node) => Answer | Promise<Answer> }} Command
 */

/**
 * Sees an event before it happens; the lowest `order` goes first. `run` returns nothing to let it
 * pass, returns a value to replace the entry that may be changed, or throws an `Error` to refuse.
 * @typedef {{ order: number, run: (details: Record<string, Value>) => Value }} Interceptor
 */

/**
 * @typedef {object} Extension
 * @property {Record<string, Command>} [commands] By name.
 * @property {Record<string, (details: Record<string, Value>) => unknown>} [observers]
 *   By event. Each hears of it once it has happened.
 * @property {Record<string, Interceptor>} [interceptors] By event.
 * @property {Record<string, { milliseconds: number, run: () => unknown }>} [timers] By name.
 * @property {string[]} [skills] The texts of skill files.
 */

/**
 * Makes what app.js exports as `extension`. The functions may be async, and throw an `Error` to
 * fail. Variables may be reset between any two calls, so keep what must last with own-data.js.
 * @param {Extension} extension
 */
export function defineExtension(extension) {
  const { commands = {}, observers = {}, interceptors = {}, timers = {}, skills = [] } = extension;
  return {
    /** @type {typeof wit.start} */
    start: () => ({
      commands: Object.entries(commands).map(([name, { title }]) => ({ name, title })),
      hooks: [
        ...Object.keys(observers).map((event) => ({ event })),
        ...Object.entries(interceptors).map(([event, { order }]) => ({ event, order: order ?? 0 })),
      ],
      timers: Object.entries(timers).map(([name, { milliseconds }]) => ({ name, milliseconds })),
      skills,
    }),

    /** @type {(name: string, shown?: wit.Tree) => Promise<wit.Answer>} */
    run: (name, shown) =>
      orFault(async () => {
        const answer = (await find("command", commands, name).run(shown && fromTree(shown))) ?? {};
        const { message, actions = [] } = typeof answer === "object" ? answer : { message: answer };
        return { message: message?.toString(), actions: actions.map(toAction) };
      }),

    /** @type {(name: string) => Promise<void>} */
    tick: (name) =>
      orFault(async () => {
        await find("timer", timers, name).run();
      }),

    /**
     * An observer cannot fail, so its error goes to the plugin's log.
     * @type {(event: string, details: wit.Value) => Promise<unknown>}
     */
    observe: (event, details) =>
      orMessage(() => find("observer", observers, event)(fromAtoms(details))).catch(console.error),

    /** @type {(event: string, details: wit.Value) => Promise<wit.Verdict>} */
    intercept: async (event, details) => {
      try {
        const changed = await find("interceptor", interceptors, event).run(fromAtoms(details));
        if (changed === undefined) return { tag: "proceed" };
        return { tag: "change", val: toAtoms(changed) };
      } catch (error) {
        return { tag: "refuse", val: explain(error) };
      }
    },
  };
}
