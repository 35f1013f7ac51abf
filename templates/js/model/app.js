// No real model: it answers with a program that shows the request. Put yours in `reply`, which may
// be `async *reply` and use `fetch`.

import { defineModel } from "./.diorama/model.js";

export const model = defineModel({
  fluency: "strong",
  context: 16_384,

  *reply({ messages }) {
    const request = messages.findLast((message) => message.speaker === "user");
    const [firstLine] = (request?.text ?? "").split("\n");
    yield 'title("Echo")\n';
    // A JSON string is also a Python string.
    yield `show(${JSON.stringify(firstLine)})\n`;
  },
});
