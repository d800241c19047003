#include "engine/data/staging.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

enum { SMALLEST = 4 << 10, MOST_WASTE = 4, MOST_SPARE_BYTES = 256 << 20 };

fragma_status staging_acquire(fragma_context *context, GLenum target, size_t size,
                              struct node *list, struct staging **staging)
{
    size = round_up(size, SMALLEST);
    *staging = NULL;
    FOR_EACH (struct staging, spare, &context->stagings)
        if (spare->buffer.target == target && spare->buffer.size >= size &&
            spare->buffer.size / MOST_WASTE <= size &&
            (!*staging || spare->buffer.size < (*staging)->buffer.size))
            *staging = spare;
    if (*staging) {
        list_move_to_end(list, &(*staging)->node);
        return FRAGMA_OK;
    }
    struct staging *made = malloc(sizeof *made);
    const fragma_status status =
        made ? buffer_create(&context->device, target, size, &made->buffer) : FAIL_MEMORY();
    if (status) {
        free(made);
        return status;
    }
    list_append(list, &made->node);
    *staging = made;
    return FRAGMA_OK;
}

void stagings_release(fragma_context *context, struct node *list)
{
    FOR_EACH (struct staging, staging, list)
        list_move_to_end(&context->stagings, &staging->node);
}

static void destroy(fragma_context *context, struct staging *staging)
{
    if (context->depth)
        buffer_destroy(&context->device, &staging->buffer);
    list_remove(&staging->node);
    free(staging);
}

void stagings_destroy(fragma_context *context, struct node *list)
{
    FOR_EACH (struct staging, staging, list)
        destroy(context, staging);
}

void stagings_trim(fragma_context *context)
{
    uint64_t bytes = 0;
    FOR_EACH (struct staging, staging, &context->stagings)
        bytes += staging->buffer.size;
    FOR_EACH (struct staging, staging, &context->stagings) {
        if (bytes <= MIN(MOST_SPARE_BYTES, context->limits.bytes / 2))
            break;
        bytes -= staging->buffer.size;
        destroy(context, staging);
    }
}
