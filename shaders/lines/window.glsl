// BLOCK neighbouring windows along a line; or with TOTALS, the total of one block.
//
// The windows come in groups of GROUP. Each is a suffix of its group's first items, MIDDLE items
// that the whole group shares, and a prefix of those that follow, so an item is combined about
// three times whatever the size. A longer window also holds whole blocks after the first, which are
// read as totals from `coarse`. Items beyond the line's ends repeat its edges.
#define GAINS
#define HELD_CELLS (8 * FETCHED_EIGHTS)
#include <fragma/lines/numbers.glsl>

uniform usampler2D head, tail, coarse, first, last;

// The items from which fragment 0 reads `head` and `tail`, and along a row their cells.
uniform ivec2 starts, start_cells;
uniform int coarse_start, coarse_count;

Quad common_part[QUADS], run[QUADS], suffixes[GROUP * QUADS], edges[2 * QUADS];

#ifdef COARSE_TYPE
#define TAIL tail
#define IN_TAIL(item) (item >= BLOCK)
#else
#define TAIL head
#define IN_TAIL(item) false
#endif

#define INDEX_OF(item) FRAGMENT * BLOCK + item + (IN_TAIL(item) ? starts.y - BLOCK : starts.x)

// Clamping repeats the edge by itself where an item is one cell. A repeated key changes nothing.
#define KEYS (COMBINER == GREATEST || COMBINER == LEAST)
#define MENDS_EDGES (!VERTICAL && SOURCE_STRIDE != 16)

#if !MENDS_EDGES
#define bounded(index, quad) quad
#elif KEYS
#define bounded(index, quad) only_if(INSIDE(index, length_of_source), quad)
#else
Quad bounded(int index, Quad quad)
{
    if (index < 0)
        quad = edges[0];
    if (index >= length_of_source)
        quad = edges[1];
    return quad;
}
#endif

#if VERTICAL
#define ADD_ITEM(name, number)                                                                     \
    {                                                                                              \
        const int item = number;                                                                   \
        FETCH_ITEM(name, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(INDEX_OF(item)))                    \
        FG_UNROLL(q, QUADS, add(run[q], SOURCE_AT(4 * q * SOURCE_SIZE)))                           \
    }
#else
// A row's items are fetched at once: HEAD_CELLS and then the tail, each SKEW bytes into a cell.
#define ADD_ITEM(name, number)                                                                     \
    {                                                                                              \
        const int item = number;                                                                   \
        const int at = SKEW + item * SOURCE_STRIDE + (IN_TAIL(item) && SKEW > 0 ? 16 : 0);     \
        add(run[0], bounded(INDEX_OF(item), SOURCE_AT(at)));                                       \
    }

void fetch_row()
{
    ivec2 from = FRAGMENT * (BLOCK * SOURCE_STRIDE / 16) + start_cells;
    FG_UNROLL(eight, FETCHED_EIGHTS, FG_UNROLL(k, 8,
        const int c = 8 * eight + k;
        if (c < HEAD_CELLS)
            cells[c] = fg_at(head, PLACE_OF(from.x + c));
        else if (c < FETCHED_CELLS)
            cells[c] = fg_at(TAIL, PLACE_OF(from.y + (c - HEAD_CELLS)))))
}
#endif

#include <fragma/lines/mean.glsl>

void fetch_edges()
{
#if EXCESS || (MENDS_EDGES && !KEYS)
    FETCH_ITEM(first, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(0))
    FG_UNROLL(q, QUADS, edges[q] = SOURCE_AT(4 * q * SOURCE_SIZE))
    FETCH_ITEM(last, SOURCE_STRIDE, SOURCE_CELLS, PLACE_OF(length_of_source - 1))
    FG_UNROLL(q, QUADS, edges[QUADS + q] = SOURCE_AT(4 * q * SOURCE_SIZE))
#endif
}

void find_common_part()
{
    FG_UNROLL(q, QUADS, common_part[q] = NOTHING)
#if EXCESS
    FG_UNROLL(side, 2, FG_UNROLL(q, QUADS,
        add(common_part[q], repeated(edges[side * QUADS + q], excess[side]))))
#endif
#ifdef COARSE_TYPE
    // The loop tests at its end, since llvmpipe runs the rest of a body after leaving it.
    int block = FRAGMENT + coarse_start, end = block + coarse_count;
    do {
        FETCH_ITEM(coarse, COARSE_STRIDE, COARSE_CELLS, PLACE_OF(block))
        FG_UNROLL(q, QUADS, add(common_part[q], COARSE_AT(q)))
    } while (++block < end);
#endif
}

#if MIDDLE
#define ADD_MIDDLE(base) FG_UNROLL(i, MIDDLE, ADD_ITEM(TAIL, base + GROUP + i))
#else
#define ADD_MIDDLE(base)
#endif

#define FIND_SUFFIXES(base)                                                                        \
    FG_UNROLL(q, QUADS, run[q] = common_part[q])                                                   \
    ADD_MIDDLE(base)                                                                               \
    FG_UNROLL(i, GROUP, ADD_ITEM(head, base + GROUP - 1 - i)                                       \
              FG_UNROLL(q, QUADS, suffixes[(GROUP - 1 - i) * QUADS + q] = run[q]))

#define ADD_PREFIXES(base)                                                                         \
    FG_UNROLL(q, QUADS, run[q] = NOTHING)                                                          \
    FG_UNROLL(i, GROUP,                                                                            \
        if (i > 0) {                                                                               \
            ADD_ITEM(TAIL, base + GROUP + MIDDLE + (i > 0 ? i - 1 : 0))                            \
            FG_UNROLL(q, QUADS, add(suffixes[i * QUADS + q], run[q]))                              \
        }                                                                                          \
        FG_UNROLL(q, QUADS, PUT(base + i, q, divide(suffixes[i * QUADS + q]))))

void main()
{
    fetch_edges();
    find_common_part();
#if !VERTICAL
    fetch_row();
#endif
#if TOTALS
    FIND_SUFFIXES(0)
    FG_UNROLL(q, QUADS, PUT(0, q, run[q]))
#else
    FG_UNROLL(group, GROUPS, FIND_SUFFIXES(group * GROUP) ADD_PREFIXES(group * GROUP))
#endif
}
