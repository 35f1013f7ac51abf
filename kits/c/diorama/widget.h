// The short way to write a surface: a view of one stored value, and what an action does to that
// value. It serves as a widget and as a whole world.
//
// Include this in one file only, since it defines the exports, and define `widget` there.
#pragma once

#include "wire.h"

/// `arguments` is a map, and `state` is none at first.
typedef struct {
    /// The parameters with their defaults, as Python writes them: `label="Count", step=1`.
    const char *parameters;
    const char *summary;
    /// Adds nodes to the page, and returns what `widget()` returns.
    Value (*view)(Node *page, Value arguments, Value state);
    /// Returns the new state. A widget without controls needs none.
    Value (*update)(Value arguments, Value state, Action action);
} Widget;

extern const Widget widget;

// The rest is the glue.

#define SURFACE(name) exports_diorama_plugin_surface_##name
#define DIO_SLOT "state"

static Value dio_take_arguments(plugin_string_t *program) {
    Value arguments;
    if (!dio_from_json(dio_take_text(program).text, &arguments) || arguments.kind != DIO_MAP) {
        return dio_fail("the program must be a JSON object of arguments");
    }
    return arguments;
}

static Value dio_take_state(SURFACE(state_t) *slots) {
    Value state = dio_none();
    for (size_t i = 0; i < slots->len; i++) {
        bool is_ours = dio_is(dio_take_text(&slots->ptr[i].f0), DIO_SLOT);
        if (is_ours && slots->ptr[i].f1.tag == DIORAMA_PLUGIN_STORAGE_SLOT_SINGLE) {
            state = dio_read_value(&slots->ptr[i].f1.val.single);
        }
    }
    SURFACE(state_free)(slots);
    return state;
}

static void dio_draw(Value arguments, Value state, FlatTree *tree) {
    Node *page = dio_add(NULL, (Node){.role = "world", .id = "world"});
    if (!widget.view) {
        dio_fail("the widget needs a `view`");
    } else if (!dio_fault()) {
        page->value = widget.view(page, arguments, state);
    }
    if (!dio_fault()) {
        *tree = dio_give_tree(page);
    }
}

void SURFACE(describe)(SURFACE(list_function_t) *ret) {
    *ret = (SURFACE(list_function_t)){dio_give_array(1, sizeof *ret->ptr), 1};
    const char *parameters = widget.parameters ? widget.parameters : "";
    ret->ptr->group = dio_give_text("Widgets");
    ret->ptr->signature = dio_give_text(dio_format("widget(%s)", parameters));
    ret->ptr->summary = dio_give_text(widget.summary);
    dio_end_call();
}

bool SURFACE(render)(plugin_string_t *program, SURFACE(state_t) *state, SURFACE(moment_t) *moment,
                     FlatTree *ret, FlatFault *err) {
    (void)moment;
    dio_draw(dio_take_arguments(program), dio_take_state(state), ret);
    return dio_finish(err);
}

bool SURFACE(variables)(plugin_string_t *program, SURFACE(state_t) *state,
                        SURFACE(moment_t) *moment, SURFACE(list_variable_t) *ret, FlatFault *err) {
    (void)moment;
    plugin_string_free(program);
    SURFACE(state_free)(state);
    *ret = (SURFACE(list_variable_t)){dio_give_array(1, sizeof *ret->ptr), 1};
    ret->ptr->name = dio_give_text(DIO_SLOT);
    return dio_finish(err);
}

bool SURFACE(adopt)(plugin_string_t *program, SURFACE(state_t) *state, SURFACE(moment_t) *moment,
                    SURFACE(outcome_t) *ret, FlatFault *err) {
    ret->changes = (SURFACE(list_change_t)){NULL, 0};
    return SURFACE(render)(program, state, moment, &ret->tree, err);
}

bool SURFACE(handle)(plugin_string_t *program, SURFACE(state_t) *state, SURFACE(moment_t) *moment,
                     FlatAction *action, SURFACE(outcome_t) *ret, FlatFault *err) {
    (void)moment;
    Value arguments = dio_take_arguments(program);
    Value value = dio_take_state(state);
    Action taken = dio_take_action(action);
    if (widget.update && !dio_fault()) {
        value = widget.update(arguments, value, taken);
    }
    dio_draw(arguments, value, &ret->tree);
    if (!dio_fault()) {
        SURFACE(change_t) *change = dio_give_array(1, sizeof *change);
        change->name = dio_give_text(DIO_SLOT);
        change->operation.tag = DIORAMA_PLUGIN_STORAGE_OPERATION_PUT;
        change->operation.val.put = dio_give_value(value);
        ret->changes = (SURFACE(list_change_t)){change, 1};
    }
    return dio_finish(err);
}

#undef DIO_SLOT
#undef SURFACE
