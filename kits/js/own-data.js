// A plugin's settings and private storage. Surfaces have neither. Call these inside your functions:
// the top level of a module runs when the plugin is built.

import * as host from "diorama:plugin/own-data@0.1.0";
import { fromAtoms } from "./values.js";

/** @import { Value } from "./values.js" */

/** The keys that hold something, in order. */
export const keys = () => host.keys();

/**
 * What stands under `plugin.NAME.settings` in the configuration.
 * @returns {Record<string, Value>}
 */
export function settings() {
  return fromAtoms(host.settings());
}

/**
 * What was saved under this key, or `undefined`.
 * @param {string} key
 * @returns {Value}
 */
export function load(key) {
  const bytes = host.get(key);
  return bytes && JSON.parse(new TextDecoder().decode(bytes));
}

/**
 * Stores a value as JSON, at once. `undefined` removes the key.
 * @param {string} key
 * @param {Value} value
 */
export function save(key, value) {
  host.set(key, value === undefined ? undefined : new TextEncoder().encode(JSON.stringify(value)));
}
