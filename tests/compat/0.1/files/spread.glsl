uniform sampler2D state;
layout(location = 0) out float next;
layout(location = 1) out ivec2 place;
void main()
{
    ivec2 p = fg_pos();
    next = 0.5 * (fg_at(state, p - ivec2(1, 0)).x + fg_at(state, p + ivec2(1, 0)).x);
    place = p - fg_size() + fg_step();
}
