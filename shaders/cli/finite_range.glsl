// A fold to the least and greatest finite value of the first COLOURS channels.

vec4 widened(float value) { return vec4(value); }
vec4 widened(vec2 value) { return value.xyyy; }
vec4 widened(vec3 value) { return value.xyzz; }
vec4 widened(vec4 value) { return value; }

vec2 map(FG_VALUE value, ivec2 position)
{
    vec4 channels = widened(value);
    vec2 range = vec2(3.4028234e38, -3.4028234e38);
    for (int i = 0; i < COLOURS; i++)
        if (!fg_isnan(channels[i]) && !fg_isinf(channels[i]))
            range = vec2(min(range.x, channels[i]), max(range.y, channels[i]));
    return range;
}

vec2 combine(vec2 a, vec2 b)
{
    return vec2(min(a.x, b.x), max(a.y, b.y));
}
