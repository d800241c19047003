// Starts the search for a rank, between two keys that a sample gave.
#include <fragma/order/select_state.glsl>

uniform usampler2D bounds;
uniform usampler2D ranks;
uniform int first_rank;

out uvec4 state[3];

void main()
{
    int which = first_rank + fg_pos().x;
    uvec4 pair = fg_at(ranks, ivec2(which >> 1, fg_pos().y));
    ivec2 lower = fg_pos() * ivec2(2, 1);
    state[0] = uvec4(fg_at(bounds, lower).xy, fg_at(bounds, lower + ivec2(1, 0)).xy);
    state[1] = uvec4((which & 1) != 0 ? pair.zw : pair.xy, uvec2(0xffffffffu));
    state[2] = uvec4(FORGETS);
}
