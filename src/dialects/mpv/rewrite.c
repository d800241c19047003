/* Shaders may hand a texture to GLSL's own functions, which need it whole and two-dimensional. Such
 * calls are renamed here to the macros of shaders/mpv/hook.glsl, which need neither. */
#include "dialects/mpv/generate.h"

#include "base/numbers.h"
#include "glsl/lexer.h"

struct rewriter {
    const struct mpv_step *step;
    int max_texture;
    struct text *text;
    const char *copied; /* The body up to here is in `text`. */
    bool keeps_macros;  /* The body undefines nothing. */
};

struct call {
    const char *name;
    int arguments;
};

/* Those that the GLSL layer pages by itself are not here, but for texelFetch: it is made to clamp,
 * so that shaders give the same edges with and without gather. */
static const struct call texture_calls[] = {{"texelFetch", 3},          {"texelFetchOffset", 4},
                                            {"textureGrad", 4},         {"textureOffset", 3},
                                            {"textureLodOffset", 4},    {"textureGather", 2},
                                            {"textureGather", 3},       {"textureGatherOffset", 3},
                                            {"textureGatherOffset", 4}, {0}};
static const struct call table_calls[] = {
    {"texture", 2}, {"textureLod", 3}, {"texelFetch", 3}, {"textureSize", 2}, {0}};

static bool is_joined(struct lexeme token, const char *name, const char *suffix)
{
    const size_t length = strlen(name);
    return token.length == length + strlen(suffix) && memcmp(token.start, name, length) == 0 &&
           memcmp(token.start + length, suffix, token.length - length) == 0;
}

bool mpv_body_needs(const char *body, const char *function)
{
    static const char *const definers[] = {"float", "vec2", "vec3", "vec4", "define"};
    if (!strstr(body, function))
        return false;
    bool used = false;
    struct lexeme before = {body, 0};
    for (struct lexeme token = lexeme_at(body); token.length; token = lexeme_after(token)) {
        for (size_t i = 0; i < COUNT_OF(definers) && lexeme_is(token, function); i++)
            if (lexeme_is(before, definers[i]))
                return false;
        used |= lexeme_is(token, function);
        before = token;
    }
    return used;
}

/* The input whose macro with this suffix the token is, or -1. */
static int find_texture(const struct mpv_step *step, struct lexeme token, const char *suffix)
{
    for (int i = 0; i < step->input_count; i++) {
        const struct mpv_binding *binding = &step->hook.bindings[i];
        for (int n = 0; n < MPV_MAX_NAMES && !binding->table; n++)
            if (binding->names[n] && is_joined(token, binding->names[n], suffix))
                return i;
    }
    return -1;
}

/* The input that is a folded table of this name, or -1. */
static int find_folded(const struct rewriter *rewriter, struct lexeme token)
{
    for (int i = 0; i < rewriter->step->input_count; i++) {
        const struct mpv_table *table = rewriter->step->hook.bindings[i].table;
        if (table && lexeme_is(token, table->name) && mpv_is_folded(table, rewriter->max_texture))
            return i;
    }
    return -1;
}

/* Counts from the first argument of a call. 0 where the call does not end soon. */
static int count_arguments(struct lexeme token)
{
    enum { MOST_TOKENS = 1000 };
    int count = 1;
    int depth = 0;
    for (int i = 0; i < MOST_TOKENS && token.length; i++, token = lexeme_after(token)) {
        depth += lexeme_is(token, "(") - lexeme_is(token, ")");
        count += depth == 0 && lexeme_is(token, ",");
        if (depth < 0)
            return count;
    }
    return 0;
}

/* Copies the body up to a token, and drops the token. */
static void drop(struct rewriter *rewriter, struct lexeme token)
{
    text_append(rewriter->text, rewriter->copied, (size_t)(token.start - rewriter->copied));
    rewriter->copied = token.start + token.length;
}

/* NAME_tex(NAME_pos) becomes NAME_texOff(0), which is a single fetch. */
static void rewrite_own_position(struct rewriter *rewriter, struct lexeme name, struct lexeme first)
{
    const int input = find_texture(rewriter->step, name, "_tex");
    const int position = input < 0 ? -1 : find_texture(rewriter->step, first, "_pos");
    if (position < 0 || !lexeme_is(lexeme_after(first), ")") || !rewriter->keeps_macros ||
        !mpv_is_aligned(rewriter->step, input) || !mpv_is_aligned(rewriter->step, position))
        return;
    drop(rewriter, name);
    text_format(rewriter->text, "%.*sOff", (int)name.length, name.start);
    drop(rewriter, first);
    text_add(rewriter->text, "0");
}

/* Returns whether the call of `name`, whose first argument starts with `first`, was renamed. */
static bool rewrite_builtin(struct rewriter *rewriter, struct lexeme name, struct lexeme first)
{
    const int table = find_folded(rewriter, first);
    const bool is_table = table >= 0;
    if ((!is_table && find_texture(rewriter->step, first, "_raw") < 0) ||
        !lexeme_is(lexeme_after(first), ","))
        return false;
    const int arguments = count_arguments(first);
    for (const struct call *call = is_table ? table_calls : texture_calls; call->name; call++) {
        if (lexeme_is(name, call->name) && arguments == call->arguments) {
            drop(rewriter, name);
            text_format(rewriter->text, "fg_mpv_%s%s_%d", is_table ? "table_" : "", call->name,
                        arguments);
            if (is_table) {
                drop(rewriter, first);
                text_format(rewriter->text, "%d", table);
            }
            return true;
        }
    }
    return false;
}

static fragma_status refuse_table(const struct mpv_pass *pass, const struct mpv_table *table,
                                  const char *at)
{
    struct mpv_place place = pass->body_place;
    for (const char *c = pass->body; c < at; c++)
        place.line += *c == '\n';
    return MPV_FAIL(place,
                    "TEXTURE %s is %s, so it can only be named directly in texture, textureLod, "
                    "texelFetch and textureSize",
                    table->name,
                    table->dimensions == 2 ? "too large for the device" : "not two-dimensional");
}

fragma_status mpv_rewrite_body(const struct mpv_step *step, int max_texture, struct text *text)
{
    const char *body = step->hook.pass->body;
    struct rewriter rewriter = {step, max_texture, text, body, !strstr(body, "undef")};
    struct lexeme name = {body, 0};
    struct lexeme before = {body, 0};
    for (struct lexeme token = lexeme_at(body); token.length; token = lexeme_after(token)) {
        if (lex_name_length(token.start) > 0) {
            const bool is_argument = lexeme_is(before, "(");
            if (is_argument)
                rewrite_own_position(&rewriter, name, token);
            const int table = find_folded(&rewriter, token);
            if (!(is_argument && rewrite_builtin(&rewriter, name, token)) && table >= 0)
                return refuse_table(step->hook.pass, step->hook.bindings[table].table, token.start);
        }
        name = before;
        before = token;
    }
    text_add(text, rewriter.copied);
    return FRAGMA_OK;
}
