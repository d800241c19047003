#include "ops/filter/reach.h"

#include "base/numbers.h"

static int64_t round_down(int64_t number, int64_t step)
{
    return number - (number % step + step) % step;
}

struct box box_around(struct box box, struct box more)
{
    for (int i = 0; i < 3; i++) {
        box.low[i] = MIN(box.low[i], more.low[i]);
        box.high[i] = MAX(box.high[i], more.high[i]);
    }
    return box;
}

struct box piece_box(const struct stencil *stencil, size_t tap, int rows, int columns)
{
    const struct tap *at = &stencil->taps[tap];
    const int64_t top = stencil->taps[0].row, row = top + round_down(at->row - top, rows);
    const int64_t column = round_down(at->column, columns);
    return (struct box){{at->plane, row, column * stencil->channels},
                        {at->plane, row + rows - 1, (column + columns - 1) * stencil->channels}};
}

struct box whole_box(const struct stencil *stencil)
{
    struct box box = piece_box(stencil, 0, 1, 1);
    for (size_t i = 1; i < stencil->tap_count; i++)
        box = box_around(box, piece_box(stencil, i, 1, 1));
    if (stencil->down_count) {
        box.low[1] = stencil->taps[stencil->tap_count].row;
        box.high[1] = box.low[1] + (int64_t)stencil->down_count - 1;
    }
    return box;
}

bool same_piece(const struct box *a, const struct box *b)
{
    return a->low[0] == b->low[0] && a->low[1] == b->low[1] && a->low[2] == b->low[2];
}

double box_cells(const struct stencil *stencil, struct box box, fragma_type type, int lanes,
                 int rows)
{
    const int unit = stencil_unit(type, type);
    const int64_t across =
        box.high[2] - box.low[2] + lanes + (box.high[2] > box.low[2] ? 2 : 1) * (int64_t)unit;
    return (double)across / cell_elements(type) *
           (double)((box.high[0] - box.low[0]) * stencil->source_rows + box.high[1] - box.low[1] +
                    rows);
}

struct fold fold_of(const struct stencil *stencil)
{
    const int64_t rows = stencil->source_rows;
    if (stencil->extension == EXTEND_REFLECT)
        return (struct fold){-1, 2 * rows - 1, 1};
    return stencil->extension == EXTEND_MIRROR ? (struct fold){0, 2 * rows - 2, 1}
                                               : (struct fold){0, rows - 1, 0};
}

struct cells source_window(const void *data, struct rect fragments)
{
    const struct reach *reach = data;
    const struct box *box = &reach->box;
    const int64_t rows = reach->stencil->source_rows, own = reach->stencil->target_rows;
    const int64_t first = (int64_t)fragments.y * reach->rows;
    const int64_t last = first + ((int64_t)fragments.height - 1) * reach->rows;
    const int64_t low = first % own + box->low[1],
                  high = last % own + reach->rows - 1 + box->high[1];
    const struct fold fold = fold_of(reach->stencil);
    const bool crosses = first / own != last / own;
    const int64_t highest = (crosses ? own + reach->rows - 1 + box->high[1] : high);
    const int64_t lowest = crosses ? box->low[1] : low;
    const int64_t top = MIN(low, fold.after - fold.slope * highest);
    const int64_t bottom = MAX(high, fold.before - fold.slope * lowest);
    const int64_t left = (int64_t)fragments.x * reach->lanes + box->low[2];
    const int64_t right = ((int64_t)fragments.x + fragments.width) * reach->lanes + box->high[2];
    return (struct cells){round_down(left, reach->unit) / reach->source_cell,
                          (first / own + box->low[0]) * rows + CLAMP(top, 0, rows - 1),
                          round_down(right + reach->unit - 1, reach->unit) / reach->source_cell,
                          (last / own + box->high[0]) * rows + CLAMP(bottom, 0, rows - 1) + 1};
}

/* As in the shader, where cells that are no edge's read something close by. */
static int64_t cell_in_edges(const struct reach *reach, int64_t element)
{
    const struct stencil *stencil = reach->stencil;
    return MAX(MIN(element, stencil->left), element - stencil->right + stencil->right_in_edges) /
           reach->target_cell;
}

struct cells edges_window(const void *data, struct rect fragments)
{
    const struct reach *reach = data;
    const int64_t end = (int64_t)fragments.x + fragments.width;
    return (struct cells){cell_in_edges(reach, (int64_t)fragments.x * reach->lanes),
                          (int64_t)fragments.y * reach->rows,
                          cell_in_edges(reach, end * reach->lanes - 1) + 1,
                          ((int64_t)fragments.y + fragments.height) * reach->rows};
}
