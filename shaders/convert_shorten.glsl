// Clamps 64-bit integers to 32 bits, and gives the losses as convert_losses.glsl does.
uniform usampler2D source;

#if TO_SIGNED
layout(location = 0) out ivec4 result;
const uint lowest = 0x80000000u, highest = 0x7fffffffu;
#else
layout(location = 0) out uvec4 result;
const uint lowest = 0u, highest = 0xffffffffu;
#endif
layout(location = 1) out uint lost;

void main()
{
    uvec4 words = uvec4(0u);
    lost = 0u;
    for (int channel = 0; channel < CHANNELS; channel++) {
        // Two values to a cell. The index of a value in its row may need all 32 bits.
        uint index = uint(fg_pos().x) * uint(CHANNELS) + uint(channel);
        uvec4 cell = fg_at(source, ivec2(index >> 1, fg_pos().y));
        uvec2 value = (index & 1u) == 0u ? cell.xy : cell.zw;
        bool negative = FROM_SIGNED != 0 && value.y >= 0x80000000u;
        bool fits = negative ? TO_SIGNED != 0 && value.y == 0xffffffffu && value.x >= lowest
                             : value.y == 0u && value.x <= highest;
        words[channel] = fits ? value.x : negative ? lowest : highest;
        lost |= fits ? 0u : 1u;
    }
#if TO_SIGNED
    result = ivec4(words);
#else
    result = words;
#endif
}
