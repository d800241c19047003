/* Moves a picture at each step. A longer STRIDE breaks the promise of its reach. */
#ifndef STRIDE
#define STRIDE 1
#endif
uniform sampler2D state;
#pragma fragma reach(state, 1)
out float next;

void main()
{
    float gain = float(fg_step());
    next = fg_at(state, fg_pos() + ivec2(-STRIDE, 1)).x + gain;
}
