/* A fragment cannot scatter, so a histogram is two gathers for each band of bins: one turns values
 * into bit planes of bin numbers, and one counts the set bits of each bin's pattern. From
 * there on the counts are the records of a reduction. Where passes store in place, up to 256
 * bins of a large array are tallied in one pass instead. */
#include <fragma/histogram.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/histogram_bins.h"
#include "ops/reduce.h"
#include "ops/reduce_records.h"

#include <math.h>

enum {
    BATCH = 32,        /* Pixels in a word of a plane. */
    PLANE_CELLS = 3,   /* Cells that hold the planes of a batch. */
    MAX_BATCHES = 384, /* In the chunk that one fragment counts. */
    MAX_TOTALLED = 64, /* Chunks that one fragment adds up. */
    GROUP = 16,        /* Pixels that a tally reads at once. */
    FEWEST_TALLIED_PIXELS = 1 << 18,
    MAX_TALLIED_GROUPS = 512 /* In a chunk. */
};

/* The u16 counts of one band, for each chunk of the array. See count.glsl. */
struct chunk_counts {
    struct store *store;
    int bins, channels;
    int padded_bins;
    int across; /* Chunks in a row of the store. */
};

static fragma_status check_range(double low, double high)
{
    if (!isfinite(high - low))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the range %g:%g is not finite", low, high);
    if (low >= high)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the range %.15g:%.15g is empty", low, high);
    return FRAGMA_OK;
}

/* 64-bit values as the u16 numbers of their bins within a band. */
static struct store *locate(struct op *op, const struct bin_tables *tables, struct store *source,
                            int first, int bins)
{
    struct shape shape = store_shape(source);
    const enum value_kind kind = value_kind(shape.type);
    shape.type = FRAGMA_U16;
    struct store *located = op_scratch(op, shape);
    const struct footprint band = {.x = {FOLLOWS_Y, 0, -first, first + bins + 1}};
    op_pass(op,
            &(struct pass_desc){
                .shader = op_shader(op, "histogram/locate.glsl", "#define KIND %d\n", (int)kind),
                .inputs = {{"source", source, LAYOUT_PACKED, footprint_blocks(4, 1)},
                           {"edges", tables->edges, LAYOUT_PACKED, band}},
                .outputs = {{located, LAYOUT_PACKED}},
                .uniforms = {UNIFORM_INTS("first", first), UNIFORM_INTS("bins", bins),
                             UNIFORM_INTS("holds_end", first + bins == tables->count)},
                .work = 64,
                .any_storage = true});
    return located;
}

/* A shader that includes histogram/find.glsl. */
static struct shader *finding_shader(struct op *op, const char *file,
                                     const struct bin_tables *tables, struct shape shape,
                                     enum layout layout)
{
    return op_shader(op, file,
                     "#define TYPE %d\n#define CHANNELS %d\n#define CELLS %zu\n"
                     "#define BY_VALUE %d\n#define READS_PIXELS %d\n#define SAMPLER %s\n",
                     (int)shape.type, shape.channels, shape_pixel_bytes(shape), tables->by_value,
                     layout == LAYOUT_PIXELS, layout_sampler(shape.type, layout));
}

static struct store *add_planes(struct op *op, const struct bin_tables *tables,
                                struct store *source, int band)
{
    if (op->status)
        return NULL;
    const struct shape shape = store_shape(source);
    const enum layout layout = layout_choose(op, source);
    const int cells = (int)shape_pixel_bytes(shape); /* Of 16 pixels, as words. */
    const int fragments = divide_up(shape.width, BATCH) * shape.channels;
    const double batch_cells = layout == LAYOUT_PIXELS ? BATCH : 2 * cells;
    const double each = batch_cells / shape.channels, slack = batch_cells - each;
    const struct footprint band_row = {.y = {FOLLOWS_Y, 0, -band, band + 1}};
    struct store *planes =
        op_scratch(op, (struct shape){fragments * PLANE_CELLS, shape.height, 4, FRAGMA_U32});
    const struct pass_desc pass = {
        .shader = finding_shader(op, "histogram/bins.glsl", tables, shape, layout),
        .inputs = {{"source", source, layout,
                    .footprint = {{FOLLOWS_X, each, slack, slack}, {FOLLOWS_Y, 1}}},
                   {"thresholds", tables->thresholds, LAYOUT_PACKED, .footprint = band_row},
                   {"bands", tables->bands, LAYOUT_PACKED, .footprint = band_row}},
        .outputs = {{planes, LAYOUT_PACKED, PLANE_CELLS, 1}},
        .uniforms = {UNIFORM_INTS("band", band), UNIFORM_INTS("width", shape.width)},
        .work = BATCH + batch_cells};
    op_pass(op, &pass);
    return planes;
}

/* A grid of items, cut into chunks. Along x, `slots` fragments share each chunk of the grid's short
 * axis. Along y lie the chunks of its long one. */
struct chunks {
    int wide, tall; /* In items. */
    int short_count, long_count;
    bool long_is_x;
    struct footprint footprint;
};

static struct chunks cut_chunks(const struct op *op, int across, int down, int item_cells,
                                int most_items, int slots)
{
    /* A footprint that follows fragments in fractions spans up to three chunks. */
    const int budget = CLAMP(op->limits.max_footprint / (3 * item_cells), 1, most_items);
    const int wide = divide_up(across, divide_up(across, budget)), tall = MIN(budget / wide, down);
    const int chunks_across = divide_up(across, wide), chunks_down = divide_up(down, tall);
    const bool long_is_x = chunks_across > chunks_down;
    const double long_cells = long_is_x ? wide * item_cells : tall;
    const double short_cells = long_is_x ? tall : wide * item_cells;
    const struct span long_span = {FOLLOWS_Y, long_cells, 0, 0};
    const struct span short_span = {FOLLOWS_X, short_cells / slots, short_cells, short_cells};
    return (struct chunks){
        wide,
        tall,
        MIN(chunks_across, chunks_down),
        MAX(chunks_across, chunks_down),
        long_is_x,
        {long_is_x ? long_span : short_span, long_is_x ? short_span : long_span}};
}

static struct chunk_counts counts_scratch(struct op *op, const struct chunks *chunks, int bins,
                                          int padded_bins, int channels)
{
    const struct shape shape = {chunks->short_count * channels * padded_bins / 4,
                                chunks->long_count, 4, FRAGMA_U16};
    return (struct chunk_counts){op_scratch(op, shape), bins, channels, padded_bins,
                                 chunks->short_count};
}

static struct chunk_counts add_counts(struct op *op, struct store *planes, int bins, int channels)
{
    if (op->status)
        return (struct chunk_counts){0};
    const int batch_cells = channels * PLANE_CELLS;
    const int across = store_shape(planes).width / batch_cells, down = store_shape(planes).height;
    const int cells = op->limits.max_outputs >= 8 ? 8 : 4, groups = divide_up(bins, 8 * cells);
    const struct chunks chunks =
        cut_chunks(op, across, down, batch_cells, MAX_BATCHES, groups * channels);
    const struct chunk_counts counts =
        counts_scratch(op, &chunks, bins, groups * cells * 8, channels);
    op_pass(op, &(struct pass_desc){
                    .shader = op_shader(op, "histogram/count.glsl", "#define CELLS %d\n", cells),
                    .inputs = {{"planes", planes, LAYOUT_PACKED, chunks.footprint}},
                    .outputs = {{counts.store, LAYOUT_PACKED, cells, 1}},
                    .uniforms = {UNIFORM_INTS("groups", groups), UNIFORM_INTS("channels", channels),
                                 UNIFORM_INTS("chunk", chunks.wide, chunks.tall),
                                 UNIFORM_INTS("batches", across, down),
                                 UNIFORM_INTS("long_is_x", chunks.long_is_x)},
                    .work = 8.0 * chunks.wide * chunks.tall});
    return counts;
}

static bool is_tallied(const struct op *op, const struct store *source, int bins)
{
    const struct shape shape = store_shape(source);
    return op->limits.in_place && !op->status && bins <= MAX_TALLIED_BINS &&
           (int64_t)shape.width * shape.height >= FEWEST_TALLIED_PIXELS &&
           !op_prefers_pixels(op, source);
}

static struct chunk_counts add_tally(struct op *op, const struct bin_tables *tables,
                                     struct store *source, int band, int bins)
{
    const struct shape shape = store_shape(source);
    const int across = divide_up(shape.width, GROUP), cells = (int)shape_pixel_bytes(shape);
    const int iterations = tables->by_value ? 1 : GROUP * (tables->search_rounds + 1) + 1;
    const int most = MIN((MAX_FRAGMENT_ITERATIONS - 64) / iterations, MAX_TALLIED_GROUPS);
    const struct chunks chunks = cut_chunks(op, across, shape.height, cells, most, shape.channels);
    const struct chunk_counts counts =
        counts_scratch(op, &chunks, bins, MAX_TALLIED_BINS, shape.channels);
    const struct footprint band_row = {.y = {FOLLOWS_Y, 0, -band, band + 1}};
    op_pass(op,
            &(struct pass_desc){
                .shader = finding_shader(op, "histogram/tally.glsl", tables, shape, LAYOUT_PACKED),
                .inputs = {{"source", source, LAYOUT_PACKED, chunks.footprint},
                           {"thresholds", tables->thresholds, LAYOUT_PACKED, band_row},
                           {"bands", tables->bands, LAYOUT_PACKED, band_row}},
                .outputs = {{counts.store, LAYOUT_PACKED, MAX_TALLIED_BINS / 8, 1}},
                .uniforms = {UNIFORM_INTS("band", band), UNIFORM_INTS("width", shape.width),
                             UNIFORM_INTS("chunk", chunks.wide, chunks.tall),
                             UNIFORM_INTS("groups", across, shape.height),
                             UNIFORM_INTS("long_is_x", chunks.long_is_x)},
                .work = (double)chunks.wide * chunks.tall * (GROUP + cells),
                .scatters = true});
    return counts;
}

/* Two rows of records added, the second from its column `shift` on, and with zeros beyond both. */
static struct records splice(struct op *op, struct records a, struct records b, int shift,
                             int width)
{
    struct records sum = a;
    sum.grid.width = width;
    sum.stores[RECORD_COUNTS] = records_scratch(op, sum.grid);
    const int cells = shift * a.grid.channels;
    const struct footprint own = footprint_blocks(1, 1),
                           shifted = {span_shifted(own.x, cells), own.y};
    op_pass(op,
            &(struct pass_desc){.shader = op_shader(op, "histogram/splice.glsl", "%s", ""),
                                .inputs = {{"a", a.stores[RECORD_COUNTS], LAYOUT_PACKED, own},
                                           {"b", b.stores[RECORD_COUNTS], LAYOUT_PACKED, shifted}},
                                .outputs = {{sum.stores[RECORD_COUNTS], LAYOUT_PACKED}},
                                .uniforms = {UNIFORM_INTS("shift", cells)},
                                .work = 2,
                                .any_storage = true});
    return sum;
}

/* One record for each bin and channel. */
static struct records add_totals(struct op *op, const struct chunk_counts *counts)
{
    const int rows = store_shape(counts->store).height, bins = counts->bins;
    const int chunk_cells = counts->channels * counts->padded_bins / 8;
    const int fan = CLAMP(op->limits.max_footprint / (2 * chunk_cells + 2), 1, MAX_TOTALLED);
    const struct footprint footprint = {
        {FOLLOWS_X, counts->padded_bins / (8.0 * bins), chunk_cells, chunk_cells},
        {FOLLOWS_Y, fan, 0, 0}};
    /* The count of such records is that of the values which were not left out. */
    struct records records = {
        .grid = {counts->across * bins, divide_up(rows, fan), counts->channels},
        .type = FRAGMA_U64,
        .skip_nan = true};
    records.stores[RECORD_COUNTS] = records_scratch(op, records.grid);
    op_pass(op,
            &(struct pass_desc){.shader = op_shader(op, "histogram/total.glsl", "%s", ""),
                                .inputs = {{"counts", counts->store, LAYOUT_PACKED, footprint}},
                                .outputs = {{records.stores[RECORD_COUNTS], LAYOUT_PACKED}},
                                .uniforms = {UNIFORM_INTS("channels", counts->channels),
                                             UNIFORM_INTS("bins", bins),
                                             UNIFORM_INTS("padded_bins", counts->padded_bins),
                                             UNIFORM_INTS("fan", fan), UNIFORM_INTS("rows", rows)},
                                .work = MIN(fan, rows),
                                .any_storage = true});
    records_merge(op, &records, FRAGMA_COLLAPSE_Y);
    while (records.grid.width > bins) {
        const int half = divide_up(records.grid.width / bins, 2) * bins;
        records = splice(op, records, records, half, half);
    }
    return records;
}

/* The counts of `bins` bins, from the first of a band on. Each level halves the bands, which bounds
 * the recursion. */
static struct records count_bins(struct op *op, const struct bin_tables *tables,
                                 struct store *source, int first, int bins)
{
    const int size = tables->band_size;
    if (bins > size) {
        const int half = divide_up(bins, 2 * size) * size;
        const struct records lower = count_bins(op, tables, source, first, half);
        const struct records upper = count_bins(op, tables, source, first + half, bins - half);
        return splice(op, lower, upper, -half, bins);
    }
    const struct shape shape = store_shape(source);
    const int band = type_is_wide(shape.type) ? 0 : first / size;
    if (type_is_wide(shape.type))
        source = locate(op, tables, source, first, bins);
    const struct chunk_counts counts =
        is_tallied(op, source, bins)
            ? add_tally(op, tables, source, band, bins)
            : add_counts(op, add_planes(op, tables, source, band), bins, shape.channels);
    return op->status ? (struct records){0} : add_totals(op, &counts);
}

/* Order does not matter, and one long row leaves no batch part empty. */
static struct store *flattened(struct op *op, struct store *source)
{
    struct store *flat =
        store_shape(source).width < 8 * BATCH ? reduce_flat_view(op, source) : NULL;
    return flat ? flat : source;
}

static void add_histogram(struct op *op, struct store *source, struct bins bins,
                          struct store *counts, struct store *edges)
{
    const struct shape shape = store_shape(source);
    const struct bin_tables tables = bin_tables_create(op, source, bins, edges);
    struct records records = count_bins(op, &tables, flattened(op, source), 0, bins.count);
    records.total = (uint64_t)shape.width * (uint64_t)shape.height;
    records_finish(op, records, FRAGMA_STAT_COUNT, FRAGMA_COLLAPSE_Y, counts);
}

static struct bins choose_bins(fragma_type type, const fragma_histogram_desc *desc)
{
    struct bins bins = {desc->bins, desc->low, desc->high, type};
    if (type == FRAGMA_U8 && bins.count == 0 && bins.low == 0 && bins.high == 0)
        bins.high = 256;
    if (bins.count == 0)
        bins.count = type == FRAGMA_U8 ? 256 : 10;
    return bins;
}

fragma_status fragma_histogram(fragma_array *input, const fragma_histogram_desc *desc,
                               fragma_array **counts, fragma_array **edges)
{
    if (counts)
        *counts = NULL;
    if (edges)
        *edges = NULL;
    REQUIRE(input);
    fragma_histogram_desc options;
    TRY(READ_DESC(options, desc));
    if (options.bins < 0 || options.bins > FRAGMA_MAX_BINS)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a histogram has 1 to %d bins, not %d", FRAGMA_MAX_BINS,
                    options.bins);
    const struct shape shape = array_shape(input);
    const struct bins bins = choose_bins(shape.type, &options);
    if (bins.low != 0 || bins.high != 0)
        TRY(check_range(bins.low, bins.high));
    const fragma_type usual = options.into ? array_shape(options.into).type : FRAGMA_U64;
    const struct shape result = {bins.count, 1, shape.channels,
                                 options.type ? options.type : usual};
    TRY(shape_check(result));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(input), options.job));
    struct store *source = op_input(&op, input), *edge_store = NULL;
    struct store *target = op_result(&op, result, FRAGMA_ALPHA_NONE, options.into, counts);
    if (edges)
        edge_store = op_result(&op, (struct shape){bins.count + 1, 1, 1, FRAGMA_F64},
                               FRAGMA_ALPHA_NONE, NULL, edges);
    if (!op.status)
        add_histogram(&op, source, bins, target, edge_store);
    return op_end(&op);
}
