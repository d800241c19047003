/* Statistics of a whole array. The host turns one record per channel into numbers. */
#include "ops/reduce.h"

#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce_records.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { REAL_NEGATIVE = 1, REAL_PLUS_INFINITY = 2, REAL_MINUS_INFINITY = 4 };

struct report {
    struct records records;
    int width;
    uint32_t statistics;
    fragma_stats *stats;
};

/* A sum or a value. `exact` is for integer types alone. */
struct number {
    long double value;
    fragma_int128 exact;
};

static uint64_t long_at(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

long double record_real(const uint32_t record[4])
{
    if (record[3] & REAL_PLUS_INFINITY)
        return record[3] & REAL_MINUS_INFINITY ? NAN : INFINITY;
    if (record[3] & REAL_MINUS_INFINITY)
        return -INFINITY;
    const long double magnitude = ldexpl(long_at(record), (int32_t)record[2]);
    return record[3] & REAL_NEGATIVE ? -magnitude : magnitude;
}

static struct number integer_number(uint64_t low, int64_t high)
{
    /* With a signed low half, the halves of a small negative number do not cancel. */
    const long double upper = (long double)(high + (int64_t)(low >> 63));
    return (struct number){ldexpl(upper, 64) + (long double)(int64_t)low, {low, high}};
}

static struct number extreme_number(const uint32_t record[4], fragma_type type)
{
    const bool wide = type_is_wide(type);
    const uint64_t bits = long_at(record);
    if (value_kind(type) == KIND_UNSIGNED)
        return integer_number(wide ? bits : record[1], 0);
    if (value_kind(type) == KIND_SIGNED) {
        const int64_t value = wide ? (int64_t)bits : (int32_t)record[1];
        return integer_number((uint64_t)value, value < 0 ? -1 : 0);
    }
    double as_double;
    float as_float;
    memcpy(&as_double, &bits, sizeof as_double);
    memcpy(&as_float, &record[1], sizeof as_float);
    return (struct number){.value = wide ? as_double : as_float};
}

double record_extreme(const uint32_t record[4], fragma_type type)
{
    return (double)extreme_number(record, type).value;
}

static void report_extreme(const struct report *report, const uint32_t record[4], bool highest,
                           int channel)
{
    fragma_stats *stats = report->stats;
    const struct number number = extreme_number(record, report->records.type);
    if (report->statistics & (highest ? FRAGMA_STAT_MAX : FRAGMA_STAT_MIN)) {
        (highest ? stats->max : stats->min)[channel] = (double)number.value;
        (highest ? stats->exact_max : stats->exact_min)[channel] = number.exact;
    }
    if (report->statistics & (highest ? FRAGMA_STAT_ARGMAX : FRAGMA_STAT_ARGMIN)) {
        int32_t *position = (highest ? stats->argmax : stats->argmin)[channel];
        const uint64_t index = long_at(record + 2), width = (uint64_t)report->width;
        const bool none = report->records.skip_nan && isnan(number.value);
        position[0] = none ? -1 : (int32_t)(index % width);
        position[1] = none ? -1 : (int32_t)(index / width);
    }
}

/* Kinds that are absent are all zeros. */
static void report_channel(const struct report *report, uint32_t records[RECORD_KINDS][4],
                           int channel)
{
    fragma_stats *stats = report->stats;
    const uint32_t wanted = report->statistics, *sum_record = records[RECORD_SUM];
    const uint64_t total = report->records.total;
    const uint64_t numbers =
        report->records.stores[RECORD_COUNTS] ? long_at(records[RECORD_COUNTS]) : total;
    const uint64_t count = report->records.skip_nan ? numbers : total;
    const struct number sum =
        type_is_float(report->records.type)
            ? (struct number){.value = record_real(sum_record)}
            : integer_number(long_at(sum_record), (int64_t)long_at(sum_record + 2));
    const long double variance =
        count && isfinite(sum.value) ? record_real(records[RECORD_SPREAD]) / count : NAN;

    if (wanted & FRAGMA_STAT_SUM) {
        stats->sum[channel] = (double)sum.value;
        stats->exact_sum[channel] = sum.exact;
    }
    if (wanted & FRAGMA_STAT_MEAN)
        stats->mean[channel] = count ? (double)(sum.value / count) : NAN;
    stats->var[channel] = wanted & FRAGMA_STAT_VAR ? (double)variance : 0;
    stats->std[channel] = wanted & FRAGMA_STAT_STD ? (double)sqrtl(variance) : 0;
    stats->count[channel] = wanted & FRAGMA_STAT_COUNT ? count : 0;
    stats->nans[channel] = wanted & FRAGMA_STAT_NANS ? total - numbers : 0;
    stats->infs[channel] = wanted & FRAGMA_STAT_INFS ? long_at(records[RECORD_COUNTS] + 2) : 0;
    report_extreme(report, records[RECORD_LOWEST], false, channel);
    report_extreme(report, records[RECORD_HIGHEST], true, channel);
}

static fragma_status write_report(const struct host_call *call)
{
    struct report report = *(const struct report *)call->data;
    fragma_stats *given = report.stats;
    fragma_stats stats = {.size = sizeof stats,
                          .channels = report.records.grid.channels,
                          .statistics = report.statistics};
    report.stats = &stats;
    for (int channel = 0; channel < stats.channels; channel++) {
        uint32_t records[RECORD_KINDS][4] = {{0}};
        const void *const *input = call->inputs;
        for (int kind = 0; kind < RECORD_KINDS; kind++)
            if (report.records.stores[kind])
                memcpy(records[kind], (const char *)*input++ + sizeof *records * (size_t)channel,
                       sizeof *records);
        report_channel(&report, records, channel);
    }
    return WRITE_SIZED(given, stats);
}

void op_statistics(struct op *op, struct store *source, uint32_t statistics, bool skip_nan,
                   fragma_stats *stats)
{
    const struct records records =
        records_gather(op, source, statistics, skip_nan, FRAGMA_COLLAPSE_ALL);
    struct report *report = op_allocate(op, sizeof *report);
    if (!report)
        return;
    *report = (struct report){records, store_shape(source).width, statistics, stats};
    struct host_desc task = {.function = write_report, .data = report};
    struct store **input = task.inputs;
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (records.stores[kind])
            *input++ = records.stores[kind];
    op_host(op, &task);
}

struct refusal {
    fragma_status status;
    char message[128];
};

static fragma_status refuse_nonzero(const struct host_call *call)
{
    const struct refusal *refusal = call->data;
    return long_at(call->inputs[0]) ? FAIL(refusal->status, "%s", refusal->message) : FRAGMA_OK;
}

void op_require_zeros(struct op *op, struct store *flags, fragma_status status, const char *message)
{
    const struct records records =
        records_gather(op, flags, FRAGMA_STAT_MAX, false, FRAGMA_COLLAPSE_ALL);
    struct refusal *refusal = op_allocate(op, sizeof *refusal);
    if (!refusal)
        return;
    refusal->status = status;
    (void)snprintf(refusal->message, sizeof refusal->message, "%s", message);
    op_host(op, &(struct host_desc){refuse_nonzero, refusal,
                                    .inputs = {records.stores[RECORD_HIGHEST]}});
}

fragma_status fragma_reduce(fragma_array *array, const fragma_reduce_desc *desc,
                            fragma_stats *stats)
{
    REQUIRE(array);
    REQUIRE(stats);
    fragma_reduce_desc options;
    TRY(READ_DESC(options, desc));
    TRY(sized_check(stats));
    if (options.statistics > ALL_STATISTICS)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%#x holds unknown statistics", options.statistics);
    if (options.into || options.axis || options.type)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "into, axis and type need fragma_reduce_to_array");

    struct op op;
    TRY(op_begin(&op, fragma_array_context(array), options.job));
    op_statistics(&op, op_input(&op, array),
                  options.statistics ? options.statistics : ALL_STATISTICS, options.skip_nan != 0,
                  stats);
    return op_end(&op);
}
