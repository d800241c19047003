#include "ops/histogram_bins.h"

#include "base/numbers.h"
#include "base/status.h"
#include "ops/reduce_records.h"

/* A struct bins without padding, and how it is cut. */
struct table_key {
    double low, high;
    int64_t count, type, band_size;
};

struct found_range {
    struct table_key key; /* Without its range. */
    int channels;
};

static struct bins bins_of(const struct table_key *key)
{
    return (struct bins){(int)key->count, key->low, key->high, (fragma_type)key->type};
}

static void fill_edges(const void *key, void *rows)
{
    const struct bins bins = bins_of(key);
    for (int index = 0; index <= bins.count; index++)
        ((double *)rows)[index] = bins_edge(&bins, index);
}

static void fill_thresholds(const void *key, void *rows)
{
    const struct bins bins = bins_of(key);
    const int size = (int)((const struct table_key *)key)->band_size;
    for (int first = 0; first < bins.count; first += size)
        bins_band(&bins, first, MIN(size, bins.count - first), (uint32_t *)rows + first);
}

static void fill_bands(const void *key, void *rows)
{
    const struct bins bins = bins_of(key);
    const int size = (int)((const struct table_key *)key)->band_size;
    uint32_t thresholds[MAX_BAND];
    struct band *band = rows;
    for (int first = 0; first < bins.count; first += size)
        *band++ = bins_band(&bins, first, MIN(size, bins.count - first), thresholds);
}

static struct shape thresholds_shape(int count, int band_size)
{
    return (struct shape){band_size, divide_up(count, band_size), 1, FRAGMA_U32};
}

static struct shape bands_shape(int count, int band_size)
{
    return (struct shape){2, divide_up(count, band_size), 4, FRAGMA_U32};
}

static void plan_on_host(struct op *op, struct bin_tables *tables, struct bins bins)
{
    const int size = tables->band_size;
    const struct table_key key = {bins.low, bins.high, bins.count, bins.type, size};
    tables->thresholds =
        op_table(op, thresholds_shape(bins.count, size), fill_thresholds, &key, sizeof key);
    tables->bands = op_table(op, bands_shape(bins.count, size), fill_bands, &key, sizeof key);
    uint32_t thresholds[MAX_BAND];
    if (bins.count == size && size <= MAX_TALLIED_BINS)
        tables->search_rounds =
            1 + ilogb(MAX(bins_band(&bins, 0, size, thresholds).first_stride, 1));
}

static struct store *plan_pass(struct op *op, const struct bin_tables *tables, fragma_type type,
                               bool thresholds)
{
    const int count = tables->count, size = tables->band_size;
    struct store *target =
        op_scratch(op, thresholds ? thresholds_shape(count, size) : bands_shape(count, size));
    op_pass(op,
            &(struct pass_desc){
                .shader = op_shader(op, "histogram/bands.glsl",
                                    "#define KIND %d\n#define THRESHOLDS %d\n",
                                    (int)value_kind(type), thresholds),
                .inputs = {{"edges", tables->edges, LAYOUT_PACKED, {.x = {FOLLOWS_Y, size, 0, 4}}}},
                .outputs = {{target, LAYOUT_PACKED, thresholds ? 1 : 2, 1}},
                .uniforms = {UNIFORM_INTS("count", count), UNIFORM_INTS("band_size", size)},
                .work = 8 * (thresholds ? 4 : size),
                .any_storage = true});
    return target;
}

static fragma_status read_range(const struct host_call *call, double *low, double *high)
{
    const struct found_range *found = call->data;
    const uint32_t *lowest = call->inputs[0], *highest = call->inputs[1];
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t channel = 0; channel < (size_t)found->channels; channel++) {
        *low = fmin(*low, record_extreme(lowest + 4 * channel, (fragma_type)found->key.type));
        *high = fmax(*high, record_extreme(highest + 4 * channel, (fragma_type)found->key.type));
    }
    if (*low > *high)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "every value is NaN, so the range must be given");
    if (!isfinite(*high - *low))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the values span %g:%g, so the range must be given",
                    *low, *high);
    return FRAGMA_OK;
}

/* Checks the range, and fills whichever there are of the thresholds, the bands and the edges. */
static fragma_status use_found_range(const struct host_call *call)
{
    struct table_key key = ((const struct found_range *)call->data)->key;
    TRY(read_range(call, &key.low, &key.high));
    if (key.low == key.high) {
        key.low -= 0.5;
        key.high += 0.5;
    }
    void (*const fills[])(const void *, void *) = {fill_thresholds, fill_bands, fill_edges};
    for (size_t i = 0; i < COUNT_OF(fills) && call->outputs[i]; i++)
        fills[i](&key, call->outputs[i]);
    return FRAGMA_OK;
}

/* `task` may have the outputs of use_found_range(). */
static struct records find_range(struct op *op, struct store *source, struct table_key key,
                                 struct host_desc task)
{
    const struct records records =
        records_gather(op, source, FRAGMA_STAT_MIN | FRAGMA_STAT_MAX, true, FRAGMA_COLLAPSE_ALL);
    struct found_range *found =
        type_is_float(records.type) || task.outputs[0] ? op_allocate(op, sizeof *found) : NULL;
    if (found) {
        *found = (struct found_range){key, store_shape(source).channels};
        task.function = use_found_range;
        task.data = found;
        task.inputs[0] = records.stores[RECORD_LOWEST];
        task.inputs[1] = records.stores[RECORD_HIGHEST];
        op_host(op, &task);
    }
    return records;
}

static struct records add_edges(struct op *op, struct store *source, struct bins bins,
                                bool automatic)
{
    const struct records range =
        automatic
            ? find_range(op, source, (struct table_key){.type = bins.type}, (struct host_desc){0})
            : (struct records){0};
    const struct f64_bits low = f64_bits(bins.low), high = f64_bits(bins.high);
    struct records edges = {.grid = {bins.count + 1, 1, 1}, .type = FRAGMA_F64};
    edges.stores[RECORD_SUM] = records_scratch(op, edges.grid);
    const struct pass_desc pass = {
        .shader =
            op_shader(op, "histogram/edges.glsl", "#define AUTOMATIC %d\n#define LONGS %d\n",
                      automatic, automatic && type_is_wide(bins.type) && bins.type != FRAGMA_F64),
        .inputs = {{"lowest", range.stores[RECORD_LOWEST], .layout = LAYOUT_PACKED},
                   {"highest", range.stores[RECORD_HIGHEST], .layout = LAYOUT_PACKED}},
        .outputs = {{edges.stores[RECORD_SUM], LAYOUT_PACKED}},
        .uniforms = {UNIFORM_TYPE("type", bins.type),
                     UNIFORM_INTS("count", bins.count),
                     UNIFORM_INTS("channels", store_shape(source).channels),
                     {"given_low", low.words, 2},
                     {"given_high", high.words, 2}},
        .work = 128,
        .any_storage = true};
    op_pass(op, &pass);
    return edges;
}

struct bin_tables bin_tables_create(struct op *op, struct store *source, struct bins bins,
                                    struct store *edges)
{
    const bool automatic = bins.low == 0 && bins.high == 0, wide = type_is_wide(bins.type);
    const int size = MIN(bins.count, MIN(MAX_BAND, op->limits.max_footprint / 2));
    struct bin_tables tables = {
        .count = bins.count, .band_size = size, .search_rounds = 1 + ilogb(size)};
    tables.by_value = wide || (bins.type == FRAGMA_U8 && bins.count == 256 && size == 256 &&
                               bins.low == 0 && (bins.high == 255 || bins.high == 256));
    /* Where the device is the host, waiting for it costs less than loading four more shaders. */
    if (automatic && !wide && op->limits.in_place && op->blocking && !store_is_texture(source)) {
        tables.thresholds = op_scratch(op, thresholds_shape(bins.count, size));
        tables.bands = op_scratch(op, bands_shape(bins.count, size));
        find_range(op, source, (struct table_key){0, 0, bins.count, bins.type, size},
                   (struct host_desc){.outputs = {tables.thresholds, tables.bands, edges}});
        return tables;
    }
    if (automatic || wide) {
        const struct records reals = add_edges(op, source, bins, automatic);
        tables.edges = reals.stores[RECORD_SUM];
        if (edges)
            records_finish(op, reals, FRAGMA_STAT_SUM, FRAGMA_COLLAPSE_Y, edges);
    } else if (edges) {
        const struct table_key key = {bins.low, bins.high, bins.count, bins.type, 0};
        op_copy(op, op_table(op, store_shape(edges), fill_edges, &key, sizeof key), edges);
    }

    if (wide) {
        plan_on_host(op, &tables, (struct bins){size, 0, size - 0.5, FRAGMA_U16});
    } else if (automatic) {
        tables.thresholds = plan_pass(op, &tables, bins.type, true);
        tables.bands = plan_pass(op, &tables, bins.type, false);
    } else {
        plan_on_host(op, &tables, bins);
    }
    return tables;
}
