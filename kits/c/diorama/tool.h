// Tools: calls that reach outside a world.
//
// Include this in one file only, since it defines the exports, and define `tools` and `tool_count`
// there.
#pragma once

#include "own_data.h"

/// What a call does to the outside. A tool that does not say is irreversible.
typedef enum { DIO_IRREVERSIBLE, DIO_REVERSIBLE, DIO_READ_ONLY } Effect;

typedef struct {
    const char *name;
    /// What the call does, for people and models.
    const char *summary;
    /// A JSON Schema of the arguments, or NULL if there are none.
    const char *parameters;
    Effect effect;
    /// `arguments` is a map.
    Value (*call)(Value arguments);
    /// Takes back a call. Only a reversible tool needs it.
    void (*reverse)(Value arguments, Value returned);
} Tool;

extern const Tool tools[];
extern const size_t tool_count;

/// Turns JSON into a string literal, so that its quotation marks need no backslashes.
#define DIO_JSON(...) #__VA_ARGS__

// The rest is the glue.

#define TOOL(name) exports_diorama_plugin_tool_##name

static Tool dio_take_tool(plugin_string_t *flat) {
    Value name = dio_take_text(flat);
    for (size_t i = 0; i < tool_count; i++) {
        if (dio_is(name, tools[i].name)) {
            return tools[i];
        }
    }
    dio_fail("there is no tool `%s`", name.text);
    return (Tool){.name = name.text};
}

void TOOL(describe)(TOOL(list_description_t) *ret) {
    static const TOOL(effect_t) EFFECTS[] = {
        [DIO_IRREVERSIBLE] = EXPORTS_DIORAMA_PLUGIN_TOOL_EFFECT_IRREVERSIBLE,
        [DIO_REVERSIBLE] = EXPORTS_DIORAMA_PLUGIN_TOOL_EFFECT_REVERSIBLE,
        [DIO_READ_ONLY] = EXPORTS_DIORAMA_PLUGIN_TOOL_EFFECT_READ_ONLY,
    };
    *ret = (TOOL(list_description_t)){dio_give_array(tool_count, sizeof *ret->ptr), tool_count};
    for (size_t i = 0; i < tool_count; i++) {
        const char *schema = tools[i].parameters ? tools[i].parameters : "{\"type\":\"object\"}";
        ret->ptr[i] = (TOOL(description_t)){
            .name = dio_give_text(tools[i].name),
            .summary = dio_give_text(tools[i].summary),
            .parameters = dio_give_text(schema),
            .effect = EFFECTS[tools[i].effect],
        };
    }
}

bool TOOL(call)(plugin_string_t *name, FlatValue *arguments, FlatValue *ret, FlatFault *err) {
    Tool tool = dio_take_tool(name);
    Value given = dio_take_value(arguments);
    if (!tool.call) {
        dio_fail("the tool `%s` needs a `call`", tool.name);
    } else if (!dio_fault()) {
        Value result = tool.call(given);
        if (!dio_fault()) {
            *ret = dio_give_value(result);
        }
    }
    return dio_finish(err);
}

bool TOOL(reverse)(plugin_string_t *name, FlatValue *arguments, FlatValue *returned,
                   FlatFault *err) {
    Tool tool = dio_take_tool(name);
    Value given = dio_take_value(arguments);
    Value result = dio_take_value(returned);
    if (!tool.reverse) {
        dio_fail("the tool `%s` cannot be taken back", tool.name);
    } else if (!dio_fault()) {
        tool.reverse(given, result);
    }
    return dio_finish(err);
}

#undef TOOL
