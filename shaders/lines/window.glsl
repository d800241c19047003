// BLOCK neighbouring windows along a line. Their head and tail are read item by item. What lies
// between is the same for all of them, and is read as totals of BLOCK items each, so that the cost
// hardly depends on the size. Items beyond the line's ends count for nothing, except in the last
// pass of a mean (DIVIDES), where they repeat the edge.
#include <fragma/lines/numbers.glsl>

uniform usampler2D head, tail, coarse, first, last;

// A fragment's first window starts at item FRAGMENT * spacing + start.
uniform int spacing, start, size;
uniform int tail_start;
uniform int coarse_start, coarse_count, length_of_coarse;

// A power of two that scales a source of floats, so that its sums cannot overflow.
uniform float gain;

Quad sums[BLOCK * QUADS], item[QUADS];

void read_item()
{
    FG_UNROLL(q, QUADS, item[q] = DECODE(SOURCE_TYPE, 4 * q))
#if COMBINER == PAIRS && IS_FLOAT(SOURCE_TYPE)
    FG_UNROLL(q, QUADS, item[q].first = floatBitsToUint(HIGH(item[q]) * gain))
#endif
}

#if DIVIDES
uniform ivec2 excess; // Items that were cut from either end of the window, all beyond the line.
uniform float divisor;
uniform vec2 reciprocal; // Of the divisor and the gain, as a pair.

Quad edges[2 * QUADS];

Quad multiply(Quad a, Quad b)
{
#if COMBINER == FLOATS
    return PAIR(HIGH(a) * HIGH(b), vec4(0.0));
#else
    vec4 low, high = fg_two_product(HIGH(a), HIGH(b), low);
    return PAIR(high, low + (HIGH(a) * LOW(b) + LOW(a) * HIGH(b)));
#endif
}

// Keeps the fetched item as an edge, and adds it for so many items that all the windows hold.
void add_edge(int side, int count)
{
    Quad times = pair_of_integers(uvec4(count), true);
    read_item();
    FG_UNROLL(q, QUADS, edges[side * QUADS + q] = item[q])
    FG_UNROLL(q, QUADS, add(sums[q], only_if(count > 0, multiply(item[q], times))))
}

Quad divide(Quad sum)
{
#if COMBINER == FLOATS
    // Whole numbers, so the remainder is exact and mends the rounding.
    vec4 mean = floor(HIGH(sum) * reciprocal.x);
    return PAIR(mean + step(0.5 * divisor, HIGH(sum) - mean * divisor), vec4(0.0));
#else
    return multiply(sum, PAIR(reciprocal.xxxx, reciprocal.yyyy));
#endif
}
#else
#define divide(sum) sum
#endif

// Adds the fetched item to the windows that hold it.
void add_item(int origin, int offset)
{
    int width = size;
    read_item();
    if (!INSIDE(origin + offset, length_of_source)) {
#if DIVIDES
        FG_UNROLL(q, QUADS, item[q] = offset < -origin ? edges[q] : edges[QUADS + q])
#else
        width = 0;
#endif
    }
    FG_UNROLL(i, BLOCK, bool holds = INSIDE(offset - i, width);
              FG_UNROLL(q, QUADS, add(sums[i * QUADS + q], only_if(holds, item[q]))))
}

// The loops test at their ends, since llvmpipe runs the rest of a body after leaving it.
void main()
{
    int origin = FRAGMENT * spacing + start;
    FG_UNROLL(q, QUADS, sums[q] = NOTHING)
#if DIVIDES
    FETCH_ITEM(first, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(0))
    add_edge(0, excess.x + clamp(-origin, BLOCK, tail_start) - BLOCK);
    FETCH_ITEM(last, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(length_of_source - 1))
    uint to_end = uint(length_of_source - origin);
    add_edge(1, excess.y + tail_start - int(clamp(to_end, uint(BLOCK), uint(tail_start))));
#endif
#ifdef COARSE_TYPE
    int block = 0;
    do {
        int index = FRAGMENT + coarse_start + block;
        bool wanted = INSIDE(index, length_of_coarse);
        FETCH_ITEM(coarse, COARSE_STRIDE, COARSE_CELLS, PLACE_OF(index))
        FG_UNROLL(q, QUADS, add(sums[q], only_if(wanted, DECODE(COARSE_TYPE, 4 * q))))
    } while (++block < coarse_count);
#endif
    FG_UNROLL(i, BLOCK, FG_UNROLL(q, QUADS, sums[i * QUADS + q] = sums[q]))

    int offset = fg_zero;
    do {
        FETCH_ITEM(head, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(origin + offset))
        add_item(origin, offset);
    } while (++offset < BLOCK);
    offset = tail_start;
    do {
        FETCH_ITEM(tail, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(origin + offset))
        add_item(origin, offset);
    } while (++offset - (BLOCK - 1) < size);

    FG_UNROLL(i, BLOCK, FG_UNROLL(q, QUADS, PUT(i, q, divide(sums[i * QUADS + q]))))
}
