// Converts between plain JavaScript data and the flat values of the WIT.

/** @import { Atom } from "diorama:plugin/types@0.1.0" */

/**
 * Plain data: null, a boolean, a number, a string, an array, an object or a {@link Tagged}. A whole
 * number too large to be exact is a bigint, and a map with keys that are not strings is a `Map`.
 * @typedef {any} Value
 */

/** The host takes nothing deeper. This also ends the walk of data that contains itself. */
const MAX_DEPTH = 32;

/** A value with a name that says how to read it: `new Tagged("date", "2027-01-31")`. */
export class Tagged {
  /**
   * @param {string} tag
   * @param {Value} value
   */
  constructor(tag, value) {
    this.tag = tag;
    this.value = value;
  }

  /** JSON has no tags. */
  toJSON() {
    return this.value;
  }
}

/**
 * Flattens a value for the host. `undefined` counts as null.
 * @param {Value} value
 * @returns {Atom[]}
 */
export function toAtoms(value) {
  /** @type {Atom[]} */
  const atoms = [];
  /** @type {(value: Value, depth: number) => void} */
  const add = (value, depth) => {
    if (depth > MAX_DEPTH) {
      throw new Error(`a value contains itself, or is nested more than ${MAX_DEPTH} deep`);
    }
    const [atom, parts = []] = split(value);
    atoms.push(atom);
    for (const part of parts) add(part, depth + 1);
  };
  add(value, 0);
  return atoms;
}

/**
 * @param {Value} value
 * @returns {[Atom, Value[]?]} Its first atom, and the values that follow that.
 */
function split(value) {
  if (value === null || value === undefined) return [{ tag: "nothing" }];
  if (typeof value === "boolean") return [{ tag: "boolean", val: value }];
  if (typeof value === "string") return [{ tag: "text", val: value }];
  if (Number.isSafeInteger(value)) return [{ tag: "integer", val: BigInt(value) }];
  if (typeof value === "number") return [{ tag: "real", val: value }];
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) !== value) throw new Error(`${value} does not fit in 64 bits`);
    return [{ tag: "integer", val: value }];
  }
  if (value instanceof Tagged) return [{ tag: "tagged", val: value.tag }, [value.value]];
  if (Array.isArray(value)) return [{ tag: "sequence", val: value.length }, value];
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind !== "Object" && kind !== "Map") {
    throw new Error(`a value of type ${kind} is not plain data; use a string, an array or an object`);
  }
  const entries = kind === "Map" ? [...value] : Object.entries(value);
  return [{ tag: "mapping", val: entries.length }, entries.flat()];
}

/**
 * Reads a value from the host.
 * @param {Atom[]} atoms
 * @returns {Value}
 */
export function fromAtoms(atoms) {
  let position = 0;
  /** @returns {Value} */
  const take = () => {
    const atom = atoms[position++];
    switch (atom.tag) {
      case "nothing":
        return null;
      case "integer":
        return Number.isSafeInteger(Number(atom.val)) ? Number(atom.val) : atom.val;
      case "tagged":
        return new Tagged(atom.val, take());
      case "sequence":
        return Array.from({ length: atom.val }, take);
      case "mapping": {
        /** @type {[Value, Value][]} */
        const entries = Array.from({ length: atom.val }, () => [take(), take()]);
        const isRecord = entries.every(([key]) => typeof key === "string");
        return isRecord ? Object.fromEntries(entries) : new Map(entries);
      }
      default:
        return atom.val;
    }
  };
  return take();
}
