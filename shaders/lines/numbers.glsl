// What scans and windows combine along a line of items, each of LANES values in QUADS quads.
// COMBINER says what the words of a number mean. Zero is always the number that changes nothing,
// and a store of U64 holds sums as they are.
#define FG_DISTRUST_PRECISE
#include <fragma/compensated.glsl>
#include <fragma/lines/items.glsl>

// As enum combiner.
#define GREATEST 0
#define LEAST 1
#define INTS 2
#define PAIRS 3
#define LONGS 4
#define DOUBLES 5

uniform int length_of_source;

out uvec4 target[TARGET_CELLS];

const int SOURCE_SIZE = SIZE_OF(SOURCE_TYPE), TARGET_SIZE = SIZE_OF(TARGET_TYPE);

// An item's place in its store. Each fragment works on one line, or one item's width of lines.
#if VERTICAL
#define FRAGMENT fg_pos().y
#define PLACE_OF(index) ivec2(fg_pos().x, index)
#else
#define FRAGMENT fg_pos().x
#define PLACE_OF(index) ivec2(index, fg_pos().y)
#endif

#define INSIDE(index, count) (uint(index) < uint(count))

// Each kind of number defines:
//   Quad, NOTHING             four numbers, and four zeros
//   add(sum, other)           combines `other` into `sum`
//   only_if(wanted, quad)     the quad, or else NOTHING
//   from_source(bits)         the numbers of a source's QUAD_AT
//   from_whole(type, quad)    those of 64-bit values
//   COARSE_AT(q)              quad q of a fetched total
//   encode(quad)              the target's values, widened with zeros
#if COMBINER == PAIRS || COMBINER == LONGS || HAS_EIGHT_BYTES(SOURCE_TYPE)
#include <fragma/lines/two_words.glsl>
#else
#include <fragma/lines/one_word.glsl>
#endif

// The numbers of four fetched values of the source, from this byte on.
#if HAS_EIGHT_BYTES(SOURCE_TYPE)
#define SOURCE_AT(offset) from_whole(SOURCE_TYPE, WHOLE_AT(offset))
#else
#define SOURCE_AT(offset) from_source(QUAD_AT(SOURCE_SIZE, offset, SOURCE_SIZE))
#endif

#define PUT_WORD(offset, bits) target[(offset) / 16][(offset) / 4 & 3] |= bits << (offset) % 4 * 8;

#if HAS_EIGHT_BYTES(TARGET_TYPE)
#define PUT_VALUE(offset, quad, k)                                                                 \
    PUT_WORD(offset, quad.first[k]) PUT_WORD(offset + 4, quad.second[k])
#else
#define PUT_VALUE(offset, quad, k) PUT_WORD(offset, FIRST_WORDS(quad)[k])
#endif

// Writes quad q of one of the fragment's items into the target, which starts as zeros.
#define PUT(item, q, quad)                                                                         \
    {                                                                                              \
        Quad bits = encode(quad);                                                                  \
        const int offset = (item) * TARGET_STRIDE + 4 * q * TARGET_SIZE;                           \
        FG_UNROLL(k, QUAD_LANES, PUT_VALUE(offset + k * TARGET_SIZE, bits, k))                     \
    }
