// A language model that streams its reply. It has none of the WIT's further abilities; to offer
// those, write the exports of plugin.h instead.
//
// Include this in one file only, since it defines the exports, and define `model` there.
#pragma once

#include "own_data.h"

#include <stdlib.h>

typedef enum {
    DIO_SYSTEM = DIORAMA_PLUGIN_CHAT_SPEAKER_SYSTEM,
    DIO_USER = DIORAMA_PLUGIN_CHAT_SPEAKER_USER,
    DIO_ASSISTANT = DIORAMA_PLUGIN_CHAT_SPEAKER_ASSISTANT,
} Speaker;

/// How much the model must be told in order to write world programs.
typedef enum {
    DIO_TUNED = DIORAMA_PLUGIN_CHAT_FLUENCY_TUNED,
    DIO_SMALL = DIORAMA_PLUGIN_CHAT_FLUENCY_SMALL,
    DIO_STRONG = DIORAMA_PLUGIN_CHAT_FLUENCY_STRONG,
} Fluency;

typedef struct {
    Speaker speaker;
    const char *text;
} Message;

typedef struct {
    /// The name by which the model was asked for.
    const char *model;
    const Message *messages;
    size_t count;
    /// How many of the first messages are the same in every request, and so worth caching.
    size_t fixed_count;
} Prompt;

/// It has a `temperature` and a `seed`.
typedef diorama_plugin_chat_sampling_t Sampling;

typedef struct {
    Fluency fluency;
    /// The most tokens in a prompt and its reply together.
    uint32_t context;
    /// Starts a reply. What it returns outlasts the call, so it must come from `malloc`.
    void *(*begin)(Prompt prompt);
    /// The next piece of the reply, or NULL at its end. Each piece counts as one token.
    const char *(*next)(void *reply, Sampling sampling);
    /// Frees what `begin` returned, unless that was NULL.
    void (*end)(void *reply);
} Model;

extern const Model model;

// The rest is the glue.

#define MODEL(name) exports_diorama_plugin_model_##name
#define COMPLETION(name) MODEL(method_completion_##name)

typedef struct MODEL(completion_t) {
    void *reply;
    uint32_t written;
} Completion;

bool MODEL(describe)(plugin_string_t *name, MODEL(profile_t) *ret, plugin_string_t *err) {
    plugin_string_free(name);
    *ret = (MODEL(profile_t)){.fluency = model.fluency, .context = model.context};
    return dio_finish_with_text(err);
}

void MODEL(completion_destructor)(Completion *rep) {
    if (rep->reply && model.end) {
        model.end(rep->reply);
    }
    free(rep);
    dio_end_call();
}

bool MODEL(complete)(plugin_string_t *name, MODEL(prompt_t) *prompt, MODEL(own_completion_t) *ret,
                     plugin_string_t *err) {
    Message *messages = dio_alloc(prompt->messages.len, sizeof *messages);
    for (size_t i = 0; i < prompt->messages.len; i++) {
        diorama_plugin_chat_message_t *given = &prompt->messages.ptr[i];
        messages[i] = (Message){given->speaker, dio_take_text(&given->text).text};
    }
    Prompt taken = {dio_take_text(name).text, messages, prompt->messages.len,
                    prompt->fixed_messages};
    MODEL(prompt_free)(prompt);
    if (!model.begin || !model.next) {
        dio_fail("the model needs a `begin` and a `next`");
        return dio_finish_with_text(err);
    }
    Completion *completion = dio_give_array(1, sizeof *completion);
    completion->reply = model.begin(taken);
    if (!dio_finish_with_text(err)) {
        MODEL(completion_destructor)(completion);
        return false;
    }
    *ret = MODEL(completion_new)(completion);
    return true;
}

bool COMPLETION(next)(Completion *self, Sampling *sampling, plugin_option_string_t *ret,
                      plugin_string_t *err) {
    const char *piece = model.next(self->reply, *sampling);
    ret->is_some = piece && !dio_fault();
    if (ret->is_some) {
        ret->val = dio_give_text(piece);
        self->written++;
    }
    return dio_finish_with_text(err);
}

void COMPLETION(usage)(Completion *self, MODEL(token_counts_t) *ret) {
    *ret = (MODEL(token_counts_t)){.written = self->written};
}

static bool dio_lack(const char *ability, plugin_string_t *err) {
    dio_fail("this model lacks the ability `%s`", ability);
    return dio_finish_with_text(err);
}

bool COMPLETION(force)(Completion *self, plugin_string_t *text, plugin_string_t *err) {
    (void)self;
    plugin_string_free(text);
    return dio_lack("force", err);
}

bool COMPLETION(rewind)(Completion *self, uint32_t length, plugin_string_t *err) {
    (void)self;
    (void)length;
    return dio_lack("rewind", err);
}

void COMPLETION(draft)(Completion *self, plugin_string_t *text) {
    (void)self;
    plugin_string_free(text);
}

bool COMPLETION(constrain)(Completion *self, MODEL(constraint_t) *constraint,
                           plugin_string_t *err) {
    (void)self;
    MODEL(constraint_free)(constraint);
    return dio_lack("constrain", err);
}

#undef COMPLETION
#undef MODEL
