// A plugin's settings and its private storage. A surface has neither.
#pragma once

#include "wire.h"

#include <string.h>

/// Turns an import's error into this call's fault. Returns none.
static inline Value dio_fail_with(plugin_string_t *error) {
    return dio_fail("%s", dio_take_text(error).text);
}

/// The map under `plugin.NAME.settings` in the configuration.
static inline Value dio_settings(void) {
    FlatValue settings;
    plugin_string_t error;
    bool is_read = diorama_plugin_own_data_settings(&settings, &error);
    return is_read ? dio_take_value(&settings) : dio_fail_with(&error);
}

/// What `dio_store` left under this key, or none.
static inline Value dio_load(const char *key) {
    plugin_string_t name = dio_give_text(key);
    plugin_string_t error;
    plugin_option_list_u8_t stored;
    bool is_read = diorama_plugin_own_data_get(&name, &stored, &error);
    plugin_string_free(&name);
    if (!is_read) {
        return dio_fail_with(&error);
    }
    if (!stored.is_some) {
        return dio_none();
    }
    Value json = dio_take_text(&(plugin_string_t){stored.val.ptr, stored.val.len});
    Value value;
    return dio_from_json(json.text, &value) ? value : dio_fail("`%s` is not stored as JSON", key);
}

/// Stores a value as JSON, or with none removes the key. After a fault it stores nothing.
static inline void dio_store(const char *key, Value value) {
    const char *json = dio_to_json(value);
    if (dio_fault()) {
        return;
    }
    plugin_string_t name = dio_give_text(key);
    plugin_string_t error;
    plugin_list_u8_t bytes = {(uint8_t *)json, strlen(json)};
    if (!diorama_plugin_own_data_set(&name, value.kind == DIO_NONE ? NULL : &bytes, &error)) {
        dio_fail_with(&error);
    }
    plugin_string_free(&name);
}

/// A list of the stored keys, in order.
static inline Value dio_keys(void) {
    plugin_list_string_t keys;
    plugin_string_t error;
    if (!diorama_plugin_own_data_keys(&keys, &error)) {
        return dio_fail_with(&error);
    }
    Value list = DIO_LIST_OF();
    for (size_t i = 0; i < keys.len; i++) {
        dio_push(&list, dio_text_n((const char *)keys.ptr[i].ptr, keys.ptr[i].len));
    }
    plugin_list_string_free(&keys);
    return list;
}
