/* The text that all variants of a source share, and the table of where its lines came from. */
#include "base/numbers.h"
#include "glsl/files.h"
#include "glsl/reading.h"

#include <stdlib.h>

/* The functions of prelude_input.glsl and prelude_levels.glsl that give a value. */
static const struct {
    const char *verb, *parameters;
    bool samples;
} accessors[] = {
    {"at", "ivec2", false},
    {"at", "ivec3", false},
    {"at", "int", false},
    {"fetch", "ivec2, int", false},
    {"fetch", "ivec2, int, ivec2", false},
    {"sample", "vec2", true},
    {"gather", "vec2", true},
    {"gather", "vec2, int", true},
    {"lod", "vec2, float", true},
    {"lod", "vec2, float, ivec2", true},
    {"texture", "vec2", true},
    {"texture", "vec2, float", true},
    {"texture", "vec2, ivec2", true},
    {"texture", "vec2, ivec2, float", true},
    {"texture", "vec2, vec2, vec2", true},
};

static void write_accessor_prototypes(struct text *text, const struct source_input *input,
                                      bool sampled)
{
    const char *prefix = type_prefix(input->type), *name = input->tag;
    if (input->use == INPUT_DIRECT)
        text_format(text, "uniform %ssampler2D %s;\n", prefix, input->symbol);
    text_format(text, "uniform ivec2 fg_extent_%s;\nuniform ivec3 fg_extent3_%s;\n", name, name);
    text_format(text, "ivec2 fg_measure_%s(int);\n", name);
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        if (sampled || !accessors[i].samples)
            text_format(text, "%svec4 fg_%s_%s(%s);\n", prefix, accessors[i].verb, name,
                        accessors[i].parameters);
}

/* Desktop GLSL has no line continuations before 4.20, though Mesa takes them. */
static void add_with_lines_joined(struct text *text, const char *lines)
{
    for (const char *end; (end = strstr(lines, "\\\n")) != NULL; lines = end + 2)
        text_append(text, lines, (size_t)(end - lines));
    text_add(text, lines);
}

static void write_prelude(struct text *text, const struct reading *reading)
{
    const struct source *source = reading->source;
    language_write_extensions(text, &reading->language);
    text_append(text, reading->directives.data, reading->directives.length);
    text_add(text, embedded_text("prelude.glsl"));
    if (source->is_part)
        text_format(text, "#define FG_PART_WRAPS %d\n%s", reading->part_wraps,
                    embedded_text("prelude_part.glsl"));
    bool samples = false;
    for (int i = 0; i < source->input_count; i++)
        samples |= reading->sampled[i];
    if (samples)
        text_add(text, embedded_text("prelude_sample.glsl"));
    if (reading->uses_old_functions)
        text_add(text, embedded_text("prelude_old.glsl"));
    text_format(text, "#define FG_Y_UP %d\n", reading->y_up);
    if (reading->y_up)
        text_add(text, embedded_text("prelude_upward.glsl"));
    if (source->is_shadertoy)
        text_add(text, embedded_text("prelude_shadertoy.glsl"));
    if (source->tests)
        add_with_lines_joined(text, embedded_text("prelude_test.glsl"));
    for (int i = 0; i < source->input_count; i++)
        write_accessor_prototypes(text, &source->inputs[i], reading->sampled[i]);
    text_append(text, reading->globals.data, reading->globals.length);
    /* The initializers run before main(), and may use the position. */
    if (reading->has_global_initializers && !reading->language.es)
        text_add(text, "bool fg_started = fg_start();\n");
}

static bool starts_line(struct span all, size_t at)
{
    return !at || all.items[at].line != all.items[at - 1].line ||
           all.items[at].file != all.items[at - 1].file;
}

static void list_lines(struct source_text *result, struct span all)
{
    result->first_line = VARIANT_LINES + 1;
    for (const char *at = result->prelude; *at; at++)
        result->first_line += *at == '\n';
    for (size_t i = 0; i < all.count; i++)
        if (starts_line(all, i))
            result->lines[result->line_count++] =
                (struct source_line){all.items[i].file, all.items[i].line};
}

static char *write_tokens(struct span all)
{
    struct text text = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i && (starts_line(all, i) || all.items[i].word->kind))
            text_add(&text, starts_line(all, i) ? "\n" : " ");
        text_add(&text, word_spelling(all.items[i].word));
    }
    text_add(&text, "\n");
    return text_take(&text);
}

static void add_statements(struct text *text, const struct text *statements)
{
    text_append(text, statements->data, statements->length);
    text->failed |= statements->failed;
}

/* The functions that prelude_main.glsl calls. */
static char *write_calls(const struct reading *reading)
{
    struct text text = {0};
    text_add(&text, "void fg_hold_inputs()\n{\n");
    for (int i = 0; i < reading->source->input_count; i++)
        if (reading->source->inputs[i].use != INPUT_UNUSED)
            text_format(&text, "fg_hold_%s();\n", reading->source->inputs[i].tag);
    add_statements(&text, &reading->holds);
    text_add(&text, "}\nvoid fg_clear_variables()\n{\n");
    add_statements(&text, &reading->starts);
    text_add(&text, "}\nvoid fg_prepare_shader()\n{\n");
    if (reading->prepares) {
        add_statements(&text, &reading->initializers);
        text_add(&text, "fg_prepare();\n");
    }
    text_add(&text, "}\nvoid fg_run_shader()\n{\n");
    add_statements(&text, &reading->resets);
    if (!reading->prepares)
        add_statements(&text, &reading->initializers);
    text_add(&text, reading->entry);
    add_statements(&text, &reading->stores);
    text_add(&text, "}\n");
    return text_take(&text);
}

static void write_code(struct reading *reading, struct source_code *code)
{
    *code = (struct source_code){write_tokens(span_of(&reading->tokens)), write_calls(reading)};
    if (!code->own || !code->calls)
        unit_fail_memory(reading->unit);
}

/* What a compute shader lacks, or what the other styles would change. */
static bool needs_fragments(const struct reading *reading)
{
    const struct source *source = reading->source;
    bool needs = source->is_compute || source->has_derivatives || source->tests ||
                 reading->uses_old_functions || reading->directives.length;
    for (int i = 0; i < source->input_count; i++)
        needs |= source->inputs[i].use == INPUT_DIRECT;
    for (size_t i = 0; i < reading->tokens.count && !needs; i++)
        needs = !strncmp(word_spelling(reading->tokens.items[i].word), "gl_", 3);
    return needs;
}

/* Every file's name for the driver's log, and those on disk for the caller. */
static bool copy_names(const struct unit *unit, struct source *source)
{
    struct source_text *text = source->text;
    text->names = calloc((size_t)unit->file_count, sizeof *text->names);
    source->files = calloc((size_t)unit->numbered_count, sizeof *source->files);
    if (!text->names || !source->files)
        return false;
    for (int i = 0; i < unit->file_count; i++) {
        char *name = string_copy(unit->files[i].name);
        if (!name)
            return false;
        text->names[text->name_count++] = name;
        if (unit->files[i].number >= 0)
            source->files[source->file_count++] = name;
    }
    return true;
}

static char *write_contents(const struct unit *unit)
{
    struct text contents = {0};
    for (const struct file *file = unit->files; file < unit->files + unit->file_count; file++)
        if (file->number >= 0)
            text_format(&contents, "%zu:%s%zu:%s", strlen(file->name), file->name,
                        strlen(file->text), file->text);
    return text_take(&contents);
}

void write_text(struct reading *reading)
{
    struct source *source = reading->source;
    struct source_text *result = source->text;
    result->language = reading->language;
    memcpy(result->sampled, reading->sampled, sizeof result->sampled);
    struct text prelude = {0};
    write_prelude(&prelude, reading);
    result->prelude = text_take(&prelude);
    result->lines = malloc((reading->tokens.count + 1) * sizeof *result->lines);
    source->contents = write_contents(reading->unit);
    if (!source->contents || !result->lines || !result->prelude || reading->directives.failed ||
        reading->globals.failed || !copy_names(reading->unit, source)) {
        unit_fail_memory(reading->unit);
        return;
    }
    list_lines(result, span_of(&reading->tokens));
    write_code(reading, &result->once);
    source->needs_fragments = needs_fragments(reading);
    source->can_run = !source->needs_fragments && !reading->is_deep &&
                      source->iterations < UNBOUNDED_ITERATIONS && adapt_to_runs(reading);
    if (source->can_run)
        write_code(reading, &result->repeated);
}
