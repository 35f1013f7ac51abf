// Counts actions, and trims the spaces around typed text. Try `diorama plugin run NAME count`.

#include <diorama/extension.h>

#include <ctype.h>

static const char *tell_count(const Node *shown) {
    (void)shown;
    return dio_format("%lld actions so far", (long long)dio_load("count").integer);
}

static void count_action(Value details) {
    (void)details;
    dio_store("count", dio_integer(dio_load("count").integer + 1));
}

static Verdict trim_text(Value details) {
    Value value = dio_get(details, "value");
    if (value.kind != DIO_TEXT) {
        return dio_proceed();
    }
    size_t start = 0;
    size_t end = value.length;
    while (start < end && isspace((unsigned char)value.text[start])) {
        start++;
    }
    while (start < end && isspace((unsigned char)value.text[end - 1])) {
        end--;
    }
    if (end - start == value.length) {
        return dio_proceed();
    }
    return dio_change(dio_text_n(value.text + start, end - start));
}

const Extension extension = {
    .commands = {{.name = "count", .title = "Count actions", .run = tell_count}},
    .hooks = {{.event = "action", .observe = count_action, .intercept = trim_text, .order = 0}},
};
