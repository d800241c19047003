// Gray-Scott reaction-diffusion: u feeds v, and both spread over a torus.
uniform sampler2D state; // (u, v)
#pragma fragma border(state, wrap)
#pragma fragma reach(state, 1)

uniform float feed = 0.037;
uniform float kill = 0.06;
uniform vec2 diffusion = vec2(0.2, 0.1);

out vec2 next;

vec2 at(int dx, int dy)
{
    return fg_at(state, fg_pos() + ivec2(dx, dy)).xy;
}

void main()
{
    vec2 here = at(0, 0);
    vec2 laplacian = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * here;
    float reaction = here.x * here.y * here.y;
    next = here + diffusion * laplacian +
           vec2(feed * (1.0 - here.x) - reaction, reaction - (feed + kill) * here.y);
}
