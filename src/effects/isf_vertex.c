/* An ISF vertex shader becomes a function of the fragment shader. Its global names get a prefix, so
 * that the two may use the same ones, and the varyings of both become plain variables. */
#include "effects/dialects.h"
#include "effects/scan.h"

#include <stdlib.h>

/* Lists of scan.h. */
struct vertex_names {
    struct text globals, varyings, macros;
    bool moves; /* It uses gl_Position. */
};

static bool starts_varyings(const struct scan *scan, const char *keywords)
{
    return !scan->depth && lexeme_in(scan->token, keywords);
}

static void survey(const char *source, struct vertex_names *names)
{
    const char *varyings = NULL; /* The latest statement that declares some. */
    for (struct scan scan = scan_start(source); scan.token.length; scan_next(&scan)) {
        if (starts_varyings(&scan, "varying out "))
            varyings = scan.statement;
        if (!scan_declares(&scan))
            continue;
        lexeme_add(&names->globals, scan.token);
        if (scan.statement == varyings)
            lexeme_add(&names->varyings, scan.token);
    }
    for (struct lexeme token = lexeme_at(source); token.length; token = lexeme_after(token)) {
        if (lexeme_is(token, "#") && lexeme_is(lexeme_after(token), "define"))
            lexeme_add(&names->macros, lexeme_after(lexeme_after(token)));
        names->moves |= lexeme_is(token, "gl_Position");
    }
    lexeme_add(&names->globals, lexeme_at("gl_Position"));
}

/* Some drivers refuse a name with two underscores in a row. */
static void add_vertex_name(struct text *text, struct lexeme name)
{
    text_format(text, "fg_vertex_%s%.*s", *name.start == '_' ? "0" : "", (int)name.length,
                name.start);
}

/* Blanks a declaration's qualifiers in a copy of the source, up to the scan's token. */
static void blank_qualifiers(char *copy, const char *source, const struct scan *scan)
{
    for (struct scan at = scan_start(scan->statement);
         at.token.length && at.token.start <= scan->token.start; scan_next(&at))
        memset(copy + (at.token.start - source), ' ', at.token.length);
}

static void write_vertex(struct text *text, const char *source, const struct vertex_names *names)
{
    char *plain = string_copy(source);
    text->failed |= !plain;
    if (!plain)
        return;
    for (struct scan scan = scan_start(source); scan.token.length; scan_next(&scan))
        if (starts_varyings(&scan, "varying out "))
            blank_qualifiers(plain, source, &scan);
    const char *copied = plain;
    struct lexeme previous = {"", 0};
    for (struct lexeme token = lexeme_at(plain); token.length; token = lexeme_after(token)) {
        if (lexeme_in(token, names->globals.data) && !lexeme_is(previous, ".")) {
            text_append(text, copied, (size_t)(token.start - copied));
            add_vertex_name(text, token);
            copied = token.start + token.length;
        }
        previous = token;
    }
    text_format(text, "%s\n", copied);
    free(plain);
    for (struct lexeme name = lexeme_at(names->macros.data ? names->macros.data : ""); name.length;
         name = lexeme_after(name))
        text_format(text, "#undef %.*s\n", (int)name.length, name.start);
}

/* Lists in `links` how each varying of the fragment shader is filled. One that the vertex shader
 * lacks stays a varying, which is refused if it is read. */
static void link_varyings(struct text *fragment, const char *source,
                          const struct vertex_names *names, struct text *links)
{
    struct text linked = {0};
    struct scan keyword = {0};
    bool flat = false;
    text_add(fragment, source);
    for (struct scan scan = scan_start(source); scan.token.length && !fragment->failed;
         scan_next(&scan)) {
        flat = lexeme_is(scan.token, "flat") || (flat && scan.token.start != scan.statement);
        if (starts_varyings(&scan, "varying in "))
            keyword = scan;
        if (scan.statement != keyword.statement || !scan_declares(&scan) ||
            !lexeme_in(scan.token, names->varyings.data))
            continue;
        blank_qualifiers(fragment->data, source, &keyword);
        if (lexeme_in(scan.token, linked.data))
            continue;
        lexeme_add(&linked, scan.token);
        const bool is_array = lexeme_is(scan_peek(scan), "[") || lexeme_is(scan.previous, "]");
        const char *smooth = is_array ? "ARRAY" : "SMOOTH";
        text_format(links, " FG_ISF_%s(%.*s, ", flat ? "FLAT" : smooth, (int)scan.token.length,
                    scan.token.start);
        add_vertex_name(links, scan.token);
        text_add(links, ")");
    }
    links->failed |= linked.failed;
    free(linked.data);
}

void isf_join_vertex(struct adapted_code *code, const char *source, const char *vertex_path,
                     const char *vertex_source)
{
    struct vertex_names names = {0};
    struct text links = {0};
    survey(vertex_source, &names);
    link_varyings(&code->source, source, &names, &links);
    text_format(&code->preamble,
                "#define FG_ISF_MOVES %d\n#define FG_ISF_VARYINGS%s\n"
                "#include <fragma/effects/isf_vertex.glsl>\n",
                names.moves, links.data ? links.data : "");
    text_start_file(&code->preamble, vertex_path);
    write_vertex(&code->preamble, vertex_source, &names);
    text_add(&code->preamble, "#define main fg_isf_main\n");
    text_add(&code->source, "\n\n#undef main\n#include <fragma/effects/isf_quad.glsl>\n");
    code->source.failed |=
        links.failed || names.globals.failed || names.varyings.failed || names.macros.failed;
    free(links.data);
    free(names.globals.data);
    free(names.varyings.data);
    free(names.macros.data);
}
