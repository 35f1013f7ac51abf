// Commands, hooks, timers and skills for the workbench. extension.wit lists the events.
//
// Include this in one file only, since it defines the exports, and define `extension` there.
#pragma once

#include "own_data.h"

#include <stdio.h>

/// An entry of the command palette.
typedef struct {
    const char *name;
    const char *title;
    /// Returns a message for the user, or NULL. `shown` is the open world's tree, or NULL.
    const char *(*run)(const Node *shown);
} Command;

/// What an interceptor does with an event. To refuse the event, it calls `dio_fail`.
typedef struct {
    bool is_changed;
    Value value;
} Verdict;

/// The hooks of one event. Either function may be left out.
typedef struct {
    const char *event;
    /// Called once the event has happened. A fault goes to the plugin's log.
    void (*observe)(Value details);
    /// Called before the event.
    Verdict (*intercept)(Value details);
    /// Among the interceptors of all plugins, the lowest goes first.
    int32_t order;
} Hook;

/// Runs while a window is open, at most ten times a second.
typedef struct {
    const char *name;
    uint32_t milliseconds;
    void (*tick)(void);
} Timer;

/// The most that an extension has of each. The compiler warns of more.
enum { DIO_MAX_ENTRIES = 32 };

typedef struct {
    Command commands[DIO_MAX_ENTRIES];
    Hook hooks[DIO_MAX_ENTRIES];
    Timer timers[DIO_MAX_ENTRIES];
    /// Texts in the form of a skill file.
    const char *skills[DIO_MAX_ENTRIES];
} Extension;

extern const Extension extension;

/// Lets the event go on as it is.
Verdict dio_proceed(void);
/// Lets the event go on with this in place of the entry that an interceptor may change.
Verdict dio_change(Value value);
/// In a command, sets the input with this id or label, or with none presses the button. The
/// actions are done in order once the command has returned, all or none.
void dio_act(const char *target, Value value);

// The rest is the glue.

#define EXTENSION(name) exports_diorama_plugin_extension_##name
#define VERDICT(NAME) EXPORTS_DIORAMA_PLUGIN_EXTENSION_VERDICT_##NAME

/// The targets and values that the running command has asked for, or NULL outside a command.
static Value *dio_actions;

Verdict dio_proceed(void) {
    return (Verdict){.is_changed = false};
}

Verdict dio_change(Value value) {
    return (Verdict){.is_changed = true, .value = value};
}

void dio_act(const char *target, Value value) {
    if (!dio_actions) {
        dio_fail("only a command can call dio_act");
        return;
    }
    dio_push(dio_actions, dio_text(target));
    dio_push(dio_actions, value);
}

/// Appends to a list of the WIT, which gets room for the most that an extension can declare.
#define APPEND(list, ...)                                                                          \
    do {                                                                                           \
        if (!(list).ptr) {                                                                         \
            (list).ptr = dio_give_array(DIO_MAX_ENTRIES, 2 * sizeof *(list).ptr);                  \
        }                                                                                          \
        (list).ptr[(list).len++] = __VA_ARGS__;                                                    \
    } while (0)

/// Returns the first hook of the event that has the wanted function, or else NULL.
static const Hook *dio_find_hook(const char *event, bool intercepts) {
    for (const Hook *it = extension.hooks; it < extension.hooks + DIO_MAX_ENTRIES; it++) {
        bool has_function = intercepts ? it->intercept != NULL : it->observe != NULL;
        if (has_function && it->event && strcmp(it->event, event) == 0) {
            return it;
        }
    }
    return NULL;
}

static void dio_give_hook(const Hook *hook, bool intercepts, EXTENSION(list_hook_t) *hooks) {
    // The host names only the event, so two hooks of one sort could not be told apart.
    if (dio_find_hook(hook->event, intercepts) != hook) {
        dio_fail("the event `%s` can have only one observer and one interceptor", hook->event);
    }
    APPEND(*hooks, (EXTENSION(hook_t)){dio_give_text(hook->event), {intercepts, hook->order}});
}

bool EXTENSION(start)(EXTENSION(contributions_t) *ret, FlatFault *err) {
    memset(ret, 0, sizeof *ret);
    for (size_t i = 0; i < DIO_MAX_ENTRIES; i++) {
        const Command *command = &extension.commands[i];
        const Hook *hook = &extension.hooks[i];
        const Timer *timer = &extension.timers[i];
        if (command->name) {
            APPEND(ret->commands, (EXTENSION(command_t)){dio_give_text(command->name),
                                                         dio_give_text(command->title)});
        }
        if (hook->event && hook->observe) {
            dio_give_hook(hook, false, &ret->hooks);
        }
        if (hook->event && hook->intercept) {
            dio_give_hook(hook, true, &ret->hooks);
        }
        if (timer->name) {
            APPEND(ret->timers,
                   (EXTENSION(timer_t)){dio_give_text(timer->name), timer->milliseconds});
        }
        if (extension.skills[i]) {
            APPEND(ret->skills, dio_give_text(extension.skills[i]));
        }
    }
    if (dio_fault()) {
        EXTENSION(contributions_free)(ret);
    }
    return dio_finish(err);
}

static void dio_answer(const Command *command, const Node *shown, EXTENSION(answer_t) *answer) {
    Value actions = dio_none();
    dio_actions = &actions;
    const char *message = command->run(shown);
    dio_actions = NULL;
    if (dio_fault()) {
        return;
    }
    size_t count = actions.length / 2;
    FlatAction *flat = dio_give_array(count, sizeof *flat);
    for (size_t i = 0; i < count; i++) {
        flat[i] = dio_give_action((Action){actions.items[2 * i].text, actions.items[2 * i + 1]});
    }
    *answer = (EXTENSION(answer_t)){{message != NULL, dio_give_text(message)}, {flat, count}};
}

bool EXTENSION(run)(plugin_string_t *name, FlatTree *maybe_shown, EXTENSION(answer_t) *ret,
                    FlatFault *err) {
    Value wanted = dio_take_text(name);
    const Node *shown = maybe_shown ? dio_take_tree(maybe_shown) : NULL;
    for (const Command *it = extension.commands; it < extension.commands + DIO_MAX_ENTRIES; it++) {
        if (it->name && it->run && dio_is(wanted, it->name)) {
            dio_answer(it, shown, ret);
            return dio_finish(err);
        }
    }
    dio_fail("there is no command `%s` with a `run`", wanted.text);
    return dio_finish(err);
}

bool EXTENSION(tick)(plugin_string_t *name, FlatFault *err) {
    Value wanted = dio_take_text(name);
    for (const Timer *it = extension.timers; it < extension.timers + DIO_MAX_ENTRIES; it++) {
        if (it->name && it->tick && dio_is(wanted, it->name)) {
            it->tick();
            return dio_finish(err);
        }
    }
    dio_fail("there is no timer `%s` with a `tick`", wanted.text);
    return dio_finish(err);
}

void EXTENSION(observe)(plugin_string_t *event, FlatValue *details) {
    const Hook *hook = dio_find_hook(dio_take_text(event).text, false);
    Value given = dio_take_value(details);
    if (hook) {
        hook->observe(given);
    }
    if (dio_fault()) {
        fprintf(stderr, "%s\n", dio_fault());
    }
    dio_end_call();
}

void EXTENSION(intercept)(plugin_string_t *event, FlatValue *details, EXTENSION(verdict_t) *ret) {
    const Hook *hook = dio_find_hook(dio_take_text(event).text, true);
    Value given = dio_take_value(details);
    Verdict verdict = hook ? hook->intercept(given) : dio_proceed();
    if (dio_fault()) {
        ret->tag = VERDICT(REFUSE);
        ret->val.refuse = dio_give_text(dio_fault());
    } else if (verdict.is_changed) {
        ret->tag = VERDICT(CHANGE);
        ret->val.change = dio_give_value(verdict.value);
    } else {
        ret->tag = VERDICT(PROCEED);
    }
    dio_end_call();
}

#undef APPEND
#undef VERDICT
#undef EXTENSION
