#include "engine/data/surface.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 16, MOST_POOLED = 48, MOST_POOLED_BYTES = 512 << 20 };

struct rect form_texels(const struct form *form)
{
    return (struct rect){0, 0, divide_up(form->window.width, form->block_x),
                         divide_up(form->window.height, form->block_y)};
}

struct rect layout_grid(struct shape shape, enum layout layout)
{
    const uint64_t words = (shape_row_bytes(shape) + WORD_BYTES - 1) / WORD_BYTES;
    return (struct rect){0, 0, layout == LAYOUT_PACKED ? (int)words : shape.width, shape.height};
}

size_t layout_host_bytes(struct shape shape, enum layout layout)
{
    return layout == LAYOUT_PACKED ? WORD_BYTES : shape_pixel_bytes(shape);
}

size_t layout_device_bytes(const fragma_context *context, struct shape shape, enum layout layout)
{
    return layout == LAYOUT_PACKED
               ? WORD_BYTES
               : packing_bytes(
                     format_choose(&context->device.can, shape.type, shape.channels).upload);
}

static struct texture_spec spec_of(const fragma_context *context, const struct form *form)
{
    const struct rect texels = form_texels(form);
    struct texture_spec spec = {GL_TEXTURE_2D,
                                form->block_x * form->block_y,
                                {texels.width, texels.height, 4, FRAGMA_U32},
                                false};
    if (form->layout == LAYOUT_PIXELS) {
        spec.shape.channels = form->shape.channels;
        spec.shape.type = form->shape.type;
    }
    if (spec.layers > 1)
        spec.target = GL_TEXTURE_2D_ARRAY;
    if (form->buffer) {
        spec.target = GL_TEXTURE_BUFFER;
        spec.shape.width = (int)rect_area(texels);
        spec.shape.height = 1;
    } else if (form->fold_shift) {
        spec.shape.width = 1 << form->fold_shift;
        spec.shape.height = (int)((rect_area(texels) - 1) >> form->fold_shift) + 1;
    }
    spec.uneven = context->device.can.software && form->layout == LAYOUT_PACKED &&
                  MAX(spec.shape.width, spec.shape.height) < context->limits.max_texture;
    spec.immutable = context->device.can.es &&
                     (form->computed || context->pass_style == FRAGMA_PASS_STYLE_COMPUTE);
    spec.mipmapped = form->mipmapped;
    return spec;
}

static bool is_reusable(const struct surface *surface)
{
    return !surface->texture.foreign;
}

static void leave_pool(fragma_context *context, struct surface *surface)
{
    list_remove(&surface->node);
    context->pool_bytes -= surface->texture.bytes;
    context->pool_count--;
}

static void destroy(fragma_context *context, struct surface *surface)
{
    leave_pool(context, surface);
    context->counters.device_bytes -= surface->texture.bytes;
    context->counters.textures--;
    if (context->depth)
        texture_destroy(&context->device, &surface->texture);
    else
        os_free_aligned(surface->texture.memory);
    free(surface);
}

static bool is_over(const fragma_context *context, uint64_t more_bytes)
{
    return context->pool_count > MOST_POOLED || context->pool_bytes > MOST_POOLED_BYTES ||
           context->counters.device_bytes + more_bytes > context->limits.bytes;
}

/* What cannot be reused waits at the front. */
static void make_room(fragma_context *context, uint64_t bytes, bool everything)
{
    FOR_EACH (struct surface, surface, &context->pool) {
        if (!everything && is_reusable(surface) && !is_over(context, bytes))
            break;
        destroy(context, surface);
    }
}

bool pool_is_overfull(const fragma_context *context)
{
    return context->pool_count &&
           (is_over(context, 0) || !is_reusable((const struct surface *)context->pool.next));
}

void pool_trim(fragma_context *context, bool everything)
{
    make_room(context, 0, everything);
}

static fragma_status hold(fragma_context *context, struct texture *texture, const struct form *form,
                          int pitch, struct surface **surface)
{
    *surface = malloc(sizeof **surface);
    if (!*surface) {
        texture_destroy(&context->device, texture);
        return FAIL_MEMORY();
    }
    **surface = (struct surface){
        .context = context, .references = 1, .texture = *texture, .form = *form, .pitch = pitch};
    fragma_counters *counters = &context->counters;
    counters->textures++;
    counters->device_bytes += texture->bytes;
    counters->peak_device_bytes = MAX(counters->peak_device_bytes, counters->device_bytes);
    return FRAGMA_OK;
}

static bool suits(const struct surface *surface, struct texture_spec spec)
{
    const struct texture_spec *has = &surface->texture.spec;
    return is_reusable(surface) && has->target == spec.target && has->layers == spec.layers &&
           has->uneven == spec.uneven && has->mipmapped == spec.mipmapped &&
           has->immutable == spec.immutable && shape_equal(has->shape, spec.shape);
}

static struct surface *reuse(struct surface *surface, const struct form *form)
{
    surface->form = *form;
    surface->has_levels = false;
    surface->pitch = form_texels(form).width;
    return surface_retain(surface);
}

fragma_status surface_acquire(fragma_context *context, const struct form *form,
                              struct surface **surface)
{
    const struct texture_spec spec = spec_of(context, form);
    /* The latest first, as it may still be in a cache. */
    for (struct node *node = context->pool.previous; node != &context->pool;
         node = node->previous) {
        struct surface *found = (struct surface *)node;
        if (suits(found, spec)) {
            leave_pool(context, found);
            *surface = reuse(found, form);
            return FRAGMA_OK;
        }
    }
    make_room(context, texture_spec_bytes(&context->device.can, spec), false);
    struct texture texture;
    TRY(texture_create(&context->device, spec, &texture));
    return hold(context, &texture, form, form_texels(form).width, surface);
}

fragma_status private_pool_acquire(fragma_context *context, struct private_pool *pool,
                                   const struct form *form, struct surface **surface)
{
    const struct texture_spec spec = spec_of(context, form);
    for (size_t i = 0; i < pool->count; i++)
        if (pool->surfaces[i]->references == 1 && suits(pool->surfaces[i], spec)) {
            *surface = reuse(pool->surfaces[i], form);
            return FRAGMA_OK;
        }
    TRY(RESERVE(pool->surfaces, pool->capacity, pool->count + 1));
    TRY(surface_acquire(context, form, surface));
    pool->surfaces[pool->count++] = surface_retain(*surface);
    return FRAGMA_OK;
}

void private_pool_release(struct private_pool *pool, bool everything)
{
    for (size_t i = pool->count; i--;)
        if (everything || pool->surfaces[i]->references == 1) {
            surface_release(&pool->surfaces[i]);
            pool->surfaces[i] = pool->surfaces[--pool->count];
        }
    if (everything) {
        free((void *)pool->surfaces);
        *pool = (struct private_pool){0};
    }
}

static uint64_t view_texels(const struct backing *backing, struct rect window)
{
    return backing->stride / WORD_BYTES * (uint64_t)(window.height - 1) + (uint64_t)window.width;
}

bool surface_can_view(const struct backing *backing, struct shape shape, struct rect window,
                      uint64_t most)
{
    const struct rect grid = layout_grid(shape, LAYOUT_PACKED);
    /* The last word may run past the memory's end, but never onto another page. */
    return backing->kind == BACKING_MEMORY && (uintptr_t)backing->data % WORD_BYTES == 0 &&
           (shape.height == 1 || backing->stride % WORD_BYTES == 0) &&
           window.x + window.width <= grid.width && window.y + window.height <= grid.height &&
           view_texels(backing, window) <= most;
}

fragma_status surface_view(fragma_context *context, const struct backing *backing,
                           struct shape shape, struct rect window, struct surface **surface)
{
    const struct form form = {shape, LAYOUT_PACKED, window, 1, 1, 0, true};
    const struct strip corner = {(uint64_t)window.x * WORD_BYTES, .top = window.y};
    struct texture texture;
    TRY(texture_view_memory(&context->device, backing_address(backing, corner),
                            (int)view_texels(backing, window), &texture));
    return hold(context, &texture, &form, (int)(backing->stride / WORD_BYTES), surface);
}

fragma_status surface_wrap(fragma_context *context, struct texture *texture,
                           const struct form *form, struct surface **surface)
{
    return hold(context, texture, form, form->shape.width, surface);
}

void surface_build_levels(struct surface *surface)
{
    if (surface->form.mipmapped && !surface->has_levels)
        texture_build_levels(&surface->context->device, &surface->texture);
    surface->has_levels = true;
}

struct surface *surface_retain(struct surface *surface)
{
    surface->references++;
    return surface;
}

void surface_release(struct surface **surface)
{
    struct surface *released = *surface;
    *surface = NULL;
    if (!released || --released->references)
        return;
    fragma_context *context = released->context;
    list_append(is_reusable(released) ? &context->pool : context->pool.next, &released->node);
    context->pool_bytes += released->texture.bytes;
    context->pool_count++;
}
