// Reads a series with as few fetches as its layout allows: a batch of values at a time.
//
// KIND, BYTES     the array's type
// SAMPLER         what reads it
// BATCH           the values in a batch, from 1 to 16
// LANES           how many series the fragment reads. With several, they run side by side down
//                 columns, and a batch has a value of each. With one, a batch is a turn.
// SUM and so on   the records wanted, as in first.glsl
// ELEMENT_BYTES   where a batch is a turn of several elements, the size of one; or else 0
#include <fragma/reduce/series.glsl>
#include <fragma/unroll.glsl>

uniform SAMPLER source;
#pragma fragma border(source, none)

const ivec2 TYPE = ivec2(KIND, BYTES);

uvec2 value_at(int index)
{
    return SERIES_VALUE(source, index, TYPE);
}

#if PIXELS
const int BATCH_LENGTH = 1;

void read_batch(int batch, out uvec2 values[BATCH])
{
    values[0] = value_at(batch);
}
#elif ELEMENT_BYTES == 0
const int BATCH_LENGTH = 1;

void read_batch(int batch, out uvec2 values[BATCH])
{
    ivec3 place = series_place(batch, BYTES);
    uvec4 cell = fg_at(source, place.xy);
    int offset = place.z & -BATCH * BYTES;
    FG_UNROLL(i, BATCH, values[i] = value_in_cell(cell, offset | i * BYTES, TYPE))
}
#else
const int BATCH_LENGTH = BATCH, CELLS = BATCH * ELEMENT_BYTES / 16;

// `word` is the one that the element starts in, at `shift` bits, and `next` the one after it.
uvec2 value_in_element(uint word, uint next, int shift)
{
    int offset = ELEMENT_BYTES == BYTES ? 0 : series_channel * BYTES;
    if (ELEMENT_BYTES == 8)
        return value_in_cell(uvec4(word, next, word, next), offset, TYPE);
    bool straddles = shift + ELEMENT_BYTES * 8 > 32;
    uint element = word >> shift | (straddles ? next << (32 - shift & 31) : 0u);
    return value_in_word(element >> offset * 8, TYPE);
}

#define WORD_AT(byte) cells[(byte) / 16 % CELLS][(byte) / 4 % 4]

void read_batch(int batch, out uvec2 values[BATCH])
{
    int first = (int(uint(series_start.x) / uint(BATCH)) + (batch << series_interleave_shift)) * CELLS;
    uvec4 cells[CELLS];
    for (int i = 0; i < CELLS; i++)
        cells[i] = fg_at(source, ivec2(first + i, series_start.y));
    FG_UNROLL(i, BATCH,
              values[i] = value_in_element(WORD_AT(i * ELEMENT_BYTES),
                                           WORD_AT(i * ELEMENT_BYTES + 4),
                                           i * ELEMENT_BYTES % 4 * 8))
}
#endif

// Where little is done with a value, the loop itself would weigh.
const int UNROLL = SUM + COUNTS + LOWEST + HIGHEST == 1 && BATCH_LENGTH > 1 ? 16 / BATCH : 1;

// Calls visit(value, index) for each value of the series, with the constant `lane` set, and runs
// `settle` for each lane after 16 of its values at most.
#define SWEEP(visit, settle)                                                                       \
    {                                                                                              \
        int batches = int(uint(series_count) / uint(BATCH_LENGTH * UNROLL)) * UNROLL;              \
        for (int first = 0; first < batches; first += UNROLL) {                                    \
            for (int copy = 0; copy < UNROLL; copy++) {                                            \
                uvec2 values[BATCH];                                                               \
                read_batch(first + copy, values);                                                  \
                FG_UNROLL(i, BATCH, const int lane = i % LANES;                                    \
                          visit(values[i], (first + copy) * BATCH_LENGTH + i / LANES))             \
            }                                                                                      \
            FG_UNROLL(lane, LANES, settle)                                                         \
        }                                                                                          \
        for (int index = batches * BATCH_LENGTH; BATCH_LENGTH > 1 && index < series_count;         \
             index++) {                                                                            \
            const int lane = 0;                                                                    \
            visit(value_at(index), index);                                                         \
        }                                                                                          \
    }
