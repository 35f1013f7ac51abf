// A counter. A program shows it with `widget("NAME", label="Count", step=1)`.

#include <diorama/widget.h>

#include <string.h>

// Draws the state, and returns what `widget()` returns.
static Value view(Node *page, Value arguments, Value state) {
    const char *label = dio_get_text(arguments, "label", "Count");
    Value count = dio_number(state.number);
    dio_add(page, (Node){.role = "metric", .id = "count", .label = label, .value = count});
    dio_add(page, (Node){.role = "button", .id = "add", .label = "Add"});
    return count;
}

// Returns the state after an action. At first it is none, whose number is 0.
static Value update(Value arguments, Value state, Action action) {
    if (strcmp(action.target, "add") == 0) {
        return dio_number(state.number + dio_get_number(arguments, "step", 1));
    }
    return state;
}

const Widget widget = {
    .parameters = "label=\"Count\", step=1",
    .summary = "A counter with a button. Returns the count.",
    .view = view,
    .update = update,
};
