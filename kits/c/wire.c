// Conversions between the kit's types and the flat records of the WIT.

#include "plugin.h"

// A world that has only interfaces of its own may lack even strings.
#ifdef DIORAMA_PLUGIN_TYPES_ATOM_NOTHING

#include "diorama/wire.h"

#include <stdlib.h>
#include <string.h>

#define ATOM(NAME) DIORAMA_PLUGIN_TYPES_ATOM_##NAME

typedef diorama_plugin_types_atom_t Atom;
typedef diorama_plugin_types_node_t FlatNode;
typedef diorama_plugin_types_property_t FlatProperty;

static void *allocate(size_t count, size_t size) {
    void *items = calloc(count, size);
    if (!items) {
        abort();
    }
    return items;
}

void *dio_give_array(size_t count, size_t size) {
    return count > 0 ? allocate(count, size) : NULL;
}

static Value read_text(plugin_string_t flat) {
    return dio_text_n((const char *)flat.ptr, flat.len);
}

Value dio_take_text(plugin_string_t *flat) {
    Value text = read_text(*flat);
    plugin_string_free(flat);
    return text;
}

/// The length of the UTF-8 character that the bytes start with, or 0 if there is none.
static size_t character_length(const uint8_t *bytes, size_t left) {
    static const uint32_t LOWEST[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > left) {
        return 0;
    }
    uint32_t point = bytes[0] & (0x7F >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point >= LOWEST[length] && point <= 0x10FFFF && !is_surrogate ? length : 0;
}

static plugin_string_t give_bytes(const char *text, size_t length) {
    uint8_t *bytes = dio_give_array(length, 1);
    if (length > 0) {
        memcpy(bytes, text, length);
    }
    for (size_t i = 0; i < length;) {
        size_t step = character_length(bytes + i, length - i);
        if (step == 0) {
            bytes[i] = '?';
        }
        i += step;
    }
    return (plugin_string_t){bytes, length};
}

plugin_string_t dio_give_text(const char *text) {
    return give_bytes(text, text ? strlen(text) : 0);
}

static Value read_atoms(const Atom **next, const Atom *end);

static Value read_items(const Atom **next, const Atom *end, Kind kind, size_t length) {
    Value *items = dio_alloc(length, sizeof *items);
    for (size_t i = 0; i < length; i++) {
        items[i] = read_atoms(next, end);
    }
    return (Value){.kind = kind, .items = items, .length = length};
}

static Value read_atoms(const Atom **next, const Atom *end) {
    if (*next == end) {
        return dio_fail("a value is cut short");
    }
    const Atom *atom = (*next)++;
    switch (atom->tag) {
    case ATOM(BOOLEAN):
        return dio_boolean(atom->val.boolean);
    case ATOM(INTEGER):
        return dio_integer(atom->val.integer);
    case ATOM(REAL):
        return dio_real(atom->val.real);
    case ATOM(TEXT):
        return read_text(atom->val.text);
    case ATOM(SEQUENCE):
        return read_items(next, end, DIO_LIST, atom->val.sequence);
    case ATOM(MAPPING):
        return read_items(next, end, DIO_MAP, 2 * (size_t)atom->val.mapping);
    case ATOM(TAGGED): {
        Value inner = read_atoms(next, end);
        inner.tag = read_text(atom->val.tagged).text;
        return inner;
    }
    default:
        return dio_none();
    }
}

Value dio_read_value(const FlatValue *flat) {
    const Atom *next = flat->ptr;
    return read_atoms(&next, next + flat->len);
}

Value dio_take_value(FlatValue *flat) {
    Value value = dio_read_value(flat);
    diorama_plugin_types_value_free(flat);
    return value;
}

static size_t count_atoms(Value value) {
    size_t count = value.tag ? 2 : 1;
    for (size_t i = 0; value.items && i < value.length; i++) {
        count += count_atoms(value.items[i]);
    }
    return count;
}

static Atom give_atom(Value value) {
    switch (value.kind) {
    case DIO_BOOLEAN:
        return (Atom){ATOM(BOOLEAN), .val.boolean = value.boolean};
    case DIO_INTEGER:
        return (Atom){ATOM(INTEGER), .val.integer = value.integer};
    case DIO_REAL:
        return (Atom){ATOM(REAL), .val.real = value.number};
    case DIO_TEXT:
        return (Atom){ATOM(TEXT), .val.text = give_bytes(value.text, value.length)};
    case DIO_LIST:
        return (Atom){ATOM(SEQUENCE), .val.sequence = value.length};
    case DIO_MAP:
        return (Atom){ATOM(MAPPING), .val.mapping = value.length / 2};
    default:
        return (Atom){.tag = ATOM(NOTHING)};
    }
}

static void push_atoms(FlatValue *flat, Value value) {
    if (value.tag) {
        flat->ptr[flat->len++] = (Atom){ATOM(TAGGED), .val.tagged = dio_give_text(value.tag)};
    }
    flat->ptr[flat->len++] = give_atom(value);
    for (size_t i = 0; value.items && i < value.length; i++) {
        push_atoms(flat, value.items[i]);
    }
}

FlatValue dio_give_value(Value value) {
    FlatValue flat = {allocate(count_atoms(value), sizeof(Atom)), 0};
    push_atoms(&flat, value);
    return flat;
}

Node *dio_take_tree(FlatTree *flat) {
    Node **nodes = dio_alloc(flat->len + 1, sizeof(Node *));
    for (size_t i = 0; i < flat->len; i++) {
        const FlatNode *given = &flat->ptr[i];
        Node node = {
            .role = read_text(given->role).text,
            .id = read_text(given->id).text,
            .label = read_text(given->label).text,
            .value = dio_read_value(&given->value),
        };
        for (size_t j = 0; j < given->properties.len; j++) {
            const FlatProperty *it = &given->properties.ptr[j];
            dio_set(&node.properties, read_text(it->name).text, dio_read_value(&it->value));
        }
        nodes[i] = dio_add(given->parent < i ? nodes[given->parent] : NULL, node);
    }
    diorama_plugin_types_tree_free(flat);
    return nodes[0];
}

static size_t count_nodes(const Node *node) {
    size_t count = 1;
    for (const Node *child = node->first_child; child; child = child->next_sibling) {
        count += count_nodes(child);
    }
    return count;
}

static void push_nodes(FlatTree *flat, const Node *node, uint32_t parent) {
    size_t count = node->properties.kind == DIO_MAP ? node->properties.length / 2 : 0;
    FlatProperty *properties = dio_give_array(count, sizeof *properties);
    for (size_t i = 0; i < count; i++) {
        const Value *entry = &node->properties.items[2 * i];
        properties[i] = (FlatProperty){dio_give_text(entry[0].text), dio_give_value(entry[1])};
    }
    uint32_t index = flat->len++;
    flat->ptr[index] = (FlatNode){
        .parent = parent,
        .id = dio_give_text(node->id),
        .role = dio_give_text(node->role),
        .label = dio_give_text(node->label),
        .value = dio_give_value(node->value),
        .properties = {properties, count},
    };
    for (const Node *child = node->first_child; child; child = child->next_sibling) {
        push_nodes(flat, child, index);
    }
}

FlatTree dio_give_tree(const Node *root) {
    FlatTree flat = {allocate(count_nodes(root), sizeof(FlatNode)), 0};
    push_nodes(&flat, root, 0);
    return flat;
}

Action dio_take_action(FlatAction *flat) {
    Value value = flat->value.is_some ? dio_take_value(&flat->value.val) : dio_none();
    return (Action){dio_take_text(&flat->target).text, value};
}

FlatAction dio_give_action(Action action) {
    FlatAction flat = {.target = dio_give_text(action.target)};
    if (action.value.kind != DIO_NONE) {
        flat.value.is_some = true;
        flat.value.val = dio_give_value(action.value);
    }
    return flat;
}

bool dio_finish_with_text(plugin_string_t *error) {
    bool is_well = !dio_fault();
    *error = dio_give_text(dio_fault());
    dio_end_call();
    return is_well;
}

bool dio_finish(FlatFault *fault) {
    fault->line.is_some = false;
    return dio_finish_with_text(&fault->message);
}

#endif
