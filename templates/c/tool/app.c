// A tool that counts words. Try `diorama plugin call NAME count-words '["a b c"]'`.

#include <diorama/tool.h>

#include <ctype.h>

static Value count_words(Value arguments) {
    const char *text = dio_get_text(arguments, "text", NULL);
    int words = 0;
    bool was_space = true;
    for (; *text; text++) {
        bool is_space = isspace((unsigned char)*text);
        words += was_space && !is_space;
        was_space = is_space;
    }
    return DIO_MAP_OF({"words", dio_integer(words)});
}

static const char SCHEMA[] =
    DIO_JSON({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]});

const Tool tools[] = {
    {
        .name = "count-words",
        .summary = "Counts the words in a text.",
        .parameters = SCHEMA,
        .effect = DIO_READ_ONLY,
        .call = count_words,
    },
};

const size_t tool_count = sizeof tools / sizeof *tools;
