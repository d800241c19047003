// The product of two lines in one pass. A fragment walks down a strip that is CELLS wide. It filters
// each row across, and adds that to the DOWN results which the row is part of. The oldest of those is
// then complete. It follows taps.glsl and add_piece().
//
// TAPS            those across, whose weights come before the ones down
// EACH_DOWN(DO)   has DO(i) for each tap down
#include <fragma/filter/results.glsl>

uniform ivec2 strip; // Its rows, and the offset of the first tap down.
out uvec4 result;

void fg_store_0(ivec2 cell, uvec4 value);

#define CLEAR(i) FG_UNROLL(k, QUADS, pending[i * QUADS + k] = Quad(0))
#define ADVANCE(i)                                                                                 \
    FG_UNROLL(k, QUADS,                                                                            \
              Quad term = uintBitsToFloat(WORD(TAPS + DOWN - 1 - i)) * totals[k];                  \
              pending[i * QUADS + k] = i == DOWN - 1 ? term : pending[(i + 1) % DOWN * QUADS + k] + term)

void main()
{
    int rows = strip.x + fg_held_zero, top = fg_pos().y * rows, left = fg_pos().x * CELLS;
    ivec3 place = begin(top) + ivec3(0, strip.y, 0);
    for (int i = 0; i < WEIGHT_CELLS; i++)
        held_weights[i] = weights[i] + uint(fg_held_zero);
    Quad pending[DOWN * QUADS];
    EACH_DOWN(CLEAR)
    for (int row = 1 - DOWN; row < rows; row++) {
        FG_UNROLL(k, QUADS, totals[k] = Quad(0))
        add_piece(place);
        place.y++;
        EACH_DOWN(ADVANCE)
        FG_UNROLL(k, QUADS, totals[k] = pending[k])
        FG_UNROLL(i, CELLS,
                  fg_store_0(ivec2(left + i, row < 0 || is_edge(left + i) ? -1 : top + row), RESULT_CELL(i)))
    }
#if HAS_EDGES
    // A loop of its own, which most fragments leave at once.
    for (int row = is_edge(left) || is_edge(left + CELLS - 1) ? 0 : rows; row < rows; row++)
        FG_UNROLL(i, CELLS, ivec2 at = ivec2(left + i, top + row);
                  fg_store_0(ivec2(at.x, is_edge(at.x) ? at.y : -1), edge_at(at)))
#endif
}
