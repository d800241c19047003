// The first level of a fold along rows, which reads whole cells. The user's text follows this file.
//
// FG_VALUE, FG_RESULT        as in fold.glsl
// FG_FOLD_DECODE             the function of prelude_decode.glsl for the array's type
// FG_FOLD_SIZE, _CHANNELS    the bytes of a value, and the values of an element
// FG_FOLD_GROUP, _CELLS      elements that are read at once, and the cells that they fill
// FG_FOLD_GROUPS             those that a fragment takes
#include <fragma/prelude_decode.glsl>
#include <fragma/unroll.glsl>

uniform usampler2D fg_fold_source;
uniform int fg_fold_width;

out FG_RESULT fg_fold_result;

FG_RESULT map(FG_VALUE value, ivec2 position);
FG_RESULT combine(FG_RESULT a, FG_RESULT b);

#define FG_FOLD_BITS(fg_byte) \
    (fg_cells[(fg_byte) / 16 % FG_FOLD_CELLS][(fg_byte) / 4 % 4] >> uint((fg_byte) % 4 * 8))
#define FG_FOLD_CHANNEL(fg_i, fg_c) FG_FOLD_BITS((fg_i * FG_FOLD_CHANNELS + fg_c) * FG_FOLD_SIZE)
#define FG_FOLD_TERM(fg_i) \
    map(FG_VALUE(FG_FOLD_DECODE(uvec4(FG_FOLD_CHANNEL(fg_i, 0), FG_FOLD_CHANNEL(fg_i, 1), \
                                      FG_FOLD_CHANNEL(fg_i, 2), FG_FOLD_CHANNEL(fg_i, 3)))), \
        ivec2(fg_group * FG_FOLD_GROUP + fg_i, fg_pos().y))

// Of the first `fg_count` elements of a group, which are one at the least.
FG_RESULT fg_fold_group(int fg_group, int fg_count)
{
    uvec4 fg_cells[FG_FOLD_CELLS];
    FG_UNROLL(fg_k, FG_FOLD_CELLS,
              fg_cells[fg_k] = fg_at(fg_fold_source, ivec2(fg_group * FG_FOLD_CELLS + fg_k, fg_pos().y)))
    FG_RESULT fg_part = FG_FOLD_TERM(0);
    FG_UNROLL(fg_k, FG_FOLD_GROUP,
              if (fg_k > 0) if (fg_k < fg_count) fg_part = combine(fg_part, FG_FOLD_TERM(fg_k)))
    return fg_part;
}

void main()
{
    int fg_start_group = fg_pos().x * FG_FOLD_GROUPS;
    int fg_left = fg_fold_width - fg_start_group * FG_FOLD_GROUP;
    FG_RESULT fg_total = FG_RESULT(0);
    // With a constant bound, the loops of the user's functions can be counted.
    for (int fg_n = 0; fg_n < FG_FOLD_GROUPS; fg_n++) {
        int fg_count = fg_left - fg_n * FG_FOLD_GROUP;
        if (fg_count <= 0)
            break;
        FG_RESULT fg_part = fg_fold_group(fg_start_group + fg_n, fg_count);
        if (fg_n > 0)
            fg_part = combine(fg_total, fg_part);
        fg_total = fg_part;
    }
    fg_fold_result = fg_total;
}
