// Reads and writes JSON. Each reader moves `*at` past what it has read.

#include "diorama/value.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Keeps the recursion clear of the end of the stack.
enum { MAX_DEPTH = 64 };

/// The letters that may follow a backslash, and what each stands for.
static const char LETTERS[] = "\"\\bfnrt/";
static const char ESCAPED[] = "\"\\\b\f\n\r\t/";

static bool skip(const char **at, const char *word) {
    bool is_there = strncmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

static size_t skip_any(const char **at, const char *characters) {
    size_t count = strspn(*at, characters);
    *at += count;
    return count;
}

static void skip_spaces(const char **at) {
    skip_any(at, " \t\r\n");
}

static bool skip_digits(const char **at) {
    return skip_any(at, "0123456789") > 0;
}

static bool read_number(const char **at, Value *value) {
    const char *start = *at;
    skip(at, "-");
    if (!skip(at, "0") && !skip_digits(at)) {
        return false;
    }
    const char *whole_end = *at;
    if (skip(at, ".") && !skip_digits(at)) {
        return false;
    }
    if ((skip(at, "e") || skip(at, "E")) && (skip_any(at, "+-") > 1 || !skip_digits(at))) {
        return false;
    }
    errno = 0;
    int64_t integer = strtoll(start, NULL, 10);
    *value = *at == whole_end && errno == 0 ? dio_integer(integer) : dio_real(strtod(start, NULL));
    return isfinite(value->number);
}

/// Reads `\uXXXX`.
static bool read_unit(const char **at, uint32_t *unit) {
    char digits[5] = "";
    if (!skip(at, "\\u")) {
        return false;
    }
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)**at)) {
            return false;
        }
        digits[i] = *(*at)++;
    }
    *unit = strtoul(digits, NULL, 16);
    return true;
}

/// Reads `\uXXXX`, or a surrogate pair of them, and writes the character as UTF-8.
static bool read_character(const char **at, char **out) {
    uint32_t point = 0;
    if (!read_unit(at, &point)) {
        return false;
    }
    if (point >= 0xD800 && point <= 0xDFFF) {
        uint32_t low = 0;
        if (point >= 0xDC00 || !read_unit(at, &low) || low < 0xDC00 || low > 0xDFFF) {
            return false;
        }
        point = 0x10000 + ((point - 0xD800) << 10) + (low - 0xDC00);
    }
    static const uint8_t LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
    int further = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *(*out)++ = (char)(LEADS[further] | point >> (6 * further));
    while (further-- > 0) {
        *(*out)++ = (char)(0x80 | (point >> (6 * further) & 0x3F));
    }
    return true;
}

static bool read_text(const char **at, Value *value) {
    if (!skip(at, "\"")) {
        return false;
    }
    const char *end = *at;
    while (*end != '"') {
        if ((unsigned char)*end < ' ') {
            return false;
        }
        end += end[0] == '\\' && end[1] ? 2 : 1;
    }
    // No escape is shorter than what it stands for.
    char *text = dio_alloc(end - *at + 1, 1);
    char *out = text;
    while (*at < end) {
        const char *letter = strchr(LETTERS, (*at)[1]);
        if (**at != '\\') {
            *out++ = *(*at)++;
        } else if (letter) {
            *out++ = ESCAPED[letter - LETTERS];
            *at += 2;
        } else if (!read_character(at, &out)) {
            return false;
        }
    }
    *value = (Value){.kind = DIO_TEXT, .text = text, .length = out - text};
    return skip(at, "\"");
}

static bool read_value(const char **at, Value *value, int depth);

/// Reads what follows an opening bracket.
static bool read_items(const char **at, Value *value, Kind kind, int depth) {
    const char *closing = kind == DIO_MAP ? "}" : "]";
    Value list = dio_none();
    skip_spaces(at);
    while (!skip(at, closing)) {
        Value item;
        if (list.length > 0 && !skip(at, ",")) {
            return false;
        }
        if (kind == DIO_MAP) {
            if (!read_value(at, &item, depth) || item.kind != DIO_TEXT || !skip(at, ":")) {
                return false;
            }
            dio_push(&list, item);
        }
        if (!read_value(at, &item, depth)) {
            return false;
        }
        dio_push(&list, item);
    }
    *value = (Value){.kind = kind, .items = list.items, .length = list.length};
    return true;
}

/// Reads a value with the spaces around it.
static bool read_value(const char **at, Value *value, int depth) {
    bool is_read = true;
    skip_spaces(at);
    if (skip(at, "null")) {
        *value = dio_none();
    } else if (skip(at, "true")) {
        *value = dio_boolean(true);
    } else if (skip(at, "false")) {
        *value = dio_boolean(false);
    } else if (**at == '[' || **at == '{') {
        Kind kind = *(*at)++ == '[' ? DIO_LIST : DIO_MAP;
        is_read = depth < MAX_DEPTH && read_items(at, value, kind, depth + 1);
    } else {
        is_read = **at == '"' ? read_text(at, value) : read_number(at, value);
    }
    skip_spaces(at);
    return is_read;
}

bool dio_from_json(const char *json, Value *value) {
    return read_value(&json, value, 0) && *json == '\0';
}

static void write_text(FILE *out, Value text) {
    fputc('"', out);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = text.text[i];
        // Python would keep the backslash of `\/`.
        const char *escaped = byte && byte != '/' ? strchr(ESCAPED, byte) : NULL;
        if (escaped) {
            fprintf(out, "\\%c", LETTERS[escaped - ESCAPED]);
        } else if (byte < ' ') {
            fprintf(out, "\\u%04x", byte);
        } else {
            fputc(byte, out);
        }
    }
    fputc('"', out);
}

/// Writes it so that it reads back as the same real.
static void write_real(FILE *out, double number) {
    if (!isfinite(number)) {
        dio_fail("JSON cannot hold the number %g", number);
    }
    const char *text = dio_format("%.15g", number);
    text = strtod(text, NULL) == number ? text : dio_format("%.17g", number);
    fprintf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void write_value(FILE *out, Value value) {
    bool is_map = value.kind == DIO_MAP;
    switch (value.kind) {
    case DIO_NONE:
        fputs("null", out);
        break;
    case DIO_BOOLEAN:
        fputs(value.boolean ? "true" : "false", out);
        break;
    case DIO_INTEGER:
        fprintf(out, "%" PRId64, value.integer);
        break;
    case DIO_REAL:
        write_real(out, value.number);
        break;
    case DIO_TEXT:
        write_text(out, value);
        break;
    case DIO_LIST:
    case DIO_MAP:
        fputc(is_map ? '{' : '[', out);
        for (size_t i = 0; i < value.length; i++) {
            if (is_map && i % 2 == 0 && value.items[i].kind != DIO_TEXT) {
                dio_fail("JSON can hold only text as a key");
            }
            if (i > 0) {
                fputc(is_map && i % 2 == 1 ? ':' : ',', out);
            }
            write_value(out, value.items[i]);
        }
        fputc(is_map ? '}' : ']', out);
        break;
    }
}

const char *dio_to_json(Value value) {
    char *written = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&written, &length);
    if (!out) {
        abort();
    }
    write_value(out, value);
    if (ferror(out) || fclose(out) != 0) {
        abort();
    }
    const char *json = dio_text_n(written, length).text;
    free(written);
    return json;
}
