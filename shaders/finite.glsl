// The first NaN or infinity of a block, in row order: its x, y, channel and bits. Or zeros.

uniform sampler2D source;
#pragma fragma border(source, none)
uniform ivec2 block;

out uvec4 finding;

void main()
{
    ivec2 first = fg_pos() * block;
    ivec2 last = first + min(block, fg_extent(source) - first) - 1;
    finding = uvec4(0u);
    for (int y = last.y; y >= first.y; y--)
        for (int x = last.x; x >= first.x; x--) {
            uvec4 bits = floatBitsToUint(fg_at(source, ivec2(x, y)));
            for (int channel = 3; channel >= 0; channel--)
                if ((bits[channel] & 0x7F800000u) == 0x7F800000u)
                    finding = uvec4(x, y, channel, bits[channel]);
        }
}
