#include "glsl/varyings.h"

#include "glsl/lexer.h"

void varyings_add(struct reading *reading, struct varyings *varyings, struct token name,
                  const char *type, const char *variable)
{
    if (strncmp(name.word->text, "gl_", 3) == 0)
        unit_fail(reading->unit, name, "%s cannot be declared anew", name.word->text);
    else if (varyings->count == MAX_VARYINGS)
        unit_fail(reading->unit, name, "a shader has at most %d varyings", MAX_VARYINGS);
    else if (name.word->uses > 1)
        varyings->items[varyings->count++] = (struct varying){name, type, variable};
}

static bool mentions(const struct varying *varying, const char *part)
{
    return name_mentions(varying->name.word->text, part);
}

static bool is_color(const struct varying *varying)
{
    return list_has("vec3 vec4", varying->type) && mentions(varying, "col");
}

static bool is_coordinate(const struct varying *varying, bool alone)
{
    if (alone && strcmp(varying->type, "vec2") == 0)
        return true;
    return list_has("vec2 vec3 vec4", varying->type) &&
           (mentions(varying, "uv") || mentions(varying, "coord") ||
            (mentions(varying, "tex") && !mentions(varying, "vertex")));
}

void varyings_fill(struct reading *reading, const struct varyings *varyings)
{
    int candidates = 0;
    for (int i = 0; i < varyings->count; i++)
        candidates += !is_color(&varyings->items[i]);
    for (int i = 0; i < varyings->count; i++) {
        const struct varying *varying = &varyings->items[i];
        if (is_color(varying) || is_coordinate(varying, candidates == 1))
            text_format(&reading->starts, "%s = %s(%s);\n", varying->variable, varying->type,
                        is_color(varying) ? "1.0" : "fg_coordinate()");
        else if (!reading->desc->testing)
            unit_fail(reading->unit, varying->name,
                      "%s needs a vertex shader; only a texture coordinate can be supplied, so "
                      "make this a uniform or compute it",
                      varying->name.word->text);
    }
}
