// A counter. A program draws it with `widget(NAME, label="Cups", step=2)`.

import { defineWidget } from "./.diorama/surface.js";

export const surface = defineWidget({
  summary: "A counter with a button. Returns the count.",
  parameters: { label: "Count", step: 1 },
  initial: 0,

  view({ label }, count) {
    const nodes = [
      { role: "metric", id: "count", label, value: count },
      { role: "button", id: "add", label: "Add" },
    ];
    return { nodes, value: count };
  },

  update({ step }, count, action) {
    return action.target === "add" ? count + step : count;
  },
});
