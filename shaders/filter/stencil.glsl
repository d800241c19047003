// A fragment gives ROWS rows of ACROSS quads, in CELLS cells. It follows taps.glsl and add_piece().
//
// CONTINUES   1 where it starts from the totals of an earlier pass
// FINISHES    0 where it leaves its totals to a later one
#include <fragma/filter/results.glsl>

uniform usampler2D earlier;
uniform ivec4 loops;      // Pieces; the highest bit to find; bits to find; whether no piece follows.
uniform ivec2 search;     // The rank, and the lowest key.
out uvec4 result[CELLS];

#define COUNTS (KIND == RANK && LOOPS == 1)
#define STATE_CELLS (1 + int(WIDE) + int(COUNTS))

void start(int quad, out Quad total, out ivec4 count)
{
    total = NOTHING;
    count = ivec4(0);
#if CONTINUES
    ivec2 at = ivec2((fg_pos().x * QUADS + quad) * STATE_CELLS, fg_pos().y);
#if WIDE
    total = of_bits(Cells(fg_at(earlier, at), fg_at(earlier, at + ivec2(1, 0))));
#else
    total = of_bits(fg_at(earlier, at));
#endif
#if COUNTS
    count = ivec4(fg_at(earlier, at + ivec2(STATE_CELLS - 1, 0)));
#endif
#endif
}

#if LOOPS
void add_pieces(ivec3 place, int pieces)
{
    for (int piece = 0; piece < pieces; piece++) {
        uvec4 header = fg_at(table, ivec2(0, piece));
        present = header.w;
#if KIND == SUM || KIND == RANK
        FG_UNROLL(i, WEIGHT_CELLS, held_weights[i] = fg_at(table, ivec2(i + 1, piece)))
#endif
        add_piece(place + ivec3(header.xyz));
    }
}
#endif

#if COUNTS
Quad stepped(Quad x, int bit, ivec4 steps)
{
#if WIDE
    return Quad(x.high + (bit < 32 ? ivec4(0) : steps << (bit & 31)),
                x.low + uvec4(bit < 32 ? steps << (bit & 31) : ivec4(0)));
#else
    return x + (steps << bit);
#endif
}

// The result is the greatest key that has no more than `rank` values below it.
void find_bits(ivec3 place)
{
    ivec4 held = loops + fg_held_zero;
    int rank = search.x + fg_held_zero;
    for (int bit = held.y; bit > held.y - held.z; bit--) {
        FG_UNROLL(i, QUADS, totals[i] = stepped(totals[i], bit, ivec4(1)))
        add_pieces(place, held.x);
        FG_UNROLL(i, QUADS,
                  ivec4 refused = ivec4(greaterThan(counts[i], ivec4(rank))) | 1 - held.w;
                  totals[i] = stepped(totals[i], bit, -refused); counts[i] *= 1 - held.w)
    }
}
#endif

uvec4 with_edges(uvec4 own, int number)
{
#if HAS_EDGES
    const int across = CELLS / ROWS;
    ivec2 at = fg_pos() * ivec2(across, ROWS) + ivec2(number % across, number / across);
    if (is_edge(at.x))
        own = edge_at(at);
#endif
    return own;
}

#if FINISHES
#define CELL RESULT_CELL
#else
#define CELL(i) (COUNTS && i % STATE_CELLS == STATE_CELLS - 1 ? uvec4(counts[i / STATE_CELLS]) \
                 : HALF(bits_of(totals[i / STATE_CELLS]), i % STATE_CELLS))
#endif

void main()
{
    ivec3 place = begin(fg_pos().y * ROWS);
    FG_UNROLL(i, QUADS, start(i, totals[i], counts[i]))
#if COUNTS
    find_bits(place);
#elif LOOPS
    add_pieces(place, loops.x + fg_held_zero);
#else
    add_piece(place);
#endif
    FG_UNROLL(i, CELLS, result[i] = with_edges(CELL(i), i))
}
