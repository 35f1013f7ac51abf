// Conversions between the kit's types and the flat records of the WIT. Only an import or export
// that the kit does not cover needs them.
//
// `dio_take_*` frees what it is given, as an export must do with its arguments and the caller of an
// import with its result. `dio_give_*` returns memory from `malloc`. The generated code frees that
// if it is an export's result; an import's argument is yours to free.
#pragma once

#include "node.h"
#include "plugin.h"

typedef diorama_plugin_types_value_t FlatValue;
typedef diorama_plugin_types_tree_t FlatTree;
typedef diorama_plugin_types_action_t FlatAction;
typedef diorama_plugin_types_fault_t FlatFault;

/// Returns zeroed memory, or NULL for no items, since the generated code frees no empty list.
void *dio_give_array(size_t count, size_t size);

Value dio_take_text(plugin_string_t *flat);
/// NULL gives "". Bytes that are not UTF-8 become `?`, since the host would stop the plugin.
plugin_string_t dio_give_text(const char *text);
/// Ends a call that returns `result<_, string>`. Returns whether it went well.
bool dio_finish_with_text(plugin_string_t *error);

/// Unlike `dio_take_value`, it leaves the atoms to their owner.
Value dio_read_value(const FlatValue *flat);
Value dio_take_value(FlatValue *flat);
FlatValue dio_give_value(Value value);
Node *dio_take_tree(FlatTree *flat);
FlatTree dio_give_tree(const Node *root);
Action dio_take_action(FlatAction *flat);
FlatAction dio_give_action(Action action);
/// Ends a call that returns `result<_, fault>`. Returns whether it went well.
bool dio_finish(FlatFault *fault);
