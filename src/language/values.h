/* The values of a running program, and what Python itself does with them: tuples, lists, constants
 * and the attributes of arrays. All work on arrays goes to fragma_node_call(). */
#ifndef LANGUAGE_VALUES_H
#define LANGUAGE_VALUES_H

#include "language/program.h"

/* Over all the lists of a run; a list that stands in another counts again. */
enum { MAX_LIST_ITEMS = 1 << 20, MAX_LIST_DEPTH = 16 };

struct value {
    fragma_argument argument;
    size_t place;
    const size_t *item_places; /* Of a list as it was written, or NULL. */
    bool is_tuple;
    bool stands_for_first; /* A tuple that, taken as an array, is its first item. */
};

/* What one run has made. Values point into it. */
struct heap {
    struct arena arena;
    size_t list_items;
    fragma_node **nodes;
    size_t node_count, node_capacity;
};

/* Takes over a reference, also after a failure. */
fragma_status heap_keep(struct heap *heap, fragma_node *node);
void heap_free(struct heap *heap);

/* Room for a list's items, which list_finish() then checks against the limits. */
fragma_status list_begin(struct heap *heap, int64_t count, fragma_argument *list,
                         fragma_argument **items);
fragma_status list_finish(struct heap *heap, const fragma_argument *list);

/* list[index], for an integer or a slice. */
fragma_status list_index(struct heap *heap, const fragma_argument *list,
                         const fragma_argument *index, fragma_argument *result);

/* Joins `times` copies of `first`, and then `second` unless that is NULL. */
fragma_status list_join(struct heap *heap, const fragma_argument *first, int64_t times,
                        const fragma_argument *second, fragma_argument *result);

/* pi, nan, newaxis, float32 and their like. */
bool constant_find(const char *name, fragma_argument *value);

/* The name of a constant by number, or NULL past the last. */
const char *constant_name(size_t index);

/* The shape, size, ndim, len or dtype of a node. The result is none for any other name. */
fragma_status node_attribute(struct heap *heap, const fragma_node *node, const char *name,
                             fragma_argument *result);

#endif
