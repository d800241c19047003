/* A small pattern over much data is spelled out in one shader. Any other is cut into pieces of one
 * fixed shape, which a shader loops over with their places and weights from a table. Where those
 * are too many for a fragment, or too far apart for a page, passes hand their totals on. */
#include "ops/filter/stencil.h"

#include "base/numbers.h"
#include "ops/filter/pass.h"

#include <string.h>

enum {
    MOST_SPELLED_PRODUCTS = 2048, /* Taps times results. More take long to compile. */
    MOST_SORTED_VALUES = 400,
    MOST_PENDING_VALUES = 528, /* That a fragment of a strip keeps from row to row. */
    TALLEST_STRIP = 180,
    SMALLEST_FOOTPRINT = 256, /* That any device can page. */
    MOST_PIECES = 1024        /* In one fragment, over all its rounds. */
};

static bool can_be_spelled(const struct stencil *stencil, fragma_type type, double most_cells)
{
    const int unit = stencil_unit(type, type);
    bool fits = stencil->large && stencil->tap_count <= MOST_SPELLED_TAPS;
    for (size_t i = 0; i < stencil->tap_count && fits && stencil->kind == STENCIL_RANK; i++)
        fits = stencil->taps[i].weight == 1 && (int)i * unit < MOST_SORTED_VALUES;
    return fits && box_cells(stencil, whole_box(stencil), type, unit, 1) <= most_cells;
}

bool stencil_sorts_narrow_type(const struct stencil *stencil, fragma_type type)
{
    return can_be_spelled(stencil, type, SMALLEST_FOOTPRINT);
}

static bool block_fits(const struct plan *plan, int lanes, int rows)
{
    const struct stencil *stencil = plan->stencil;
    const struct op_limits *limits = &plan->op->limits;
    const int results = lanes * rows;
    const int cells = plan->loops ? results / 4 * stencil_state_cells(plan)
                                  : results / cell_elements(store_shape(plan->target).type);
    const struct box box = plan->loops
                               ? piece_box(stencil, 0, plan->piece_rows, plan->piece_columns)
                               : whole_box(stencil);
    return cells <= limits->max_outputs && results <= (limits->software ? 64 : 16) &&
           results * plan->piece.tap_count <= MOST_SPELLED_PRODUCTS &&
           box_cells(stencil, box, plan->type, lanes, rows) <= limits->max_footprint;
}

/* Grows whichever way fetches less for each result. A block never spans two planes. */
static void choose_block(struct plan *plan)
{
    const struct stencil *stencil = plan->stencil;
    struct piece *piece = &plan->piece;
    const struct box box = plan->loops
                               ? piece_box(stencil, 0, plan->piece_rows, plan->piece_columns)
                               : whole_box(stencil);
    const double tall = (double)(box.high[1] - box.low[1]),
                 wide = (double)(box.high[2] - box.low[2]);
    const bool one_plane = store_shape(plan->target).height == stencil->target_rows;
    while (stencil->large && piece->rank < 0) {
        const bool taller = (one_plane || stencil->target_rows % (2 * piece->rows) == 0) &&
                            tall * piece->lanes > wide * piece->rows;
        const int lanes = piece->lanes * (taller ? 1 : 2), rows = piece->rows * (taller ? 2 : 1);
        if (!block_fits(plan, lanes, rows))
            break;
        piece->lanes = lanes;
        piece->rows = rows;
    }
}

static void choose_piece(struct plan *plan)
{
    const struct stencil *stencil = plan->stencil;
    const int unit = stencil_unit(plan->type, plan->type);
    plan->loops = !can_be_spelled(stencil, plan->type, plan->op->limits.max_footprint / 4.0) &&
                  !stencil_sorts_narrow_type(stencil, plan->type);
    plan->piece =
        (struct piece){stencil->taps,
                       (int)MIN(stencil->tap_count, MOST_SPELLED_TAPS),
                       stencil->channels,
                       unit,
                       stencil_unit(plan->type, store_shape(plan->target).type),
                       1,
                       stencil->kind == STENCIL_RANK && !plan->loops ? stencil->rank : -1};
    if (plan->loops) {
        const struct box box = whole_box(stencil);
        const bool vertical = !box.low[2] && !box.high[2];
        const int64_t span =
            vertical ? box.high[1] - box.low[1] : (box.high[2] - box.low[2]) / stencil->channels;
        const int size = stencil->large && span > 32 ? 16 : vertical ? 4 : unit;
        plan->piece_rows = vertical ? size : 1;
        plan->piece_columns = vertical ? 1 : size;
        for (int i = 0; i < size; i++)
            plan->piece_taps[i] = (struct tap){0, vertical ? i : 0, vertical ? 0 : i};
        plan->piece.taps = plan->piece_taps;
        plan->piece.tap_count = size;
    }
    choose_block(plan);
}

/* Takes as many pieces from `stage->first` on as one fragment can. */
static void fill_stage(const struct plan *plan, struct filter_stage *stage)
{
    const struct stencil *stencil = plan->stencil;
    const struct op_limits *limits = &plan->op->limits;
    const int most = MIN(MOST_PIECES, limits->max_footprint / (stencil_table_words(plan) / 4));
    struct box box = piece_box(stencil, stage->first, plan->piece_rows, plan->piece_columns);
    stage->box = box;
    stage->pieces = 1;
    for (stage->end = stage->first; stage->end < stencil->tap_count; stage->end++) {
        const struct box own =
            piece_box(stencil, stage->end, plan->piece_rows, plan->piece_columns);
        if (same_piece(&own, &box))
            continue;
        const struct box wider = box_around(stage->box, own);
        if (stage->pieces == most || box_cells(stencil, wider, plan->type, plan->piece.lanes,
                                               plan->piece.rows) > limits->max_footprint)
            break;
        box = own;
        stage->box = wider;
        stage->pieces++;
    }
}

/* A rank is found a bit at a time, by counting the values below a candidate. */
static void add_stages(const struct plan *plan)
{
    const struct stencil *stencil = plan->stencil;
    const int bits = stencil->kind != STENCIL_RANK ? 1
                     : stencil->bits               ? stencil->bits
                                                   : 8 * (int)fragma_type_size(plan->type);
    for (struct filter_stage stage = {.bit = bits - 1}; stage.bit >= 0 && !plan->op->status;) {
        fill_stage(plan, &stage);
        const bool closes = stage.end == stencil->tap_count;
        stage.rounds = closes && !stage.first ? MIN(MOST_PIECES / stage.pieces, stage.bit + 1) : 1;
        stage.last = closes && stage.rounds == stage.bit + 1;
        stage.earlier = stencil_add_pass(plan, &stage);
        stage.first = closes ? 0 : stage.end;
        stage.bit -= closes ? stage.rounds : 0;
    }
}

/* Rows of a strip, or 0 where strips would be too short to pay for their first rows. */
static int choose_strip_rows(const struct plan *plan)
{
    const struct stencil *stencil = plan->stencil;
    const int all = stencil->target_rows, down = (int)stencil->down_count;
    const bool one_plane = store_shape(plan->target).height == all;
    for (int count = divide_up(all, TALLEST_STRIP); all / count >= down; count++) {
        const int rows = divide_up(all, count);
        if ((one_plane || all % rows == 0) &&
            box_cells(stencil, whole_box(stencil), plan->type, plan->piece.lanes, rows) <=
                plan->op->limits.max_footprint)
            return rows;
        count = MAX(count, all / rows);
    }
    return 0;
}

/* Both lines in one pass, without an intermediate, where a fragment can store many rows. */
static bool add_strips(struct plan plan)
{
    const struct stencil *stencil = plan.stencil;
    const int down = (int)stencil->down_count;
    const int fewest = stencil_unit(plan.type, store_shape(plan.target).type);
    const int lanes = MAX(fewest, 16 * down <= MOST_PENDING_VALUES ? 16 : 8);
    plan.piece = (struct piece){stencil->taps,
                                (int)stencil->tap_count,
                                stencil->channels,
                                stencil_unit(plan.type, plan.type),
                                lanes,
                                1,
                                -1};
    if (plan.op->limits.in_place && lanes * down <= MOST_PENDING_VALUES)
        plan.strip_rows = choose_strip_rows(&plan);
    if (plan.strip_rows)
        stencil_add_pass(&plan,
                         &(struct filter_stage){0, stencil->tap_count, 1, whole_box(stencil),
                                                .rounds = plan.strip_rows + down, .last = true});
    return plan.strip_rows;
}

static void add_lines_in_turn(const struct plan *plan)
{
    const struct stencil *both = plan->stencil;
    struct stencil *line =
        op_allocate(plan->op, stencil_size(MAX(both->tap_count, both->down_count)));
    struct shape shape = store_shape(plan->source);
    shape.height = store_shape(plan->target).height;
    shape.type = FRAGMA_F32;
    struct store *columns = op_scratch(plan->op, shape);
    if (!line)
        return;
    *line = *both;
    line->tap_count = both->down_count;
    line->down_count = 0;
    line->has_edges = false;
    memcpy(line->taps, both->taps + both->tap_count, line->tap_count * sizeof *line->taps);
    stencil_record(plan->op, line, plan->source, NULL, columns);
    line->tap_count = both->tap_count;
    line->has_edges = both->has_edges;
    line->source_rows = line->target_rows;
    memcpy(line->taps, both->taps, line->tap_count * sizeof *line->taps);
    stencil_record(plan->op, line, columns, plan->edges, plan->target);
}

void stencil_record(struct op *op, const struct stencil *stencil, struct store *source,
                    struct store *edges, struct store *target)
{
    if (op->status)
        return;
    struct plan plan = {op, stencil, source, edges, target, store_shape(source).type};
    if (stencil->down_count) {
        if (!add_strips(plan))
            add_lines_in_turn(&plan);
        return;
    }
    choose_piece(&plan);
    if (plan.loops)
        add_stages(&plan);
    else
        stencil_add_pass(&plan, &(struct filter_stage){0, stencil->tap_count, 1, whole_box(stencil),
                                                       .rounds = 1, .last = true});
}
