// The running sums of BLOCK items of a line, on top of the sum of all that came before; or with
// TOTALS, their total alone. Along a row the whole block is fetched as one item.
#include <fragma/lines/numbers.glsl>

uniform usampler2D source, coarse;
uniform bool exclusive;

Quad sums[QUADS];

// As enum check in src/ops/scan.c.
#define CHECK_RANGE 1
#define CHECK_STEPS 2

#if CHECKS
uniform ivec2 row_end; // The fragment and lane of a vertical pass at which a row's values end.

out uint overflowed;

void note_overflow(uvec4 flags)
{
    int lanes = VERTICAL != 0 && fg_pos().x == row_end.x ? row_end.y : LANES;
    overflowed |= uint(any(bvec4(flags & uvec4(lessThan(ivec4(0, 1, 2, 3), ivec4(lanes))))));
}
#endif

#if CHECKS == CHECK_RANGE
uniform uint bias;        // A sum fits if, with this added,
uniform ivec2 high_words; // its high word lies from the one to the other.

void check_range(Quad sum)
{
    ivec4 high = ivec4(add_longs(sum, Quad(uvec4(bias), uvec4(0u))).second);
    note_overflow(uvec4(notEqual(high, clamp(high, high_words.x, high_words.y))));
}
#elif CHECKS == CHECK_STEPS
uniform int continued_rows; // Those that hand their total on to the next.

// Totals may wrap, but all sums are right up to the first step that does.
void check_step(int index, Quad before, Quad term, Quad after)
{
    uvec4 wrapped = TARGET_TYPE == U64
                        ? longs_less(after, before)
                        : ((before.second ^ after.second) & (term.second ^ after.second)) >> 31;
    bool shown = any(bvec3(!exclusive, index + 1 < length_of_source, fg_pos().y < continued_rows));
    note_overflow(wrapped * uint(shown));
}
#endif

// Gives the sum that belongs in the item's place.
Quad advance(inout Quad sum, int item, Quad quad)
{
    bool inside = INSIDE(FRAGMENT * BLOCK + item, length_of_source);
    Quad before = sum;
    add(sum, only_if(inside, quad));
    Quad result = exclusive ? before : sum;
#if CHECKS == CHECK_RANGE
    check_range(only_if(inside, result));
#elif CHECKS == CHECK_STEPS
    check_step(FRAGMENT * BLOCK + item, before, only_if(inside, quad), sum);
#endif
    return result;
}

#if VERTICAL
#define FETCH(item)                                                                                \
    FETCH_ITEM(source, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(FRAGMENT * BLOCK + item))
#define FIRST_BYTE(item) 0
#else
#define FETCH(item)
#define FIRST_BYTE(item) item * (SOURCE_STRIDE / BLOCK)
#endif

#define ADVANCE(item, q) advance(sums[q], item, SOURCE_AT(FIRST_BYTE(item) + 4 * q * SOURCE_SIZE))

void main()
{
#ifdef COARSE_TYPE
    FETCH_ITEM(coarse, COARSE_STRIDE, COARSE_CELLS, fg_pos())
    FG_UNROLL(q, QUADS, sums[q] = COARSE_AT(q))
#else
    FG_UNROLL(q, QUADS, sums[q] = NOTHING)
#endif
#if !VERTICAL
    FETCH_ITEM(source, SOURCE_STRIDE, SOURCE_CELLS, fg_pos())
#endif
#if TOTALS
    FG_UNROLL(item, BLOCK, FETCH(item) FG_UNROLL(q, QUADS, ADVANCE(item, q)))
    FG_UNROLL(q, QUADS, PUT(0, q, sums[q]))
#else
    FG_UNROLL(item, BLOCK, FETCH(item) FG_UNROLL(q, QUADS, PUT(item, q, ADVANCE(item, q))))
#endif
}
