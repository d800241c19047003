#include "ops/filter/pass.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

int stencil_state_cells(const struct plan *plan)
{
    return 1 + type_is_wide(plan->type) + (plan->stencil->kind == STENCIL_RANK);
}

static int weight_words(const struct plan *plan)
{
    return plan->stencil->kind == STENCIL_SUM && plan->type == FRAGMA_F64 ? 2 : 1;
}

static void put_weight(const struct plan *plan, double weight, uint32_t *words)
{
    const float single = (float)weight;
    if (plan->stencil->kind != STENCIL_SUM)
        *words = plan->stencil->kind == STENCIL_RANK ? (uint32_t)weight : 1;
    else if (plan->type == FRAGMA_F64)
        memcpy(words, &weight, sizeof weight);
    else
        memcpy(words, &single, sizeof single);
}

/* A row of the table: the piece's place and a bit for each tap that it has, and then weights. */
int stencil_table_words(const struct plan *plan)
{
    return 4 + plan->piece.tap_count * weight_words(plan);
}

/* The key is the count of words, and then the words. */
static void fill_table(const void *key, void *rows)
{
    const uint32_t *words = key;
    memcpy(rows, words + 1, words[0] * sizeof *words);
}

static struct store *make_table(const struct plan *plan, const struct filter_stage *stage)
{
    const struct stencil *stencil = plan->stencil;
    const size_t width = (size_t)stencil_table_words(plan), count = width * (size_t)stage->pieces;
    uint32_t *key = calloc(count + 1, sizeof *key);
    if (!op_check(plan->op, key ? FRAGMA_OK : FAIL_MEMORY()) || !key) {
        free(key);
        return NULL;
    }
    key[0] = (uint32_t)count;
    struct box box = piece_box(stencil, stage->first, plan->piece_rows, plan->piece_columns);
    uint32_t *row = key + 1;
    for (size_t i = stage->first; i < stage->end; i++) {
        const struct tap *tap = &stencil->taps[i];
        const struct box own = piece_box(stencil, i, plan->piece_rows, plan->piece_columns);
        row += same_piece(&own, &box) ? 0 : width;
        box = own;
        const int64_t at = tap->row - box.low[1] + tap->column - box.low[2] / stencil->channels;
        row[0] = (uint32_t)(box.low[2] / plan->piece.unit);
        row[1] = (uint32_t)box.low[1];
        row[2] = (uint32_t)box.low[0];
        row[3] |= 1U << at;
        put_weight(plan, tap->weight, row + 4 + at * weight_words(plan));
    }
    struct store *table =
        op_table(plan->op, (struct shape){(int)width, stage->pieces, 1, FRAGMA_U32}, fill_table,
                 key, (count + 1) * sizeof *key);
    free(key);
    return table;
}

static struct shader *make_shader(const struct plan *plan, const struct filter_stage *stage,
                                  int cells, int *fetches)
{
    const struct stencil *stencil = plan->stencil;
    const struct piece *piece = &plan->piece;
    const int words = (piece->tap_count + (int)stencil->down_count) * weight_words(plan);
    struct text code = {0};
    *fetches = piece_write(piece, &code);
    text_format(&code, "#define TAPS %d\n#define DOWN %zu\n#define EACH_DOWN(DO)", piece->tap_count,
                stencil->down_count);
    for (size_t i = 0; i < stencil->down_count; i++)
        text_format(&code, " DO(%zu)", i);
    op_check(plan->op, code.failed ? FAIL_MEMORY() : FRAGMA_OK);
    struct shader *shader = op_shader(
        plan->op, plan->strip_rows ? "filter/strip.glsl" : "filter/stencil.glsl",
        "#define KIND %d\n#define SOURCE %d\n#define TARGET %d\n#define LOOPS %d\n#define STRIP "
        "%d\n"
        "#define WEIGHT_CELLS %d\n#define ACROSS %d\n#define ROWS %d\n#define QUADS %d\n"
        "#define CELLS %d\n#define CONTINUES %d\n#define FINISHES %d\n#define HAS_EDGES %d\n"
        "#include <fragma/filter/taps.glsl>\n%s\n",
        (int)stencil->kind, (int)plan->type, (int)store_shape(plan->target).type, plan->loops,
        plan->strip_rows > 0, divide_up(words, 4), piece->lanes / 4, piece->rows,
        piece->lanes / 4 * piece->rows, cells, stage->earlier != NULL, stage->last,
        stage->last && stencil->has_edges, code.failed ? "" : code.data);
    free(code.data);
    return shader;
}

/* A pass that claims edges and has none still binds something. */
static struct store *edges_of(const struct plan *plan)
{
    if (plan->edges || !plan->stencil->has_edges)
        return plan->edges;
    return op_table(plan->op, (struct shape){4, 1, 1, FRAGMA_U32}, fill_table, &(uint32_t){0},
                    sizeof(uint32_t));
}

static struct reach *make_reach(const struct plan *plan, const struct filter_stage *stage)
{
    struct reach *reach = op_allocate(plan->op, sizeof *reach);
    struct stencil *kept = op_allocate(plan->op, sizeof *kept);
    if (!reach || !kept)
        return NULL;
    *kept = *plan->stencil;
    *reach = (struct reach){kept,
                            stage->box,
                            plan->piece.lanes,
                            MAX(plan->piece.rows, plan->strip_rows),
                            plan->piece.unit,
                            cell_elements(plan->type),
                            cell_elements(store_shape(plan->target).type)};
    return reach;
}

static struct store *make_state(const struct plan *plan, int cells)
{
    const struct shape shape = store_shape(plan->target);
    const int64_t width =
        (int64_t)divide_up(shape.width * shape.channels, plan->piece.lanes) * cells;
    if (width > INT32_MAX)
        op_check(plan->op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                                "rows of %d elements are too long for this filter", shape.width));
    return op_scratch(
        plan->op,
        (struct shape){(int)width, divide_up(shape.height, plan->piece.rows), 4, FRAGMA_U32});
}

/* A word of a cell of such elements. */
static uint32_t outside_word(const struct plan *plan, int word)
{
    const uint64_t bits = plan->stencil->outside;
    const size_t size = fragma_type_size(plan->type);
    if (size == 8)
        return (uint32_t)(bits >> 32 * word);
    return size == 4   ? (uint32_t)bits
           : size == 2 ? (bits & 0xffff) * 0x10001
                       : (bits & 0xff) * 0x1010101;
}

struct store *stencil_add_pass(const struct plan *plan, const struct filter_stage *stage)
{
    struct op *op = plan->op;
    const struct stencil *stencil = plan->stencil;
    const struct piece *piece = &plan->piece;
    const struct reach *reach = make_reach(plan, stage);
    if (!reach)
        return NULL;
    const int target_cell = reach->target_cell, across = piece->lanes / target_cell;
    const int state = piece->lanes / 4 * piece->rows * stencil_state_cells(plan);
    const struct pass_output output =
        stage->last ? (struct pass_output){plan->target, LAYOUT_PACKED, across, reach->rows}
                    : (struct pass_output){make_state(plan, state), LAYOUT_PACKED, state, 1};
    const size_t spelled = plan->loops ? 0 : stencil->tap_count + stencil->down_count;
    uint32_t weights[2 * MOST_SPELLED_TAPS + 4] = {0};
    for (size_t i = 0; i < spelled; i++)
        put_weight(plan, stencil->taps[i].weight, weights + i * (size_t)weight_words(plan));
    const struct fold fold = fold_of(stencil);
    int fetches;
    struct pass_desc desc = {
        .shader = make_shader(plan, stage, stage->last ? across * piece->rows : state, &fetches),
        .inputs = {{"source", plan->source, LAYOUT_PACKED,
                    footprint_computed(source_window, reach)},
                   {"edges", edges_of(plan), LAYOUT_PACKED,
                    footprint_computed(edges_window, reach)},
                   {"earlier", stage->earlier, LAYOUT_PACKED, footprint_blocks(state, 1)},
                   {"table", plan->loops ? make_table(plan, stage) : NULL, LAYOUT_PACKED}},
        .outputs = {output},
        .uniforms = {UNIFORM_INTS("plane_rows", stencil->source_rows, stencil->target_rows),
                     UNIFORM_UINTS("folding", (uint32_t)fold.before, (uint32_t)fold.after,
                                   (uint32_t)fold.slope, stencil->extension == EXTEND_CONSTANT),
                     UNIFORM_UINTS("outside", outside_word(plan, 0), outside_word(plan, 1)),
                     UNIFORM_INTS("edge_cells", (int32_t)(stencil->left / target_cell),
                                  (int32_t)(stencil->right / target_cell),
                                  (int32_t)(stencil->right_in_edges / target_cell)),
                     UNIFORM_INTS("loops", stage->pieces, stage->bit, stage->rounds,
                                  stage->end == stencil->tap_count),
                     UNIFORM_INTS("search", stencil->rank,
                                  stencil->bits ? stencil->lowest : INT32_MIN),
                     UNIFORM_INTS("strip", plan->strip_rows,
                                  stencil->down_count ? stencil->taps[stencil->tap_count].row : 0),
                     {"weights",
                      weights, (int)round_up(MAX(spelled, 1) * (size_t)weight_words(plan), 4)}},
        .scatters = plan->strip_rows > 0};
    desc.work = (fetches + piece->tap_count * state / 4.0) * stage->pieces * stage->rounds;
    op_pass(op, &desc);
    return output.store;
}
