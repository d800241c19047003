/* A fragment cannot scatter, so a histogram is two gathers for each band of bins: one turns values
 * into bit planes of bin numbers, and one counts the set bits of each bin's pattern. */
#include <fragma/histogram.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce.h"
#include "plan/bins.h"

#include <math.h>
#include <string.h>

enum {
    MAX_BAND = 2048,         /* Bins that eleven planes tell apart. */
    BATCH = 32,              /* Pixels in a word of a plane. */
    PLANE_CELLS = 3,         /* Cells that hold the planes of a batch. */
    MAX_BATCHES = 384,       /* In the chunk that one fragment counts. */
    MAX_HOST_BYTES = 1 << 20 /* Of partial counts, which the host adds up as the last level. */
};

struct histogram {
    struct bins bins;
    int channels;
    int band_size, band_count;
    fragma_stats stats; /* Gives the range, if it has a size. */
    bool by_value;      /* Each value is the number of its bin. */
    struct store *thresholds, *bands;
    uint64_t *counts;
};

/* How the counting of one band is laid out. See count.glsl. */
struct tally {
    struct histogram *histogram;
    int band, bins;
    int cells, groups;
    int parts;   /* Chunks whose counts reach the host. */
    bool narrow; /* Those counts are u16, and not u64. */
};

static fragma_status check_range(double low, double high)
{
    if (!isfinite(high - low))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the range %g:%g is not finite", low, high);
    if (low >= high)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the range %.15g:%.15g is empty", low, high);
    return FRAGMA_OK;
}

static fragma_status find_range(const fragma_stats *stats, struct bins *bins)
{
    bins->low = INFINITY;
    bins->high = -INFINITY;
    for (int channel = 0; channel < stats->channels; channel++) {
        bins->low = fmin(bins->low, stats->min[channel]);
        bins->high = fmax(bins->high, stats->max[channel]);
    }
    if (bins->low > bins->high)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "every value is NaN, so the range must be given");
    if (!isfinite(bins->high - bins->low))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the values span %g:%g, so the range must be given",
                    bins->low, bins->high);
    if (bins->low == bins->high) {
        bins->low -= 0.5;
        bins->high += 0.5;
    }
    return FRAGMA_OK;
}

static int bins_in_band(const struct histogram *histogram, int band)
{
    return MIN(histogram->band_size, histogram->bins.count - band * histogram->band_size);
}

static fragma_status plan_bands(const struct host_call *call)
{
    struct histogram *histogram = call->data;
    uint32_t *thresholds = call->outputs[0];
    struct band *bands = call->outputs[1];
    if (histogram->stats.size)
        TRY(find_range(&histogram->stats, &histogram->bins));
    for (int band = 0; band < histogram->band_count; band++) {
        const int first = band * histogram->band_size;
        bands[band] =
            bins_band(&histogram->bins, first, bins_in_band(histogram, band), thresholds + first);
    }
    return FRAGMA_OK;
}

static fragma_status collect_band(const struct host_call *call)
{
    const struct tally *tally = call->data;
    const struct histogram *histogram = tally->histogram;
    const size_t channels = (size_t)histogram->channels;
    const size_t padded_bins = (size_t)tally->groups * (size_t)tally->cells * 8;
    const uint16_t *narrow = call->inputs[0];
    const uint64_t *wide = call->inputs[0];
    uint64_t *counts = histogram->counts + (size_t)(tally->band * histogram->band_size) * channels;
    memset(counts, 0, (size_t)tally->bins * channels * sizeof *counts);
    for (size_t part = 0; part < (size_t)tally->parts * channels; part++)
        for (size_t bin = 0; bin < (size_t)tally->bins; bin++)
            counts[bin * channels + part % channels] +=
                tally->narrow ? narrow[part * padded_bins + bin] : wide[part * padded_bins + bin];
    return FRAGMA_OK;
}

static fragma_status hand_over(const struct host_call *call)
{
    const struct histogram *histogram = call->data;
    const struct bins *bins = &histogram->bins;
    memcpy(call->outputs[0], histogram->counts,
           (size_t)(bins->count * histogram->channels) * sizeof *histogram->counts);
    double *edges = call->outputs[1];
    for (int index = 0; edges && index <= bins->count; index++)
        edges[index] = bins_edge(bins, index);
    return FRAGMA_OK;
}

static struct store *add_planes(struct op *op, const struct histogram *histogram,
                                struct store *source, int band)
{
    const struct shape shape = store_shape(source);
    const int size = (int)fragma_type_size(shape.type);
    const int fragments = divide_up(shape.width, BATCH) * shape.channels;
    const double batch_cells = 2.0 * size * shape.channels, slack = batch_cells - 2.0 * size;
    const struct footprint band_row = {.y = {FOLLOWS_Y, 0, -band, band + 1}};
    struct store *planes =
        op_scratch(op, (struct shape){fragments * PLANE_CELLS, shape.height, 4, FRAGMA_U32});
    op_pass(
        op,
        &(struct pass_desc){
            .shader = op_shader(op, "histogram/bins.glsl",
                                "#define TYPE %d\n#define CHANNELS %d\n"
                                "#define CELLS %d\n#define BY_VALUE %d\n",
                                (int)shape.type, shape.channels, size * shape.channels,
                                histogram->by_value),
            .inputs = {{"source", source, LAYOUT_WORDS,
                        .footprint = {{FOLLOWS_X, 2.0 * size, slack, slack}, {FOLLOWS_Y, 1}}},
                       {"thresholds", histogram->thresholds, LAYOUT_WORDS, .footprint = band_row},
                       {"bands", histogram->bands, LAYOUT_WORDS, .footprint = band_row}},
            .outputs = {{planes, LAYOUT_WORDS, PLANE_CELLS, 1}},
            .uniforms = {UNIFORM_INTS("band", band), UNIFORM_INTS("width", shape.width)},
            .work = BATCH + batch_cells});
    return planes;
}

/* `counts` has so many chunks in each row. */
static void collect_counts(struct op *op, struct tally *tally, struct store *counts, int chunks)
{
    const struct shape shape = store_shape(counts);
    tally->narrow = shape_bytes(shape) <= MAX_HOST_BYTES;
    tally->parts = tally->narrow ? chunks * shape.height : chunks;
    struct store *sums = counts;
    if (!tally->narrow) {
        sums = op_scratch(op, (struct shape){shape.width, 1, 4, FRAGMA_U64});
        op_reduce(op, counts, FRAGMA_STAT_SUM, false, FRAGMA_COLLAPSE_Y, sums);
    }
    op_host(op, &(struct host_desc){collect_band, tally, .inputs = {sums}});
}

static void add_counts(struct op *op, struct tally *tally, struct store *planes)
{
    const int channels = tally->histogram->channels, batch_cells = channels * PLANE_CELLS;
    const int across = store_shape(planes).width / batch_cells, down = store_shape(planes).height;
    /* A footprint that follows fragments in fractions spans up to three chunks. */
    const int budget = CLAMP(op->limits.max_footprint / (3 * batch_cells), 1, MAX_BATCHES);
    const int wide = divide_up(across, divide_up(across, budget)), tall = MIN(budget / wide, down);
    const int chunks_across = divide_up(across, wide), chunks_down = divide_up(down, tall);
    const bool long_is_x = chunks_across > chunks_down;
    tally->cells = op->limits.max_outputs >= 8 ? 8 : 4;
    tally->groups = divide_up(tally->bins, 8 * tally->cells);
    const int short_chunks = MIN(chunks_across, chunks_down);

    const int slots = tally->groups * channels;
    const double long_cells = long_is_x ? wide * batch_cells : tall;
    const double short_cells = long_is_x ? tall : wide * batch_cells;
    const struct span long_span = {FOLLOWS_Y, long_cells, 0, 0};
    const struct span short_span = {FOLLOWS_X, short_cells / slots, short_cells, short_cells};
    struct store *counts =
        op_scratch(op, (struct shape){short_chunks * slots * tally->cells * 2,
                                      MAX(chunks_across, chunks_down), 4, FRAGMA_U16});
    op_pass(
        op,
        &(struct pass_desc){
            .shader = op_shader(op, "histogram/count.glsl", "#define CELLS %d\n", tally->cells),
            .inputs = {{"planes", planes, LAYOUT_WORDS,
                        .footprint = {long_is_x ? long_span : short_span,
                                      long_is_x ? short_span : long_span}}},
            .outputs = {{counts, LAYOUT_WORDS, tally->cells, 1}},
            .uniforms = {UNIFORM_INTS("groups", tally->groups), UNIFORM_INTS("channels", channels),
                         UNIFORM_INTS("chunk", wide, tall), UNIFORM_INTS("batches", across, down),
                         UNIFORM_INTS("long_is_x", long_is_x)},
            .work = 8.0 * wide * tall});
    collect_counts(op, tally, counts, short_chunks);
}

/* Order does not matter, and one long row leaves no batch part empty. */
static struct store *flattened(struct op *op, struct store *source)
{
    struct store *flat =
        store_shape(source).width < 8 * BATCH ? reduce_flat_view(op, source) : NULL;
    return flat ? flat : source;
}

static void add_histogram(struct op *op, struct histogram *histogram, struct store *source)
{
    const int bins = histogram->bins.count;
    histogram->band_size = MIN(bins, MIN(MAX_BAND, op->limits.max_footprint));
    histogram->band_count = divide_up(bins, histogram->band_size);
    histogram->counts = op_allocate(op, (size_t)(bins * histogram->channels) * sizeof(uint64_t));
    histogram->thresholds =
        op_scratch(op, (struct shape){histogram->band_size, histogram->band_count, 1, FRAGMA_U32});
    histogram->bands = op_scratch(op, (struct shape){2, histogram->band_count, 4, FRAGMA_U32});
    op_host(op, &(struct host_desc){plan_bands, histogram,
                                    .outputs = {histogram->thresholds, histogram->bands}});
    source = flattened(op, source);
    for (int band = 0; band < histogram->band_count; band++) {
        struct store *planes = add_planes(op, histogram, source, band);
        struct tally *tally = op_allocate(op, sizeof *tally);
        if (!tally)
            return;
        *tally = (struct tally){histogram, band, .bins = bins_in_band(histogram, band)};
        add_counts(op, tally, planes);
    }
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
    const bool automatic = bins.low == 0 && bins.high == 0;
    if (!automatic)
        TRY(check_range(bins.low, bins.high));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(input), options.job));
    struct store *source = op_narrow(&op, op_input(&op, input), "histogram");
    struct histogram *histogram = op_allocate(&op, sizeof *histogram);
    struct host_desc last = {.function = hand_over, .data = histogram};
    last.outputs[0] = op_result(&op, (struct shape){bins.count, 1, shape.channels, FRAGMA_U64},
                                FRAGMA_ALPHA_NONE, options.into, counts);
    if (edges)
        last.outputs[1] = op_result(&op, (struct shape){bins.count + 1, 1, 1, FRAGMA_F64},
                                    FRAGMA_ALPHA_NONE, NULL, edges);
    if (histogram) {
        *histogram = (struct histogram){bins, .channels = shape.channels};
        histogram->by_value = shape.type == FRAGMA_U8 && bins.count == 256 && bins.low == 0 &&
                              (bins.high == 255 || bins.high == 256);
        if (automatic) {
            histogram->stats.size = sizeof histogram->stats;
            op_statistics(&op, source, FRAGMA_STAT_MIN | FRAGMA_STAT_MAX, true, &histogram->stats);
        }
        add_histogram(&op, histogram, source);
    }
    op_host(&op, &last);
    return op_end(&op);
}
