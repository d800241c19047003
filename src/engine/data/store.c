#include "engine/data/store.h"

#include "base/status.h"

#include <stdlib.h>

struct shape store_shape(const struct store *store)
{
    return store ? store->shape : (struct shape){0};
}

struct store *store_create(fragma_context *context, struct shape shape)
{
    struct store *store = malloc(sizeof *store);
    if (store) {
        *store = (struct store){.context = context, .references = 1, .shape = shape};
        list_append(&context->stores, &store->node);
    }
    return store;
}

struct store *store_retain(struct store *store)
{
    store->references++;
    return store;
}

static void release_backing(struct store *store)
{
    backing_release(&store->backing);
    store->on_host = false;
    store->context->spilled_bytes -= store->spilled_bytes;
    store->spilled_bytes = 0;
}

void store_release(struct store **store)
{
    struct store *released = *store;
    *store = NULL;
    while (released && !--released->references) {
        struct store *parent = released->parent;
        surface_release(&released->resident[LAYOUT_PIXELS]);
        surface_release(&released->resident[LAYOUT_PACKED]);
        release_backing(released);
        list_remove(&released->node);
        free(released);
        released = parent;
    }
}

bool store_is_texture(const struct store *store)
{
    return store && store->kind == STORE_WRAPPED;
}

bool store_is_external(const struct store *store)
{
    return store->kind == STORE_BORROWED || store->kind == STORE_WRAPPED;
}

struct surface *store_any_surface(const struct store *store)
{
    return store->resident[store->resident[LAYOUT_PACKED] ? LAYOUT_PACKED : LAYOUT_PIXELS];
}

void store_drop_surfaces(struct store *store)
{
    if (store_is_wrapped(store))
        return;
    surface_release(&store->resident[LAYOUT_PIXELS]);
    surface_release(&store->resident[LAYOUT_PACKED]);
}

void store_clear(struct store *store)
{
    store_drop_surfaces(store);
    if (!store_is_external(store))
        release_backing(store);
}

void store_move_backing(struct store *to, struct store *from)
{
    to->backing = from->backing;
    to->on_host = from->on_host;
    to->spilled_bytes = from->spilled_bytes;
    from->backing = (struct backing){0};
    from->on_host = false;
    from->spilled_bytes = 0;
}

void store_move(struct store *to, struct store *from)
{
    store_move_backing(to, from);
    for (int layout = 0; layout < 2; layout++) {
        to->resident[layout] = from->resident[layout];
        from->resident[layout] = NULL;
    }
}

fragma_status store_provide_backing(struct store *store)
{
    fragma_context *context = store->context;
    const uint64_t bytes = shape_bytes(store->shape);
    if (store->backing.kind != BACKING_NONE)
        return FRAGMA_OK;
    /* Small stores stay in memory, or a long job could run out of files. */
    if (context->memory_bounded && bytes > context->limits.bytes / 64 &&
        context->spilled_bytes + bytes > context->limits.bytes / 4)
        return backing_open_temporary(&store->backing, store->shape);
    TRY(backing_allocate(&store->backing, store->shape, true));
    store->spilled_bytes = bytes;
    context->spilled_bytes += bytes;
    return FRAGMA_OK;
}
