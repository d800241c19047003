// Rounds and clamps 64-bit values of a KIND to 32-bit integers, and gives the losses, both as the
// other conversions do.
#include <fragma/wide.glsl>

uniform usampler2D source;

#if TO_SIGNED
layout(location = 0) out ivec4 result;
const uint lowest = 0x80000000u, highest = 0x7fffffffu;
#else
layout(location = 0) out uvec4 result;
const uint lowest = 0u, highest = 0xffffffffu;
#endif
layout(location = 1) out uint lost;

const ivec2 TYPE = ivec2(KIND, 8);

void main()
{
    uvec4 words = uvec4(0u);
    lost = 0u;
    for (int channel = 0; channel < CHANNELS; channel++) {
        ivec2 place = value_place(fg_pos().x, channel, CHANNELS, 8);
        uvec2 value = value_in_cell(fg_at(source, ivec2(place.x, fg_pos().y)), place.y, TYPE);
        uvec4 number = real_of_value(value, TYPE);
#if KIND == FLOAT
        number = real_floor(real_add(number, real_of_float(0.5), true));
#endif
        bool fits, nan = value_is_nan(value, TYPE);
        uint word = encode_integer(number, ivec2(TO_SIGNED != 0 ? SIGNED : UNSIGNED, 4), fits).x;
        uint limit = KIND != UNSIGNED && int(value.y) < 0 ? lowest : highest;
        words[channel] = nan ? 0u : fits ? word : limit;
        lost |= nan ? 2u : uint(!fits);
    }
#if TO_SIGNED
    result = ivec4(words);
#else
    result = words;
#endif
}
