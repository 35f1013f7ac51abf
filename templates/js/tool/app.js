// A tool that counts words. Try it with `diorama plugin call NAME count-words '["a b c"]'`.

import { defineTools } from "./.diorama/tool.js";

export const tool = defineTools({
  "count-words": {
    summary: "Counts the words in a text.",
    effect: "read-only",
    parameters: {
      type: "object",
      properties: { text: { type: "string" } },
      required: ["text"],
    },

    call({ text }) {
      if (typeof text !== "string") throw new Error("`text` must be a string");
      return { words: text.match(/\S+/g)?.length ?? 0 };
    },
  },
});
