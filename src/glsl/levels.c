#include "glsl/levels.h"

#include "base/numbers.h"

/* By which of their arguments is a level, a bias or a gradient. */
static const char *const functions[] = {
    "textureQueryLod textureQueryLevels",
    "textureSize",
    "texelFetch texelFetchOffset texture textureProj textureLod textureLodOffset textureProjLod "
    "textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset "
    "texture2D texture2DProj texture2DLod texture2DProjLod texture2DLodEXT texture2DProjLodEXT "
    "texture2DGradEXT texture2DGradARB",
    "textureOffset textureProjOffset",
};

static bool is_at_most_zero(struct span value)
{
    while (span_is(value, 0, "(") && span_closing(value, 0) == value.count - 1)
        value = span_part(value, 1, value.count - 1);
    const bool negative = span_is(value, 0, "-");
    const char *number = span_text(value, negative);
    if (value.count != 1U + negative || !strspn(number, ".0123456789"))
        return false;
    return negative || !number[strspn(number, "0.fFuU")];
}

bool call_names_level(struct span all, size_t at)
{
    const char *name = span_text(all, at);
    size_t argument = 0;
    while (argument < COUNT_OF(functions) && !list_has(functions[argument], name))
        argument++;
    if (argument == COUNT_OF(functions))
        return false;
    struct span rest = span_part(all, at + 2, span_closing(all, at + 1));
    for (; argument && rest.count; argument--)
        rest = span_from(rest, span_find(rest, 0, ",") + 1);
    return rest.count && !is_at_most_zero(span_part(rest, 0, span_find(rest, 0, ",")));
}
