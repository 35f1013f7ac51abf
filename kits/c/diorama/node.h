// The elements of an interface, and what is done to them.
#pragma once

#include "value.h"

typedef struct Node {
    const char *role;
    /// Unique in the tree, and for a control the same from one event to the next.
    const char *id;
    const char *label;
    Value value;
    /// A map, such as a slider's `min` and `max`.
    Value properties;
    /// Set by `dio_add`.
    struct Node *first_child, *last_child, *next_sibling;
} Node;

typedef struct {
    /// The id of the control.
    const char *target;
    /// An input's new value. None presses a button.
    Value value;
} Action;

/// Copies a node to the end of the parent's children, and returns the copy to add children to.
/// With NULL for the parent, it makes a root.
Node *dio_add(Node *parent, Node node);
