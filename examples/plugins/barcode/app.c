// A field for a product number, with its EAN-13 barcode: `number = widget("barcode")`.

#include "ean13.h"

#include <diorama/widget.h>

#include <ctype.h>
#include <string.h>

// In the canvas's units. A scanner needs 11 light modules to the left of the bars.
enum { MODULE = 2, MARGIN = 15 * MODULE, WIDTH = EAN_MODULES * MODULE + 2 * MARGIN, HEIGHT = 132 };
enum { TOP = 16, BAR_HEIGHT = 84, GUARD_HEIGHT = 94, DIGIT_MIDDLE = 110, DIGIT_SIZE = 14 };

// A scanner needs dark on light, so these do not follow the theme.
static const char PAPER[] = "#ffffff";
static const char INK[] = "#111111";
static const char FAINT[] = "#c9ccd3";
static const char WORKED_OUT[] = "#15703c";
static const char WRONG[] = "#c62828";

/// What was typed, and what to say about it.
typedef struct {
    /// The first thirteen digits, or as many as there are.
    char digits[EAN_DIGITS + 1];
    bool is_valid;
    const char *check_color;
    /// The kind of alert.
    const char *kind;
    const char *message;
} Reading;

/// The UTF-8 character that the text starts with.
static const char *first_character(const char *text) {
    size_t length = 1;
    while ((text[length] & 0xC0) == 0x80) {
        length++;
    }
    return dio_text_n(text, length).text;
}

/// Works out the check digit of twelve digits, or checks that of thirteen.
static void check(Reading *reading) {
    char wanted = ean_check_digit(reading->digits);
    char *given = &reading->digits[EAN_DIGITS - 1];
    if (*given == '\0') {
        *given = wanted;
        reading->check_color = WORKED_OUT;
        reading->message =
            dio_format("The check digit is %c, so the full number is %s.", wanted, reading->digits);
    } else if (*given == wanted) {
        reading->message = dio_format("The check digit %c is right.", wanted);
    } else {
        reading->check_color = WRONG;
        reading->message = dio_format(
            "The check digit should be %c, not %c. Look for a mistyped digit.", wanted, *given);
        return;
    }
    reading->is_valid = true;
    reading->kind = "success";
}

/// Spaces and hyphens are skipped, as printed numbers and ISBNs have them.
static Reading read_number(const char *typed) {
    Reading reading = {.check_color = INK, .kind = "error"};
    size_t count = 0;
    for (; *typed; typed++) {
        if (isdigit((unsigned char)*typed)) {
            if (count < EAN_DIGITS) {
                reading.digits[count] = *typed;
            }
            count++;
        } else if (!isspace((unsigned char)*typed) && *typed != '-') {
            reading.message =
                dio_format("“%s” is not a digit from 0 to 9.", first_character(typed));
            return reading;
        }
    }
    if (count == 0) {
        reading.kind = "info";
        reading.message = "Type 12 digits to get the check digit, or all 13 to check it.";
    } else if (count < EAN_DIGITS - 1) {
        reading.kind = "info";
        reading.message = dio_format("That is %zu of 12 or 13 digits. Type %zu more.", count,
                                     EAN_DIGITS - 1 - count);
    } else if (count > EAN_DIGITS) {
        reading.message = dio_format("That is %zu digits. A product number has 12 or 13.", count);
    } else {
        check(&reading);
    }
    return reading;
}

/// Without a valid number there are only faint guard bars, so that nothing wrong can be scanned.
static void draw_bars(Value *shapes, const Reading *reading) {
    char modules[EAN_MODULES + 1];
    char guards[EAN_MODULES + 1];
    ean_encode(reading->is_valid ? reading->digits : NULL, modules);
    ean_encode(NULL, guards);
    // Neighbouring modules are one rectangle, since a seam would show between two.
    for (size_t start = 0; start < EAN_MODULES; start += strspn(modules + start, "0")) {
        size_t width = strspn(modules + start, "1");
        int height = guards[start] == '1' ? GUARD_HEIGHT : BAR_HEIGHT;
        dio_push(shapes, DIO_MAP_OF({"shape", dio_text("rect")},
                                    {"x", dio_integer(MARGIN + (int64_t)start * MODULE)},
                                    {"y", dio_integer(TOP)},
                                    {"width", dio_integer((int64_t)width * MODULE)},
                                    {"height", dio_integer(height)},
                                    {"fill", dio_text(reading->is_valid ? INK : FAINT)}));
        start += width;
    }
}

static void draw_digits(Value *shapes, const Reading *reading) {
    for (int place = 0; place < EAN_DIGITS; place++) {
        const char *digit = &reading->digits[place];
        const char *color = place == EAN_DIGITS - 1 ? reading->check_color : INK;
        double middle = MARGIN + (ean_digit_start(place) + 3.5) * MODULE;
        dio_push(shapes, DIO_MAP_OF({"shape", dio_text("text")},
                                    {"text", *digit ? dio_text_n(digit, 1) : dio_text("–")},
                                    {"x", dio_number(middle)}, {"y", dio_integer(DIGIT_MIDDLE)},
                                    {"size", dio_integer(DIGIT_SIZE)},
                                    {"fill", dio_text(*digit ? color : FAINT)}));
    }
}

static Value view(Node *page, Value arguments, Value state) {
    const char *typed = state.text ? state.text : dio_get_text(arguments, "value", "");
    Reading reading = read_number(typed);
    Value shapes = DIO_LIST_OF();
    draw_bars(&shapes, &reading);
    draw_digits(&shapes, &reading);

    Node input = {
        .role = "text-input",
        .id = "number",
        .label = dio_get_text(arguments, "label", "Product number"),
        .value = dio_text(typed),
        .properties = DIO_MAP_OF({"placeholder", dio_text("12 or 13 digits")}),
    };
    Node canvas = {
        .role = "canvas",
        .id = "bars",
        .label = reading.is_valid ? dio_format("Barcode of %s", reading.digits) : "No barcode",
        .value = shapes,
        .properties = DIO_MAP_OF({"width", dio_integer(WIDTH)}, {"height", dio_integer(HEIGHT)},
                                 {"background", dio_text(PAPER)}),
    };
    Node alert = {
        .role = "alert",
        .id = "verdict",
        .value = dio_text(reading.message),
        .properties = DIO_MAP_OF({"kind", dio_text(reading.kind)}),
    };
    Node *card = dio_add(page, (Node){.role = "card", .id = "card"});
    dio_add(card, input);
    dio_add(card, canvas);
    dio_add(card, alert);
    return reading.is_valid ? dio_text(reading.digits) : dio_none();
}

static Value update(Value arguments, Value state, Action action) {
    (void)arguments;
    return strcmp(action.target, "number") == 0 ? action.value : state;
}

const Widget widget = {
    .parameters = "label=\"Product number\", value=\"\"",
    .summary = "A field for a 12- or 13-digit product number, with its EAN-13 barcode. "
               "Returns all 13 digits as text, or None while the number is not valid.",
    .view = view,
    .update = update,
};
