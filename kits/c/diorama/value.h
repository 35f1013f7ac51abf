// Plain data, faults and memory, for every kind of plugin.
//
// What the kit gives you lasts until the host's call returns, and the kit copies what you give it.
// So there is nothing to free, and nothing of the kit's may be kept in a global variable.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DIO_PRINTF __attribute__((format(printf, 1, 2)))

typedef enum { DIO_NONE, DIO_BOOLEAN, DIO_INTEGER, DIO_REAL, DIO_TEXT, DIO_LIST, DIO_MAP } Kind;

/// Read its fields, and make it with the functions below. Fields of other kinds are zero.
typedef struct Value {
    Kind kind;
    bool boolean;
    int64_t integer;
    /// Set for integers and reals alike.
    double number;
    /// UTF-8, with a zero byte after it.
    const char *text;
    /// A list's items, or a map's entries as key, value, key, value.
    const struct Value *items;
    /// The bytes of `text`, or the number of `items`.
    size_t length;
    /// How to read it, such as "date", or NULL. Of several tags, the outermost.
    const char *tag;
    /// Private to `dio_push`.
    struct Room *room;
} Value;

typedef struct {
    const char *key;
    Value value;
} Entry;

Value dio_none(void);
Value dio_boolean(bool boolean);
Value dio_integer(int64_t integer);
Value dio_real(double number);
/// An integer if the number is whole, and else a real.
Value dio_number(double number);
/// None for NULL.
Value dio_text(const char *text);
Value dio_text_n(const char *text, size_t length);
Value dio_list(const Value *items, size_t count);
Value dio_map(const Entry *entries, size_t count);

/// `DIO_LIST_OF(dio_integer(1), dio_text("a"))`, or `DIO_LIST_OF()` for an empty list.
#define DIO_LIST_OF(...) dio_list(DIO_ARRAY(Value, __VA_ARGS__))
/// `DIO_MAP_OF({"min", dio_integer(0)}, {"max", dio_integer(9)})`
#define DIO_MAP_OF(...) dio_map(DIO_ARRAY(Entry, __VA_ARGS__))
#define DIO_ARRAY(Type, ...) (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}) / sizeof(Type)

/// Appends to a list. None becomes a list first. Copies of the list stay as they were.
void dio_push(Value *list, Value item);
/// Replaces or adds an entry. None becomes a map first. Copies of the map stay as they were.
void dio_set(Value *map, const char *key, Value value);

/// Whether the value is this text.
bool dio_is(Value value, const char *text);
/// A map's entry, or none.
Value dio_get(Value map, const char *key);
/// A map's text, or else the fallback. A value of another kind is a fault. So is a missing one
/// if the fallback is NULL, and then the result is "".
const char *dio_get_text(Value map, const char *key, const char *fallback);
/// A map's number, or else the fallback. A value of another kind is a fault.
double dio_get_number(Value map, const char *key, double fallback);

/// Returns false if the text is not JSON, or is nested more than 64 deep.
bool dio_from_json(const char *json, Value *value);
/// Drops tags. A key that is no text, or a number that is not finite, is a fault.
const char *dio_to_json(Value value);

/// Makes this call end in a fault, whatever it returns. The first message counts. Returns none.
DIO_PRINTF Value dio_fail(const char *format, ...);
/// The message of this call's fault, or NULL.
const char *dio_fault(void);

/// Like `sprintf`, into memory that lasts for this call.
DIO_PRINTF const char *dio_format(const char *format, ...);
/// Zeroed memory that lasts for this call.
void *dio_alloc(size_t count, size_t size);
/// Frees this call's memory and forgets its fault. Only an export of your own needs to call it.
void dio_end_call(void);
