#include "engine/running/uniforms.h"

#include "base/numbers.h"

#include <string.h>

enum { WIDEST_SHIFT = 15 };

union vector {
    int32_t ints[4];
    float floats[4];
};

static union vector ints(int a, int b, int c, int d)
{
    return (union vector){.ints = {a, b, c, d}};
}

static union vector of_input(const struct surface *surface, enum supply supply)
{
    if (!surface)
        return ints(0, 0, 0, 0);
    const struct rect window = surface->form.window;
    const struct rect grid = layout_grid(surface->form.shape, surface->form.layout);
    if (supply == SUPPLY_WINDOW)
        return ints(window.x, window.y, window.width, window.height);
    if (supply == SUPPLY_GRID)
        return ints(grid.width, grid.height, 0, 0);
    /* A texture that is not folded is the start of one that is, at the greatest width. */
    if (!surface->form.fold_shift && !surface->form.buffer)
        return ints(supply == SUPPLY_PITCH ? 1 << WIDEST_SHIFT : WIDEST_SHIFT, 0, 0, 0);
    return ints(supply == SUPPLY_PITCH ? surface->pitch : surface->form.fold_shift, 0, 0, 0);
}

/* The width, height and depth that the shader sees of an input. */
static union vector extent_of(const struct bound_pass *pass, int input)
{
    const struct task *task = pass->task;
    for (int i = 0; i < task->input_count; i++) {
        if (task->uses[i].input != input)
            continue;
        const struct form *form = &pass->surfaces[i]->form;
        const struct rect grid =
            layout_grid(form->shape, task->pass.elements ? LAYOUT_PIXELS : form->layout);
        const int depth = MAX(use_depth(&task->uses[i], task->pass.depth), 1);
        return ints(grid.width, grid.height / depth, depth, 0);
    }
    return ints(0, 0, 0, 0);
}

static bool lacks_alpha(const struct bound_pass *pass, int input)
{
    const struct surface *surface = pass->inputs[input];
    const int packed = pass->compiled->variant.inputs[input].channels;
    return surface && (packed ? packed : surface->texture.spec.shape.channels) < 4;
}

static union vector of_engine(const struct bound_pass *pass, const struct draw_values *values,
                              struct supplier supplier)
{
    const struct rect window = pass->window, tile = values->tile;
    const struct task *task = pass->task;
    const int depth = MAX(task->pass.depth, 1);
    switch (supplier.supply) {
    case SUPPLY_TARGET:
        return ints(window.x, window.y, window.width, window.height);
    case SUPPLY_TARGET_SIZE:
        return ints(task->pass.elements ? task->uses[task->input_count].store->shape.width
                                        : task->pass.width,
                    task->pass.height / depth, 0, 0);
    case SUPPLY_TARGET_DEPTH:
        return ints(depth, 0, 0, 0);
    case SUPPLY_EXTENT:
    case SUPPLY_EXTENT3:
        return extent_of(pass, supplier.input);
    case SUPPLY_ALPHA:
        return ints(lacks_alpha(pass, supplier.input), 0, 0, 0);
    case SUPPLY_STEP:
        return ints(task_step(pass->task), 0, 0, 0);
    case SUPPLY_FOLD_SHIFT:
        return ints(pass->fold_shift, 0, 0, 0);
    case SUPPLY_ZERO:
        return ints(0, 0, 0, 0);
    case SUPPLY_KEEPS_FAULTS:
        return ints(values->keeps_faults, 0, 0, 0);
    case SUPPLY_PROBE_COUNT:
        return ints(pass->compiled->variant.style == STYLE_DRAW ? values->points : 0, 0, 0, 0);
    case SUPPLY_TILE:
        return ints(tile.x, tile.y, tile.width, tile.height);
    case SUPPLY_RUN:
        return ints(values->run[0], values->run[1], values->run[2], values->points);
    case SUPPLY_FAULT_FLAG:
        return ints(values->fault_flag, 0, 0, 0);
    case SUPPLY_GROUP_BLOCK:
        return ints(pass->task->pass.dispatch->groups.block_width,
                    pass->task->pass.dispatch->groups.block_height, 0, 0);
    case SUPPLY_STORED:
    case SUPPLY_STORED_PITCH:
        return of_input(pass->surfaces[pass->task->input_count + supplier.input],
                        supplier.supply == SUPPLY_STORED ? SUPPLY_WINDOW : SUPPLY_PITCH);
    case SUPPLY_PROBE_TILE:
        return (union vector){
            .floats = {(float)tile.x, (float)tile.y, (float)tile.width, (float)tile.height}};
    case SUPPLY_PROBE_SCALE:
        if (!values->points) /* What stays the same from draw to draw costs no GL call. */
            return (union vector){0};
        return (union vector){
            .floats = {2.0F / (float)pass->texels.width, 2.0F / (float)pass->texels.height}};
    default:
        return of_input(pass->inputs[supplier.input], supplier.supply);
    }
}

static struct pass_uniform of_pass(const struct task *task, const char *name)
{
    for (int i = 0; i < task->pass.uniform_count; i++)
        if (!strcmp(task->pass.uniforms[i].name, name))
            return task->pass.uniforms[i];
    for (const struct pass_uniform *live = task->pass.live_uniforms; live && live->name; live++)
        if (!strcmp(live->name, name))
            return *live;
    return (struct pass_uniform){0};
}

void uniforms_supply(struct device *device, const struct bound_pass *pass,
                     const struct draw_values *values)
{
    const struct compiled *compiled = pass->compiled;
    for (int i = 0; i < compiled->program.uniform_count; i++) {
        struct uniform *uniform = &compiled->program.uniforms[i];
        if (!uniform->type)
            continue;
        if (compiled->suppliers[i].supply == SUPPLY_PASS) {
            const struct pass_uniform given = of_pass(pass->task, uniform->name);
            uniform_set(device, uniform, given.values, given.count);
        } else {
            const union vector vector = of_engine(pass, values, compiled->suppliers[i]);
            uniform_set(device, uniform, &vector, 4);
        }
    }
}
