// A level of sums before the last.
#include <fragma/order/select_sum.glsl>

out uvec4 record[4];

void main()
{
    total sum = add_block();
    record[0] = sum.counts[0] & 0xffffu | sum.counts[1] << 16;
    record[1] = uvec4(sum.next, sum.below);
    record[2] = sum.counts[0] >> 16 | sum.counts[2] << 16;
    record[3] = sum.counts[1] >> 16 | sum.counts[3] << 16;
}
