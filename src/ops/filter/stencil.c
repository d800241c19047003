/* A small pattern over much data is spelled out in one shader. Any other is cut into pieces of one
 * fixed shape, which a shader loops over with their places and weights from a table. Where those
 * are too many for a fragment, or too far apart for a page, passes hand their totals on. */
#include "ops/filter/stencil.h"

#include "base/numbers.h"
#include "base/status.h"
#include "ops/filter/piece.h"
#include "ops/filter/reach.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SPELLED_PRODUCTS = 2048, /* Taps times results. More take long to compile. */
    MOST_SORTED_VALUES = 400,
    SMALLEST_FOOTPRINT = 256, /* That any device can page. */
    MOST_PIECES = 1024        /* In one fragment, over all its rounds. */
};

struct plan {
    struct op *op;
    const struct stencil *stencil;
    struct store *source, *edges, *target;
    fragma_type type;
    struct piece piece;
    bool loops;
    int piece_rows, piece_columns;
    struct tap piece_taps[16];
};

/* The taps from `first` up to `end`. A rank takes `rounds` bits, from `bit` downwards. */
struct stage {
    size_t first, end;
    int pieces;
    struct box box;
    int bit, rounds;
    struct store *earlier;
    bool last;
};

void require_doubles(struct op *op, const char *work)
{
    if (!op->status && (op->limits.glsl->es || op->limits.glsl->version < 400))
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "this %s needs f64 arithmetic, and the device has no doubles; "
                          "`precision=f32` narrows the work",
                          work));
}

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

/* The cells of a quad's totals, as they are handed on. */
static int state_cells(const struct plan *plan)
{
    return 1 + type_is_wide(plan->type) + (plan->stencil->kind == STENCIL_RANK);
}

static bool block_fits(const struct plan *plan, int lanes, int rows)
{
    const struct stencil *stencil = plan->stencil;
    const struct op_limits *limits = &plan->op->limits;
    const int results = lanes * rows;
    const int cells = plan->loops ? results / 4 * state_cells(plan)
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
static int table_words(const struct plan *plan)
{
    return 4 + plan->piece.tap_count * weight_words(plan);
}

/* The key is the count of words, and then the words. */
static void fill_table(const void *key, void *rows)
{
    const uint32_t *words = key;
    memcpy(rows, words + 1, words[0] * sizeof *words);
}

static bool same_piece(const struct box *a, const struct box *b)
{
    return !memcmp(a->low, b->low, sizeof a->low);
}

static struct store *make_table(const struct plan *plan, const struct stage *stage)
{
    const struct stencil *stencil = plan->stencil;
    const size_t width = (size_t)table_words(plan), count = width * (size_t)stage->pieces;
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

static struct shader *make_shader(const struct plan *plan, const struct stage *stage, int cells,
                                  int *fetches)
{
    const struct piece *piece = &plan->piece;
    struct text code = {0};
    *fetches = piece_write(piece, &code);
    op_check(plan->op, code.failed ? FAIL_MEMORY() : FRAGMA_OK);
    struct shader *shader = op_shader(
        plan->op, "filter/stencil.glsl",
        "#define KIND %d\n#define SOURCE %d\n#define TARGET %d\n#define LOOPS %d\n"
        "#define WEIGHT_CELLS %d\n#define ACROSS %d\n#define ROWS %d\n#define QUADS %d\n"
        "#define CELLS %d\n#define CONTINUES %d\n#define FINISHES %d\n#define HAS_EDGES %d\n"
        "#include <fragma/filter/taps.glsl>\n%s",
        (int)plan->stencil->kind, (int)plan->type, (int)store_shape(plan->target).type, plan->loops,
        divide_up(piece->tap_count * weight_words(plan), 4), piece->lanes / 4, piece->rows,
        piece->lanes / 4 * piece->rows, cells, stage->earlier != NULL, stage->last,
        stage->last && plan->stencil->has_edges, code.failed ? "" : code.data);
    free(code.data);
    return shader;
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

/* Gives the store that it writes. */
static struct store *add_pass(const struct plan *plan, const struct stage *stage)
{
    struct op *op = plan->op;
    const struct stencil *stencil = plan->stencil;
    const struct piece *piece = &plan->piece;
    const int target_cell = cell_elements(store_shape(plan->target).type);
    const int state = piece->lanes / 4 * piece->rows * state_cells(plan);
    const struct pass_output output =
        stage->last ? (struct pass_output){plan->target, LAYOUT_WORDS, piece->lanes / target_cell,
                                           piece->rows}
                    : (struct pass_output){make_state(plan, state), LAYOUT_WORDS, state, 1};
    struct reach *reach = op_allocate(op, sizeof *reach);
    struct stencil *kept = op_allocate(op, sizeof *kept);
    if (!reach || !kept)
        return NULL;
    *kept = *stencil;
    *reach = (struct reach){kept,        stage->box,  piece->lanes,
                            piece->rows, piece->unit, cell_elements(plan->type),
                            target_cell};
    uint32_t weights[2 * MOST_SPELLED_TAPS + 4] = {0};
    for (int i = 0; i < piece->tap_count && !plan->loops; i++)
        put_weight(plan, stencil->taps[i].weight, weights + (ptrdiff_t)i * weight_words(plan));
    const struct fold fold = fold_of(stencil);
    int fetches;
    struct pass_desc desc = {
        .shader = make_shader(plan, stage, output.block_x * output.block_y, &fetches),
        .inputs = {{"source", plan->source, LAYOUT_WORDS, footprint_computed(source_window, reach)},
                   {"edges", plan->edges, LAYOUT_WORDS, footprint_computed(edges_window, reach)},
                   {"earlier", stage->earlier, LAYOUT_WORDS, footprint_blocks(state, 1)},
                   {"table", plan->loops ? make_table(plan, stage) : NULL, LAYOUT_WORDS}},
        .outputs = {output},
        .uniforms = {
            UNIFORM_INTS("plane_rows", stencil->source_rows, stencil->target_rows),
            UNIFORM_UINTS("folding", (uint32_t)fold.before, (uint32_t)fold.after,
                          (uint32_t)fold.slope, stencil->extension == EXTEND_CONSTANT),
            UNIFORM_UINTS("outside", outside_word(plan, 0), outside_word(plan, 1)),
            UNIFORM_INTS("edge_cells", (int32_t)(stencil->left / target_cell),
                         (int32_t)(stencil->right / target_cell),
                         (int32_t)(stencil->right_in_edges / target_cell)),
            UNIFORM_INTS("loops", stage->pieces, stage->bit, stage->rounds,
                         stage->end == stencil->tap_count),
            UNIFORM_INTS("search", stencil->rank, stencil->bits ? stencil->lowest : INT32_MIN),
            {"weights", weights,
             (int)round_up((size_t)piece->tap_count * (size_t)weight_words(plan), 4)}}};
    desc.work = (fetches + piece->tap_count * state / 4.0) * stage->pieces * stage->rounds;
    op_pass(op, &desc);
    return output.store;
}

/* Takes as many pieces from `stage->first` on as one fragment can. */
static void fill_stage(const struct plan *plan, struct stage *stage)
{
    const struct stencil *stencil = plan->stencil;
    const struct op_limits *limits = &plan->op->limits;
    const int most = MIN(MOST_PIECES, limits->max_footprint / (table_words(plan) / 4));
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
    for (struct stage stage = {.bit = bits - 1}; stage.bit >= 0 && !plan->op->status;) {
        fill_stage(plan, &stage);
        const bool closes = stage.end == stencil->tap_count;
        stage.rounds = closes && !stage.first ? MIN(MOST_PIECES / stage.pieces, stage.bit + 1) : 1;
        stage.last = closes && stage.rounds == stage.bit + 1;
        stage.earlier = add_pass(plan, &stage);
        stage.first = closes ? 0 : stage.end;
        stage.bit -= closes ? stage.rounds : 0;
    }
}

void stencil_record(struct op *op, const struct stencil *stencil, struct store *source,
                    struct store *edges, struct store *target)
{
    if (op->status)
        return;
    struct plan plan = {op, stencil, source, edges, target, store_shape(source).type};
    if (stencil->has_edges && !edges)
        plan.edges = op_table(op, (struct shape){4, 1, 1, FRAGMA_U32}, fill_table, &(uint32_t){0},
                              sizeof(uint32_t));
    choose_piece(&plan);
    if (plan.loops)
        add_stages(&plan);
    else
        add_pass(&plan, &(struct stage){0, stencil->tap_count, 1, whole_box(stencil), .rounds = 1,
                                        .last = true});
}
