// Adds up one bin and channel over some rows of count.glsl's chunks, as a record of counts. Along x
// lie channels, then bins, then chunks.
uniform usampler2D counts;
uniform int channels, bins;
uniform int padded_bins; // Those that `counts` has of each channel.
uniform int fan, rows;

out uvec4 record;

void main()
{
    ivec2 column = fg_divide(fg_pos().x, channels), chunk = fg_divide(column.x, bins);
    int index = (chunk.x * channels + column.y) * padded_bins + chunk.y;
    int row = fg_pos().y * fan, end = min(row + fan, rows);
    uint sum = 0u;
    for (; row < end; row++) {
        uvec4 cell = fg_at(counts, ivec2(index >> 3, row));
        uvec2 pair = (index & 4) != 0 ? cell.zw : cell.xy;
        sum += ((index & 2) != 0 ? pair.y : pair.x) >> 16 * (index & 1) & 0xffffu;
    }
    record = uvec4(sum, 0u, 0u, 0u);
}
