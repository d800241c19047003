#include "language/values.h"

#include "base/grow.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *name;
    fragma_argument value;
} constants[] = {{"pi", FRAGMA_REAL(3.141592653589793)},
                 {"e", FRAGMA_REAL(2.718281828459045)},
                 {"inf", FRAGMA_REAL(INFINITY)},
                 {"nan", FRAGMA_REAL(NAN)},
                 {"newaxis", FRAGMA_NONE},
                 {"bool", FRAGMA_TYPE(FRAGMA_BOOL)},
                 {"bool_", FRAGMA_TYPE(FRAGMA_BOOL)},
                 {"int", FRAGMA_TYPE(FRAGMA_I64)},
                 {"float", FRAGMA_TYPE(FRAGMA_F64)},
                 {"uint8", FRAGMA_TYPE(FRAGMA_U8)},
                 {"uint16", FRAGMA_TYPE(FRAGMA_U16)},
                 {"uint32", FRAGMA_TYPE(FRAGMA_U32)},
                 {"uint64", FRAGMA_TYPE(FRAGMA_U64)},
                 {"int8", FRAGMA_TYPE(FRAGMA_I8)},
                 {"int16", FRAGMA_TYPE(FRAGMA_I16)},
                 {"int32", FRAGMA_TYPE(FRAGMA_I32)},
                 {"int64", FRAGMA_TYPE(FRAGMA_I64)},
                 {"float16", FRAGMA_TYPE(FRAGMA_F16)},
                 {"float32", FRAGMA_TYPE(FRAGMA_F32)},
                 {"float64", FRAGMA_TYPE(FRAGMA_F64)}};

fragma_status heap_keep(struct heap *heap, fragma_node *node)
{
    const fragma_status status = RESERVE(heap->nodes, heap->node_capacity, heap->node_count + 1);
    if (status)
        fragma_node_destroy(node);
    else
        heap->nodes[heap->node_count++] = node;
    return status;
}

void heap_free(struct heap *heap)
{
    while (heap->node_count)
        fragma_node_destroy(heap->nodes[--heap->node_count]);
    free(heap->nodes);
    arena_free(&heap->arena);
}

static fragma_status fail_too_many(void)
{
    return FAIL(FRAGMA_ERROR_ARGUMENT, "the lists hold more than %d items in all", MAX_LIST_ITEMS);
}

fragma_status list_begin(struct heap *heap, int64_t count, fragma_argument *list,
                         fragma_argument **items)
{
    if (count > MAX_LIST_ITEMS)
        return fail_too_many();
    *items = arena_allocate(&heap->arena, (size_t)count * sizeof **items);
    *list = (fragma_argument){
        .kind = FRAGMA_ARGUMENT_LIST, .count = (int32_t)count, .as.items = *items};
    return *items ? FRAGMA_OK : FAIL_MEMORY();
}

static fragma_status count_items(struct heap *heap, const fragma_argument *list, int depth)
{
    if (depth > MAX_LIST_DEPTH)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "lists nest more than %d deep", MAX_LIST_DEPTH);
    heap->list_items += (size_t)list->count;
    if (heap->list_items > MAX_LIST_ITEMS)
        return fail_too_many();
    for (int i = 0; i < list->count; i++)
        if (list->as.items[i].kind == FRAGMA_ARGUMENT_LIST)
            TRY(count_items(heap, &list->as.items[i], depth + 1));
    return FRAGMA_OK;
}

fragma_status list_finish(struct heap *heap, const fragma_argument *list)
{
    return count_items(heap, list, 1);
}

static fragma_status slice_list(struct heap *heap, const fragma_argument *list,
                                const fragma_argument *parts, fragma_argument *result)
{
    for (int i = 0; i < 3; i++)
        if (parts[i].kind && parts[i].kind != FRAGMA_ARGUMENT_INTEGER)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "a slice is made of integers");
    const int64_t count = list->count;
    const int64_t step = parts[2].kind ? CLAMP(parts[2].as.integer, -count - 1, count + 1) : 1;
    if (!step)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a slice's step cannot be 0");
    const int64_t low = step < 0 ? -1 : 0, high = low + count;
    int64_t ends[] = {step < 0 ? high : low, step < 0 ? low : high};
    for (int i = 0; i < 2; i++)
        if (parts[i].kind)
            ends[i] = CLAMP(parts[i].as.integer + (parts[i].as.integer < 0 ? count : 0), low, high);
    fragma_argument *items;
    TRY(list_begin(heap, MAX((ends[1] - ends[0] + step - (step < 0 ? -1 : 1)) / step, 0), result,
                   &items));
    for (int i = 0; i < result->count; i++)
        items[i] = list->as.items[ends[0] + i * step];
    return list_finish(heap, result);
}

fragma_status list_index(struct heap *heap, const fragma_argument *list,
                         const fragma_argument *index, fragma_argument *result)
{
    if (index->kind == FRAGMA_ARGUMENT_SLICE)
        return slice_list(heap, list, index->as.items, result);
    const int64_t at = index->as.integer;
    if (at < -list->count || at >= list->count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the index %" PRId64 " is out of range for %d items", at,
                    (int)list->count);
    *result = list->as.items[at < 0 ? at + list->count : at];
    return FRAGMA_OK;
}

fragma_status list_join(struct heap *heap, const fragma_argument *first, int64_t times,
                        const fragma_argument *second, fragma_argument *result)
{
    const int64_t repeated = CLAMP(times, 0, MAX_LIST_ITEMS + 1) * first->count;
    fragma_argument *items;
    TRY(list_begin(heap, repeated + (second ? second->count : 0), result, &items));
    for (int64_t i = 0; i < repeated; i++)
        items[i] = first->as.items[i % first->count];
    for (int i = 0; second && i < second->count; i++)
        items[repeated + i] = second->as.items[i];
    return list_finish(heap, result);
}

bool constant_find(const char *name, fragma_argument *value)
{
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(constants[i].name, name) == 0) {
            *value = constants[i].value;
            return true;
        }
    for (fragma_type type = FRAGMA_U8; fragma_type_size(type); type++)
        if (strcmp(fragma_type_name(type), name) == 0) {
            *value = (fragma_argument)FRAGMA_TYPE(type);
            return true;
        }
    return false;
}

const char *constant_name(size_t index)
{
    return index < COUNT_OF(constants) ? constants[index].name : NULL;
}

fragma_status node_attribute(struct heap *heap, const fragma_node *node, const char *name,
                             fragma_argument *result)
{
    fragma_node_info info = {sizeof info};
    TRY(fragma_node_get_info(node, &info));
    *result = (fragma_argument)FRAGMA_NONE;
    if (strcmp(name, "shape") == 0) {
        fragma_argument *sides;
        TRY(list_begin(heap, info.rank, result, &sides));
        for (int i = 0; i < info.rank; i++)
            sides[i] = (fragma_argument)FRAGMA_INTEGER(info.shape[i]);
    } else if (strcmp(name, "size") == 0) {
        *result = (fragma_argument)FRAGMA_INTEGER(1);
        for (int i = 0; i < info.rank; i++)
            result->as.integer *= info.shape[i];
    } else if (strcmp(name, "len") == 0) {
        if (!info.rank)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "an array of the shape () has no length");
        *result = (fragma_argument)FRAGMA_INTEGER(info.shape[0]);
    } else if (strcmp(name, "ndim") == 0) {
        *result = (fragma_argument)FRAGMA_INTEGER(info.rank);
    } else if (strcmp(name, "dtype") == 0) {
        *result = (fragma_argument)FRAGMA_TYPE(info.type);
    }
    return FRAGMA_OK;
}
