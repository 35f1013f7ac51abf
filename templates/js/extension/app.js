// Counts actions, and trims what is typed. Try it with `diorama plugin run NAME count`.

import { defineExtension } from "./.diorama/extension.js";
import { load, save } from "./.diorama/own-data.js";

const count = () => load("actions") ?? 0;

export const extension = defineExtension({
  commands: {
    count: { title: "Count the actions", run: () => `${count()} actions so far` },
  },

  observers: {
    action: () => save("actions", count() + 1),
  },

  interceptors: {
    action: {
      order: 0,
      // Return a new value, return nothing to keep it, or throw an error to refuse the action.
      run({ value }) {
        if (typeof value === "string") return value.trim();
      },
    },
  },
});
