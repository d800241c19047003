/* Vertex shaders become kernels. In a test their variables are plain ones. For a draw, the macros
 * FG_VERTEX_STAGE and FG_VARYINGS mark the two shaders, and each gets a main() that calls its own
 * through the functions of shaders/mesh/. A vertex is a row of slots: gl_Position, and then a slot
 * for each vector of its varyings. */
#include "base/numbers.h"
#include "glsl/declarator.h"
#include "glsl/files.h"
#include "glsl/interface.h"
#include "glsl/lexer.h"
#include "glsl/macros.h"
#include "glsl/reading.h"

#include <stdlib.h>

enum { MAX_SLOTS = 129 };

#define VERTEX_VARIABLES                                                                           \
    "vec4 gl_Position; float gl_PointSize, gl_ClipDistance[8];\n"                                  \
    "int gl_VertexID, gl_InstanceID, gl_VertexIndex, gl_InstanceIndex;\n"
#define FRAGMENT_VARIABLES "float gl_FragDepth; bool gl_FrontFacing; int gl_PrimitiveID;\n"

#define FLOAT_TYPES "float vec2 vec3 vec4"
#define INTEGER_TYPES "int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4"
#define MATRIX_TYPES "mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"

/* How a varying divides into slots. */
struct form {
    int columns, rows; /* `columns` is 0 for what is no matrix. */
    int slots;
    bool is_float;
};

static const struct token *find_token(struct span all, const char *names)
{
    for (size_t at = 0; at < all.count; at++)
        if (list_has(names, span_text(all, at)))
            return &all.items[at];
    return NULL;
}

static struct span lex(struct unit *unit, const char *text)
{
    const int file = text ? file_add(unit, "<draw>", text) : -1;
    return file < 0 ? (struct span){0} : span_of(&unit->files[file].tokens);
}

/* They go before all else, under names that the driver leaves free. */
static void declare_built_in(struct reading *reading, const char *declarations)
{
    struct unit *unit = reading->unit;
    struct tokens tokens = {0};
    tokens_append(unit, &tokens, lex(unit, declarations));
    for (size_t at = 0; at < tokens.count; at++) {
        struct word *word = tokens.items[at].word;
        if (strncmp(word->text, "gl_", 3) == 0)
            word->rename = word_format(unit, "fg_own_%s", word->text);
    }
    tokens_append(unit, &tokens, span_of(&reading->tokens));
    free(reading->tokens.items);
    reading->tokens = tokens;
}

static struct form form_of(struct unit *unit, const struct port *port)
{
    const bool is_matrix = list_has(MATRIX_TYPES, port->type);
    const char last = port->type[strlen(port->type) - 1];
    struct form form = {is_matrix ? port->type[3] - '0' : 0, strchr("234", last) ? last - '0' : 1,
                        .is_float = !list_has(INTEGER_TYPES, port->type)};
    if (port->elements < 0 || (form.is_float && !is_matrix && !list_has(FLOAT_TYPES, port->type)))
        unit_refuse(
            unit, port->name,
            "%s must be a scalar, a vector, a matrix or an array of those with a plain size",
            port->variable);
    else
        form.slots = MAX(port->elements, 1) * MAX(form.columns, 1);
    return form;
}

/* The vector of a varying that goes into one of its slots. */
static const char *part_of(struct unit *unit, const struct port *port, struct form form, int slot)
{
    const char *part = port->variable;
    if (port->elements)
        part = word_format(unit, "%s[%d]", part, slot / MAX(form.columns, 1))->text;
    return form.columns ? word_format(unit, "%s[%d]", part, slot % form.columns)->text : part;
}

static const char *attribute_of(const struct port *port)
{
    static const char *const by_name[][2] = {{"bitang", "bitangent"}, {"binorm", "bitangent"},
                                             {"tang", "tangent"},     {"norm", "normal"},
                                             {"col", "color"},        {"uv", "uv"},
                                             {"pos", "position"},     {"texc", "uv"},
                                             {"vert", "position"},    {"tex", "uv"}};
    static const char *const by_location[] = {"position", "normal", "uv", "color", "tangent"};
    for (size_t i = 0; i < COUNT_OF(by_name); i++)
        if (name_mentions(port->variable, by_name[i][0]))
            return by_name[i][1];
    return (size_t)port->location < COUNT_OF(by_location) ? by_location[port->location] : NULL;
}

static void load_attribute(struct unit *unit, const struct port *port, struct text *code)
{
    const char *attribute = attribute_of(port);
    if (attribute && !port->elements && list_has(FLOAT_TYPES, port->type))
        text_format(code, "%s = %s(fg_mesh_%s());\n", port->variable, port->type, attribute);
    else
        unit_fail(unit, port->name,
                  "the mesh has nothing for the attribute %s; it has vectors of floats for names "
                  "with pos, norm, uv, tex, col, tang or bitang in them",
                  port->variable);
}

static void write_vertex_main(struct reading *reading, const struct interface *interface,
                              struct text *code)
{
    static const char *const padding[] = {", 0, 0, 0", ", 0, 0", ", 0", ""};
    struct unit *unit = reading->unit;
    const struct port *end = interface->ports + interface->port_count;
    struct text listed = {0};
    int slot = 1;
    text_add(code, "gl_VertexID = gl_VertexIndex = fg_pos().y;\n");
    for (const struct port *port = interface->ports; port < end; port++)
        if (!port->is_output && port->is_used)
            load_attribute(unit, port, code);
    text_add(code,
             "fg_reset();\nfg_stage_main();\nfg_mesh_put(0, floatBitsToUint(gl_Position));\n");
    for (const struct port *port = interface->ports; port < end && !unit->status; port++) {
        const struct form form = port->is_output ? form_of(unit, port) : (struct form){0};
        if (slot + form.slots > MAX_SLOTS)
            unit_refuse(unit, port->name, "varyings may hold %d vectors in all", MAX_SLOTS - 1);
        if (form.slots)
            text_format(&listed, "%s %s %d %d %d ", port->key, port->type, port->elements,
                        port->location + 1, slot);
        for (int i = 0; i < form.slots && !unit->status; i++)
            text_format(code, "fg_mesh_put(%d, %s(%s%s)));\n", slot++,
                        form.is_float ? "floatBitsToUint(vec4" : "(uvec4",
                        part_of(unit, port, form, i), padding[form.rows - 1]);
    }
    reading->source->vertex_slots = slot;
    reading->source->varyings = text_take(&listed);
    if (!reading->source->varyings)
        unit_fail_memory(unit);
}

enum { LISTED_KEY, LISTED_TYPE, LISTED_ELEMENTS, LISTED_LOCATION, LISTED_SLOT, LISTED_WORDS };

static int listed_number(struct span entry, int word)
{
    return (int)strtol(span_text(entry, (size_t)word), NULL, 10);
}

/* By location where both have one, and otherwise by name. Returns its first slot. */
static int link_varying(struct unit *unit, const struct port *port, struct span listed)
{
    for (size_t at = 0; at < listed.count; at += LISTED_WORDS) {
        const struct span entry = span_from(listed, at);
        const int location = listed_number(entry, LISTED_LOCATION) - 1;
        if (location >= 0 && port->location >= 0 ? location != port->location
                                                 : !span_is(entry, LISTED_KEY, port->key))
            continue;
        const int elements = listed_number(entry, LISTED_ELEMENTS);
        if (!span_is(entry, LISTED_TYPE, port->type) || elements != port->elements)
            unit_fail(unit, port->name, "the vertex shader declares %s as %s%s", port->variable,
                      span_text(entry, LISTED_TYPE),
                      elements ? word_format(unit, "[%d]", elements)->text : "");
        return listed_number(entry, LISTED_SLOT);
    }
    unit_fail(unit, port->name, "the vertex shader has no output for %s", port->variable);
    return 0;
}

static void load_varying(struct unit *unit, const struct port *port, struct span listed,
                         struct text *code)
{
    static const char *const vectors[] = {"float", "vec2", "vec3", "vec4"};
    const struct form form = form_of(unit, port);
    const int slot = link_varying(unit, port, listed);
    if (!form.is_float && strcmp(port->interpolation, "flat") != 0)
        unit_fail(unit, port->name, "%s holds integers, so it must be flat", port->variable);
    for (int i = 0; i < form.slots && !unit->status; i++)
        text_format(code, "%s = %s(fg_mesh_%s(%d));\n", part_of(unit, port, form, i),
                    form.is_float ? vectors[form.rows - 1] : port->type,
                    form.is_float ? port->interpolation : "bits", slot + i);
}

/* Statements for an output: before each fragment, for one that is seen, and at the end. */
struct keeping {
    struct text clears, keeps, restores;
};

static void keep_output(struct interface *interface, struct keeping *keeping, const char *variable,
                        const char *type, int elements)
{
    const char *size = elements > 0 ? word_format(interface->unit, "[%d]", elements)->text : "";
    const char *kept = interface_add_twin(interface, type, size);
    text_format(&keeping->clears, "%s = %s;\n", variable,
                interface_add_twin(interface, type, size));
    text_format(&keeping->keeps, "%s = %s;\n", kept, variable);
    text_format(&keeping->restores, "%s = %s;\n", variable, kept);
}

static void keep_old_outputs(struct interface *interface, struct keeping *keeping, struct span all)
{
    bool kept[MAX_OUTPUTS] = {0};
    if (find_token(all, "gl_FragColor"))
        keep_output(interface, keeping, "gl_FragColor", "vec4", 0);
    for (size_t at = 0; at < all.count; at++) {
        int64_t index = 0;
        if (!span_is(all, at, "gl_FragData") ||
            !evaluate_integer(span_part(all, at + 2, span_closing(all, at + 1)), true, &index) ||
            index < 0 || index >= MAX_OUTPUTS || kept[index])
            continue;
        kept[index] = true;
        keep_output(interface, keeping,
                    word_format(interface->unit, "gl_FragData[%d]", (int)index)->text, "vec4", 0);
    }
}

static void move_text(struct text *to, struct text *from)
{
    text_append(to, from->data, from->length);
    to->failed |= from->failed;
    free(from->data);
}

static void write_fragment_main(struct reading *reading, struct interface *interface,
                                struct text *code)
{
    struct unit *unit = reading->unit;
    const struct token macro = {.word = word_of(unit, "FG_VARYINGS")};
    struct tokens listed = {0};
    struct keeping keeping = {0};
    macros_expand((struct expansion){.unit = unit, .target = reading->target},
                  (struct span){&macro, 1}, &listed);
    text_add(code, "fg_mesh_start();\nwhile (fg_mesh_next()) {\n");
    for (const struct port *port = interface->ports;
         port < interface->ports + interface->port_count; port++)
        if (port->is_output)
            keep_output(interface, &keeping, port->variable, port->type, port->elements);
        else if (port->is_used)
            load_varying(unit, port, span_of(&listed), code);
    keep_old_outputs(interface, &keeping, span_of(&reading->tokens));
    move_text(code, &keeping.clears);
    text_add(code, "fg_reset();\nfg_stage_main();\nif (fg_mesh_passes()) {\n");
    move_text(code, &keeping.keeps);
    text_add(code, "}\n}\n");
    move_text(code, &keeping.restores);
    free(listed.items);
}

static void wrap_main(struct reading *reading, struct interface *interface)
{
    struct unit *unit = reading->unit;
    struct text body = {0}, code = {0};
    if (!find_token(span_of(&reading->tokens), "main"))
        unit_fail(unit, (struct token){0}, "the shader does not define void main()");
    for (size_t at = 0; at < reading->tokens.count; at++)
        if (span_is(span_of(&reading->tokens), at, "main"))
            reading->tokens.items[at].word = word_of(unit, "fg_stage_main");
    if (interface->is_vertex)
        write_vertex_main(reading, interface, &body);
    else
        write_fragment_main(reading, interface, &body);
    text_format(&code, "%svoid fg_reset() {\n%s}\nvoid main() {\n%s}\n",
                interface->twins.data ? interface->twins.data : "",
                interface->resets.data ? interface->resets.data : "", body.data ? body.data : "");
    if (code.failed || body.failed || interface->twins.failed || interface->resets.failed)
        unit_fail_memory(unit);
    tokens_append(unit, &reading->tokens, lex(unit, code.data));
    free(body.data);
    free(code.data);
}

void adapt_vertex(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct span all = span_of(&reading->tokens);
    const bool draws_vertices = word_of(unit, "FG_VERTEX_STAGE")->macro;
    const bool draws = draws_vertices || word_of(unit, "FG_VARYINGS")->macro;
    const struct token *position = find_token(all, "gl_Position");
    const struct token *clips = find_token(all, "gl_ClipDistance");
    if (position && !draws_vertices && !reading->desc->testing)
        unit_fail(unit, *position,
                  "gl_Position belongs in a vertex shader, which is given before "
                  "its fragment shader and with `mesh`");
    if (draws_vertices && !position)
        unit_fail(unit, (struct token){0}, "the vertex shader does not set gl_Position");
    if (draws && clips)
        unit_refuse(unit, *clips, "a mesh cannot be drawn with gl_ClipDistance");
    if ((!position && !draws) || unit->status)
        return;
    struct interface interface = {unit, position != NULL};
    interface_read(&interface, &reading->tokens);
    /* The output of shaders/mesh/vertex.glsl would have been taken for a varying. */
    declare_built_in(reading, draws_vertices ? "out uvec4 fg_vertex;\n" VERTEX_VARIABLES
                              : position     ? VERTEX_VARIABLES
                                             : FRAGMENT_VARIABLES);
    if (draws)
        wrap_main(reading, &interface);
    free(interface.twins.data);
    free(interface.resets.data);
}
