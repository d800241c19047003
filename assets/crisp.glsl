// Crisp: enlarges drawings, text and other pictures with clean edges. An mpv user shader.
//
//     fragma resize in.png --scale 3 --shader crisp.glsl --param sharpness=0.7 -o out.png
//
// It finds which way the edges run. After the scaler, it smooths along them so that they show no
// steps, and steepens them. No colour leaves the range of its neighbours, so there are no halos.

//!PARAM sharpness
//!DESC How much edges are steepened
//!TYPE float
//!MINIMUM 0
//!MAXIMUM 1
0.5

//!DESC Crisp: find edges
//!HOOK MAIN
//!BIND HOOKED
//!SAVE CRISP_EDGES
//!COMPONENTS 3
//!WHEN OUTPUT.w MAIN.w > OUTPUT.h MAIN.h > *

// The structure tensor: products of the gradient, which add up whatever its sign.
vec4 hook()
{
    vec3 tensor = vec3(0.0);
    for (int y = -1; y <= 0; y++) {
        for (int x = -1; x <= 0; x++) {
            vec3 falling = (HOOKED_texOff(vec2(x + 1, y + 1)) - HOOKED_texOff(vec2(x, y))).rgb;
            vec3 rising = (HOOKED_texOff(vec2(x + 1, y)) - HOOKED_texOff(vec2(x, y + 1))).rgb;
            vec3 across = falling + rising;
            vec3 down = falling - rising;
            tensor += vec3(dot(across, across), dot(across, down), dot(down, down));
        }
    }
    return vec4(tensor, 0.0);
}

//!DESC Crisp: choose directions
//!HOOK MAIN
//!BIND CRISP_EDGES
//!SAVE CRISP_EDGES
//!WHEN OUTPUT.w MAIN.w > OUTPUT.h MAIN.h > *

// The edge's normal at twice its angle, which can be interpolated. Its length falls from 1 on a
// straight edge to 0 at corners and in flat parts.
vec4 hook()
{
    vec3 tensor = (CRISP_EDGES_texOff(vec2(-0.4, -0.4)) + CRISP_EDGES_texOff(vec2(0.4, -0.4)) +
                   CRISP_EDGES_texOff(vec2(-0.4, 0.4)) + CRISP_EDGES_texOff(vec2(0.4, 0.4))).xyz;
    return vec4(vec2(tensor.x - tensor.z, 2.0 * tensor.y) / (tensor.x + tensor.z + 0.05), 0.0, 0.0);
}

//!DESC Crisp: find the darkest neighbours
//!HOOK PREKERNEL
//!BIND HOOKED
//!SAVE CRISP_LOW
//!WHEN OUTPUT.w MAIN.w > OUTPUT.h MAIN.h > *

vec4 hook()
{
    vec4 bound = HOOKED_texOff(0);
    for (int i = 0; i < 9; i++)
        bound = min(bound, HOOKED_texOff(ivec2(i % 3, i / 3) - 1));
    return bound;
}

//!DESC Crisp: find the brightest neighbours
//!HOOK PREKERNEL
//!BIND HOOKED
//!SAVE CRISP_HIGH
//!WHEN OUTPUT.w MAIN.w > OUTPUT.h MAIN.h > *

vec4 hook()
{
    vec4 bound = HOOKED_texOff(0);
    for (int i = 0; i < 9; i++)
        bound = max(bound, HOOKED_texOff(ivec2(i % 3, i / 3) - 1));
    return bound;
}

//!DESC Crisp: smooth along edges
//!HOOK POSTKERNEL
//!BIND HOOKED
//!BIND CRISP_EDGES
//!WHEN OUTPUT.w MAIN.w > OUTPUT.h MAIN.h > *

vec4 hook()
{
    vec2 edge = CRISP_EDGES_tex(CRISP_EDGES_pos).xy;
    float angle = 0.5 * atan(edge.y, edge.x + 1e-6);
    vec2 along = 0.5 * dot(edge, edge) * vec2(-sin(angle), cos(angle)) * CRISP_EDGES_pt;
    return 0.3 * HOOKED_tex(HOOKED_pos) +
           0.22 * (HOOKED_tex(HOOKED_pos - along) + HOOKED_tex(HOOKED_pos + along)) +
           0.13 * (HOOKED_tex(HOOKED_pos - 2.0 * along) + HOOKED_tex(HOOKED_pos + 2.0 * along));
}

//!DESC Crisp: steepen edges
//!HOOK POSTKERNEL
//!BIND HOOKED
//!BIND CRISP_LOW
//!BIND CRISP_HIGH
//!WHEN OUTPUT.w MAIN.w > OUTPUT.h MAIN.h > *

// Pushes the colour away from its surroundings, but not beyond the source pixels near it. Where the
// surroundings hardly differ, what is left is the scaler's ripple, which is smoothed instead.
vec4 hook()
{
    vec4 low = CRISP_LOW_tex(CRISP_LOW_pos);
    vec4 high = CRISP_HIGH_tex(CRISP_HIGH_pos);
    vec4 colour = HOOKED_tex(HOOKED_pos);
    vec4 around = vec4(0.0);
    float spread = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = HOOKED_pos + (vec2(i % 2, i / 2) - 0.5) * CRISP_LOW_pt;
        vec4 near = clamp(HOOKED_tex(corner), low, high);
        around += 0.25 * near;
        spread = max(spread, distance(near, colour));
    }
    float edge = smoothstep(0.0, 0.3, spread / (distance(low, high) + 0.1));
    return clamp(mix(around, colour, edge * (1.0 + 4.0 * sharpness)), low, high);
}
