// No real model, but the place for one: it writes a program that shows the request.
// Try `diorama new w.world --prompt hello --model NAME`.

#include <diorama/model.h>

#include <stdlib.h>
#include <string.h>

// Returns the text that is still to be sent.
static void *begin(Prompt prompt) {
    const char *request = "";
    for (size_t i = 0; i < prompt.count; i++) {
        if (prompt.messages[i].speaker == DIO_USER) {
            request = prompt.messages[i].text;
        }
    }
    // A JSON string is a Python string too.
    const char *literal = dio_to_json(dio_text_n(request, strcspn(request, "\r\n")));
    return strdup(dio_format("title(\"Echo\")\nshow(%s)\n", literal));
}

// Sends it a word at a time.
static const char *next(void *reply, Sampling sampling) {
    (void)sampling;
    char *rest = reply;
    if (*rest == '\0') {
        return NULL;
    }
    size_t length = strcspn(rest, " \n") + 1;
    const char *piece = dio_text_n(rest, length).text;
    memmove(rest, rest + length, strlen(rest + length) + 1);
    return piece;
}

const Model model = {
    .fluency = DIO_STRONG,
    .context = 32768,
    .begin = begin,
    .next = next,
    .end = free,
};
