// Draws the sample picture: ridges at dusk, mirrored in a lake.
//
//     fragma run assets/sample.glsl --size 640x400 -o assets/sample.jpg
out vec3 colour;

const float SHORE = 0.68;
const vec2 SUN = vec2(1.08, 0.34);

float hash(ivec2 cell)
{
    uint bits = uint(cell.x) * 2654435769u + uint(cell.y) * 2246822519u;
    bits = (bits ^ (bits >> 15u)) * 2654435769u;
    return float((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

float smooth_noise(vec2 place)
{
    ivec2 cell = ivec2(floor(place));
    vec2 part = smoothstep(0.0, 1.0, fract(place));
    return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), part.x),
               mix(hash(cell + ivec2(0, 1)), hash(cell + 1), part.x), part.y);
}

float rough_noise(vec2 place)
{
    float sum = 0.0;
    for (int octave = 0; octave < 6; octave++)
        sum += smooth_noise(place * exp2(float(octave)) + 17.0) / exp2(float(octave + 1));
    return sum;
}

vec3 sky(vec2 place)
{
    vec3 light = mix(vec3(0.13, 0.25, 0.52), vec3(1.0, 0.68, 0.42), smoothstep(-0.1, 0.5, place.y));
    float clouds = smoothstep(0.5, 0.8, rough_noise(place * vec2(2.5, 13.0)));
    light = mix(light, vec3(1.0, 0.76, 0.66), 0.7 * clouds);
    float away = distance(place, SUN);
    light += vec3(0.45, 0.3, 0.1) * exp(-7.0 * away);
    return mix(vec3(1.0, 0.97, 0.85), light, step(0.055, away));
}

vec3 land(vec2 place)
{
    vec3 light = sky(place);
    for (int ridge = 0; ridge < 4; ridge++) {
        float near = float(ridge) / 3.0;
        float rise = rough_noise(vec2(place.x * 2.6, float(ridge) * 9.0 + 3.0));
        float crest = mix(0.55, 0.72, near) - mix(0.36, 0.24, near) * rise;
        float x = place.x * 70.0;
        if (ridge == 3) // Fir trees.
            crest -= 0.045 * hash(ivec2(x, 0)) * (1.0 - 2.0 * abs(fract(x) - 0.5));
        vec3 rock = mix(vec3(0.56, 0.42, 0.55), vec3(0.04, 0.12, 0.15), near);
        rock *= 0.8 + 0.4 * rough_noise(place * 24.0);
        if (place.y > crest)
            light = mix(rock, vec3(0.9, 0.62, 0.55), (1.0 - near) * 2.0 * (place.y - crest));
    }
    return light;
}

vec3 scene(vec2 place)
{
    float depth = max(place.y - SHORE, 0.0);
    float ripple = smooth_noise(vec2(place.x * 14.0, 22.0 / (depth + 0.18))) - 0.5;
    vec2 seen = vec2(place.x, place.y - 2.4 * depth) + ripple * depth * vec2(0.1, 0.16);
    return land(seen) * (depth > 0.0 ? vec3(0.68, 0.78, 0.88) : vec3(1.0));
}

void main()
{
    colour = vec3(0.0);
    for (int point = 0; point < 9; point++) {
        vec2 within = (vec2(point % 3, point / 3) + 0.5) / 3.0;
        colour += min(scene((vec2(fg_pos()) + within) / float(fg_size().y)), 1.0) / 9.0;
    }
}
