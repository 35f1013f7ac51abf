// Converts between nested nodes and the flat trees of the WIT, and likewise for actions.

import { fromAtoms, toAtoms } from "./values.js";

/** @import * as wit from "diorama:plugin/types@0.1.0" */
/** @import { Value } from "./values.js" */

/**
 * An element of an interface, as `diorama show --json` prints it. Any further key is a property,
 * such as a slider's `min`.
 * @typedef {{
 *   role: string, id: string, label?: string, value?: Value, children?: Node[],
 *   [property: string]: Value
 * }} Node
 */

/**
 * What was done to the control `target`. A button's press has no value.
 * @typedef {{ target: string, value?: Value }} Action
 */

/**
 * Flattens a node and all below it for the host.
 * @param {Node} root
 * @returns {wit.Tree}
 */
export function toTree(root) {
  /** @type {wit.Tree} */
  const tree = [];
  /** @type {(node: Node, parent: number) => void} */
  const add = (node, parent) => {
    if (typeof node?.role !== "string" || typeof node.id !== "string") {
      throw new Error(`a node needs a string as its role and its id: ${JSON.stringify(node)}`);
    }
    const { role, id, label, value, children = [], ...others } = node;
    const properties = Object.entries(others)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => ({ name, value: toAtoms(value) }));
    const index = tree.length;
    tree.push({ parent, role, id, label: String(label ?? ""), value: toAtoms(value), properties });
    for (const child of children) add(child, index);
  };
  add(root, 0);
  return tree;
}

/**
 * Reads a tree from the host, and returns its root.
 * @param {wit.Tree} tree
 * @returns {Node}
 */
export function fromTree(tree) {
  /** @type {Node[]} */
  const nodes = [];
  for (const { parent, role, id, label, value, properties } of tree) {
    const others = Object.fromEntries(properties.map((it) => [it.name, fromAtoms(it.value)]));
    const node = { ...others, role, id, label, value: fromAtoms(value), children: [] };
    // The root comes first, and so finds no parent.
    nodes[parent]?.children?.push(node);
    nodes.push(node);
  }
  return nodes[0];
}

/** @type {(action: Action) => wit.Action} */
export const toAction = ({ target, value }) => ({
  target: String(target),
  value: value === undefined ? undefined : toAtoms(value),
});

/** @type {(action: wit.Action) => Action} */
export const fromAction = ({ target, value }) => ({ target, value: value && fromAtoms(value) });
