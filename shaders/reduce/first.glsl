// The first pass of statistics: each fragment turns LANES series into records, which
// src/ops/reduce_records.h describes. sweep.glsl lists the macros that say how to read them.
//
// SUM, COUNTS, SPREAD, LOWEST, HIGHEST   the records wanted. SPREAD needs the first two, and one
//                                        lane.
#include <fragma/reduce/survey.glsl>

uniform ivec2 index_steps; // What one column and one row add to a position's index.

#if SUM
out uvec4 sum_records[LANES];
#endif
#if COUNTS
out uvec4 counts_records[LANES];
#endif
#if SPREAD
#include <fragma/reduce/spread.glsl>
out uvec4 spread_records[LANES];
#endif
#if LOWEST
out uvec4 lowest_records[LANES];
#endif
#if HIGHEST
out uvec4 highest_records[LANES];
#endif

uvec4 extreme_at(int index)
{
    uvec2 parts = uvec2(series_start + series_step(index)), steps = uvec2(index_steps);
    return uvec4(value_at(index),
                 long_add(long_product(parts.y, steps.y), uvec2(parts.x * steps.x, 0u)));
}

// Drops a list's first entry and adds a last. With it a loop needs only constant indices, which
// outputs demand, and which keep an array out of memory.
#define PUSH(list, entry)                                                                          \
    FG_UNROLL(i, LANES, if (i + 1 < LANES) list[i] = list[(i + 1) % LANES]; else list[i] = entry)

void write_records(survey found)
{
#if SUM
    uvec4 sum = sum_of(found);
    PUSH(sum_records, sum)
#endif
#if COUNTS
    PUSH(counts_records, uvec4(series_count - found.nans, 0, found.infs, 0))
#endif
#if SPREAD
    spread_records[0] = spread_of(found, sum);
#endif
#if LOWEST
    uvec4 lowest = extreme_at(found.lowest.index);
    PUSH(lowest_records, lowest)
#endif
#if HIGHEST
    uvec4 highest = extreme_at(found.highest.index);
    PUSH(highest_records, highest)
#endif
}

void main()
{
    series_begin(fg_pos().x * LANES);
    survey_all();
#if LANES == 1
    write_records(surveys[0]);
#else
    // A bound that the compiler cannot see keeps it from copying the body.
    for (int lane = 0; lane < LANES + fg_held_zero; lane++) {
        series_begin(fg_pos().x * LANES + lane);
        survey found = surveys[0];
        write_records(found);
        PUSH(surveys, found)
    }
#endif
}
