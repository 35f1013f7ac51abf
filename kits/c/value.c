// Values, nodes, faults and the memory of one call. None of it depends on the plugin's world.

#include "diorama/node.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Up to here, a double holds every whole number.
#define MAX_WHOLE 0x1p53

typedef struct Block {
    struct Block *earlier;
    max_align_t bytes[];
} Block;

/// The items that copies of a list share. Only the copy that ends at `used` may grow in place.
typedef struct Room {
    size_t used, capacity;
    Value items[];
} Room;

static Block *blocks;
static const char *fault;

void *dio_alloc(size_t count, size_t size) {
    bool fits = size == 0 || count <= (SIZE_MAX - sizeof(Block)) / size;
    Block *block = fits ? calloc(1, sizeof(Block) + count * size) : NULL;
    if (!block) {
        abort();
    }
    block->earlier = blocks;
    blocks = block;
    return block->bytes;
}

void dio_end_call(void) {
    while (blocks) {
        Block *earlier = blocks->earlier;
        free(blocks);
        blocks = earlier;
    }
    fault = NULL;
}

static const char *format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) {
        return "";
    }
    char *text = dio_alloc((size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *dio_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

Value dio_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fault = fault ? fault : format_list(format, arguments);
    va_end(arguments);
    return dio_none();
}

const char *dio_fault(void) {
    return fault;
}

Value dio_none(void) {
    return (Value){.kind = DIO_NONE};
}

Value dio_boolean(bool boolean) {
    return (Value){.kind = DIO_BOOLEAN, .boolean = boolean};
}

Value dio_integer(int64_t integer) {
    return (Value){.kind = DIO_INTEGER, .integer = integer, .number = (double)integer};
}

Value dio_real(double number) {
    return (Value){.kind = DIO_REAL, .number = number};
}

Value dio_number(double number) {
    bool is_whole = fabs(number) <= MAX_WHOLE && number == trunc(number);
    return is_whole ? dio_integer((int64_t)number) : dio_real(number);
}

Value dio_text(const char *text) {
    return text ? dio_text_n(text, strlen(text)) : dio_none();
}

Value dio_text_n(const char *text, size_t length) {
    char *copy = dio_alloc(length + 1, 1);
    if (length > 0) {
        memcpy(copy, text, length);
    }
    return (Value){.kind = DIO_TEXT, .text = copy, .length = length};
}

Value dio_list(const Value *items, size_t count) {
    Value *copy = dio_alloc(count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = items[i];
    }
    return (Value){.kind = DIO_LIST, .items = copy, .length = count};
}

Value dio_map(const Entry *entries, size_t count) {
    Value *items = dio_alloc(count, 2 * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[2 * i] = dio_text(entries[i].key);
        items[2 * i + 1] = entries[i].value;
    }
    return (Value){.kind = DIO_MAP, .items = items, .length = 2 * count};
}

void dio_push(Value *list, Value item) {
    if (list->kind != DIO_LIST && list->kind != DIO_NONE) {
        dio_fail("dio_push needs a list");
        return;
    }
    Room *room = list->room;
    if (!room || room->used != list->length || room->used == room->capacity) {
        size_t capacity = 2 * list->length + 4;
        room = dio_alloc(1, sizeof *room + capacity * sizeof item);
        for (room->capacity = capacity; room->used < list->length; room->used++) {
            room->items[room->used] = list->items[room->used];
        }
    }
    room->items[room->used++] = item;
    list->kind = DIO_LIST;
    list->items = room->items;
    list->length = room->used;
    list->room = room;
}

/// The index of the key among a map's items, or their number. Of equal keys, the last counts.
static size_t find(Value map, const char *key) {
    for (size_t end = map.length; map.kind == DIO_MAP && end >= 2; end -= 2) {
        if (dio_is(map.items[end - 2], key)) {
            return end - 2;
        }
    }
    return map.length;
}

void dio_set(Value *map, const char *key, Value value) {
    if (map->kind != DIO_MAP && map->kind != DIO_NONE) {
        dio_fail("dio_set needs a map");
        return;
    }
    size_t index = find(*map, key);
    size_t length = index < map->length ? map->length : map->length + 2;
    Value *items = dio_alloc(length, sizeof *items);
    for (size_t i = 0; i < map->length; i++) {
        items[i] = map->items[i];
    }
    items[index] = dio_text(key);
    items[index + 1] = value;
    *map = (Value){.kind = DIO_MAP, .items = items, .length = length, .tag = map->tag};
}

bool dio_is(Value value, const char *text) {
    return value.kind == DIO_TEXT && value.length == strlen(text) && strcmp(value.text, text) == 0;
}

Value dio_get(Value map, const char *key) {
    size_t index = find(map, key);
    return index < map.length ? map.items[index + 1] : dio_none();
}

const char *dio_get_text(Value map, const char *key, const char *fallback) {
    Value value = dio_get(map, key);
    if (value.kind == DIO_TEXT) {
        return value.text;
    }
    if (value.kind != DIO_NONE || !fallback) {
        dio_fail("`%s` must be text", key);
    }
    return fallback ? fallback : "";
}

double dio_get_number(Value map, const char *key, double fallback) {
    Value value = dio_get(map, key);
    if (value.kind == DIO_INTEGER || value.kind == DIO_REAL) {
        return value.number;
    }
    if (value.kind != DIO_NONE) {
        dio_fail("`%s` must be a number", key);
    }
    return fallback;
}

Node *dio_add(Node *parent, Node node) {
    if (!node.role || !node.id) {
        dio_fail("each node needs a role and an id");
    }
    if (node.properties.kind != DIO_MAP && node.properties.kind != DIO_NONE) {
        dio_fail("a node's properties must be a map");
    }
    Node *copy = dio_alloc(1, sizeof *copy);
    *copy = node;
    copy->role = dio_text(node.role).text;
    copy->id = dio_text(node.id).text;
    copy->label = dio_text(node.label ? node.label : "").text;
    copy->next_sibling = NULL;
    if (parent) {
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = copy;
        parent->last_child = copy;
    }
    return copy;
}
