/* On llvmpipe a fetch costs the same whatever its size, and so does a fragment. So one pass reads
 * 16-byte cells, gives each fragment a tall strip, and stores its rows in place. */
#include "ops/resize_paths.h"

#include "base/numbers.h"
#include "plan/resize_strips.h"

#include <math.h>
#include <stdio.h>

enum {
    /* A strip reads five rows' worth beyond its own, and every thread needs some hundreds. */
    TALLEST_STRIP = 96,
    MOST_STRIP_INPUTS = 1024,
    STEEP_BATCH = 4,
    /* Rounding in a sum of this many terms stays far below a level of 8 bits, or of 16. */
    MAX_BYTE_TERMS = 2000,
    MAX_TERMS = 400,
    /* Fewer take far less time than compiling this pass would. */
    FEWEST_PIXELS = 1 << 15,
    FEWEST_ROWS = 8
};

struct plan {
    struct strip_columns columns;
    struct strip_rows rows;
    struct footprint source;
};

static bool suits(const struct op *op, struct shape from, struct shape to,
                  const struct axis *across, const struct axis *down)
{
    const int rows = range_length(axis_used(down));
    const double pixels =
        (double)range_length(axis_used(across)) * rows + (double)to.width * to.height;
    return op->limits.in_place && type_in_shader(from.type) == FRAGMA_F32 &&
           type_in_shader(to.type) == FRAGMA_F32 && pixels >= FEWEST_PIXELS &&
           MAX(rows, to.height) >= FEWEST_ROWS && MAX(from.width, to.width) < INT32_MAX / 32 &&
           /* What grows wide and shrinks tall must be filtered down first. */
           (double)to.width * rows <= 16 * pixels;
}

static bool can_be_paged(const struct op *op, const struct plan *plan)
{
    const struct span x = plan->source.x, y = plan->source.y;
    const double cells =
        (ceil(x.scale + x.before + x.after) + 1) * (ceil(y.scale + y.before + y.after) + 1);
    const int table =
        MAX(strip_rows_shape(&plan->rows).width, strip_columns_shape(&plan->columns).width);
    return MAX(MAX(cells, table), 4 * plan->rows.height) <= op->limits.max_footprint &&
           plan->rows.steps <= MAX_FRAGMENT_ITERATIONS / 2;
}

static bool plan_rows(const struct op *op, const struct axis *down, fragma_type type,
                      struct plan *plan)
{
    /* Keeping the sums costs more than a row that needs no filter across. */
    const int batch = plan->columns.taps == 1 && axis_ratio(down) >= STEEP_BATCH ? STEEP_BATCH : 1;
    if (axis_taps(down) / batch > (type == FRAGMA_U8 ? MAX_BYTE_TERMS : MAX_TERMS))
        return false;
    const int tallest = (int)CLAMP(MOST_STRIP_INPUTS / axis_ratio(down), 16, TALLEST_STRIP);
    for (int height = divide_up(down->outputs, divide_up(down->outputs, tallest)); height;
         height /= 2)
        if (strip_rows_plan(down, batch, height, &plan->rows, &plan->source.y) &&
            can_be_paged(op, plan))
            return true;
    return false;
}

static struct shader *strips_shader(struct op *op, const struct resize *resize,
                                    const struct plan *plan, const struct store *to)
{
    const struct strip_columns *columns = &plan->columns;
    char macros[256];
    (void)snprintf(
        macros, sizeof macros,
        "#define CHANNELS %d\n#define GROUPS %d\n#define LANES %d\n#define HALF_STEP %d\n"
        "#define TAPS %d\n#define TAP_CELLS %d\n#define PAIRS %d\n#define CELLS %d\n#define GROWS "
        "%d\n"
        "#define BATCH %d\n",
        columns->channels, columns->groups, columns->lanes, columns->half_step, columns->taps,
        divide_up(columns->taps, 4), divide_up(columns->pixels, 2), columns->cells,
        plan->rows.grows, plan->rows.batch);
    return resize_shader(op, resize, "resize/strips.glsl", resize->source, to, macros);
}

static void fill_columns(const void *key, void *rows)
{
    struct strip_columns plan = *(const struct strip_columns *)key;
    table_fill(strip_columns_shape(&plan), strip_columns_fill, &plan, rows);
}

static void fill_rows(const void *key, void *rows)
{
    struct strip_rows plan = *(const struct strip_rows *)key;
    table_fill(strip_rows_shape(&plan), strip_rows_fill, &plan, rows);
}

struct store *resize_strips(struct op *op, const struct resize *resize, const struct axis *across,
                            struct store *target)
{
    const struct shape from = store_shape(resize->source);
    const struct shape to = {across->outputs, resize->down.outputs, from.channels,
                             target ? store_shape(target).type : FRAGMA_F32};
    struct plan plan = {0};
    if (!suits(op, from, to, across, &resize->down) || op_prefers_pixels(op, resize->source) ||
        !strip_columns_plan(across, from, &plan.columns, &plan.source.x) ||
        !plan_rows(op, &resize->down, store_shape(resize->target).type, &plan))
        return NULL;
    if (!target)
        target = op_scratch(op, to);
    const struct table_desc columns = {strip_columns_shape(&plan.columns), &plan.columns,
                                       sizeof plan.columns, fill_columns, strip_columns_fill};
    const struct table_desc rows = {strip_rows_shape(&plan.rows), &plan.rows, sizeof plan.rows,
                                    fill_rows, strip_rows_fill};
    op_pass(
        op,
        &(struct pass_desc){
            .shader = strips_shader(op, resize, &plan, target),
            .inputs = {{"source", resize->source, LAYOUT_PACKED, plan.source},
                       resize_table(op, "columns", &columns, FOLLOWS_X),
                       resize_table(op, "rows", &rows, FOLLOWS_Y)},
            .outputs = {{target, LAYOUT_PACKED, (int)fragma_type_size(to.type), plan.rows.height}},
            .uniforms = {UNIFORM_INTS("last_cell", layout_grid(from, LAYOUT_PACKED).width - 1),
                         UNIFORM_FLOATS("max_value", resize->max_value)},
            .work = plan.rows.steps * (plan.columns.groups * plan.columns.cells + 4.0),
            .scatters = true,
        });
    return target;
}
