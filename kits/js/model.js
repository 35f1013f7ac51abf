// Models that write a reply from start to end, with none of the abilities that steer one.

import { orMessage } from "./faults.js";

/** @import * as chat from "diorama:plugin/chat@0.1.0" */

/**
 * @typedef {object} Request
 * @property {string} name The name by which the user chose the model.
 * @property {chat.Message[]} messages The conversation to continue as the assistant.
 * @property {number} fixedMessages How many of the first are the same in every request.
 * @property {chat.Sampling} sampling As it was for the first piece.
 * @property {chat.TokenCounts} usage Keep these counts up to date, if you know them.
 */

/**
 * @typedef {object} Model
 * @property {chat.Fluency} fluency How much it must be told in order to write programs.
 * @property {number} context The most tokens in a prompt and its reply together.
 * @property {(request: Request) => Generator<string> | AsyncGenerator<string>} reply
 *   Yields the text piece by piece. The host's limit on time is for each piece, which may be empty.
 */

/**
 * Makes what app.js exports as `model`. Throw an `Error` to fail.
 * @param {Model} model
 */
export function defineModel(model) {
  class Completion {
    #request;
    /** @type {ReturnType<Model["reply"]> | undefined} */
    #pieces;

    /**
     * @param {string} name
     * @param {chat.Prompt} prompt
     */
    constructor(name, prompt) {
      this.#request = { name, ...prompt, usage: { prompt: 0, cached: 0, written: 0 } };
    }

    /** @param {chat.Sampling} sampling */
    next(sampling) {
      return orMessage(async () => {
        this.#pieces ??= model.reply({ ...this.#request, sampling });
        const { done, value } = await this.#pieces.next();
        if (done) return undefined;
        if (typeof value !== "string") throw new Error("`reply` must yield strings");
        return value;
      });
    }

    force() {
      throw "this model does not go on from a reply that has been begun";
    }

    rewind() {
      throw "this model cannot take back what it has written";
    }

    constrain() {
      throw "this model's text cannot be constrained";
    }

    draft() {}

    usage() {
      return this.#request.usage;
    }

    /** Runs the `finally` blocks of a reply that the host has dropped. */
    [Symbol.dispose ?? Symbol.for("dispose")]() {
      orMessage(async () => this.#pieces?.return(undefined)).catch(console.error);
    }
  }

  return {
    Completion,

    /** @type {() => chat.Profile} */
    describe: () => ({ abilities: {}, fluency: model.fluency, context: model.context }),

    /** @type {(name: string, prompt: chat.Prompt) => Completion} */
    complete: (name, prompt) => new Completion(name, prompt),
  };
}
