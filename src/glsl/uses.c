/* What the code does with its inputs. A call whose first argument names an input becomes a call of
 * that input's own accessor, such as fg_at_NAME(position), which each variant defines. */
#include "base/numbers.h"
#include "glsl/levels.h"
#include "glsl/reading.h"

static const struct accessor {
    const char *function;
    const char *replacement; /* Followed by the input's tag. */
    enum input_use use;
} accessors[] = {
    {"fg_at", "fg_at_", INPUT_FETCHED},
    {"fg_extent", "fg_extent_", INPUT_FETCHED},
    {"fg_extent3", "fg_extent3_", INPUT_FETCHED},
    {"fg_sample", "fg_sample_", INPUT_SAMPLED},
    {"fg_gather", "fg_gather_", INPUT_SAMPLED},
    {"texelFetch", "fg_fetch_", INPUT_FETCHED},
    {"texelFetchOffset", "fg_fetch_", INPUT_FETCHED},
    {"textureSize", "fg_measure_", INPUT_FETCHED},
    {"texture", "fg_texture_", INPUT_SAMPLED},
    {"textureLod", "fg_lod_", INPUT_SAMPLED},
    {"textureOffset", "fg_texture_", INPUT_SAMPLED},
    {"textureLodOffset", "fg_lod_", INPUT_SAMPLED},
    {"textureGrad", "fg_texture_", INPUT_SAMPLED},
    {"textureGather", "fg_gather_", INPUT_SAMPLED},
    {"texture2D", "fg_texture_", INPUT_SAMPLED},
    {"texture2DLod", "fg_lod_", INPUT_SAMPLED},
    {"texture2DLodEXT", "fg_lod_", INPUT_SAMPLED},
};

/* A parameter or local variable that has an input's name. */
struct shadow {
    int depth;    /* Of the braces that it lives in, or 0 where there is none. */
    size_t start; /* Its own initializer still sees the input. */
    bool sampler;
};

struct scanner {
    struct reading *reading;
    struct token *tokens;
    struct span all;
    int depth;
    bool parameter_names_level; /* Of a sampler that may be any of the direct inputs. */
    struct shadow shadows[MAX_INPUTS];
};

static void note_use(struct scanner *scanner, int index, enum input_use use)
{
    struct source_input *input = &scanner->reading->source->inputs[index];
    input->use = MAX(input->use, use);
    scanner->reading->sampled[index] |= use == INPUT_SAMPLED;
}

static const struct accessor *find_accessor(const struct word *word)
{
    if (word->rename && strstr(word->rename->text, "fg_own_"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        if (strcmp(accessors[i].function, word->text) == 0)
            return &accessors[i];
    return NULL;
}

static void rewrite_call(struct scanner *scanner, size_t at, const struct accessor *accessor)
{
    struct reading *reading = scanner->reading;
    struct unit *unit = reading->unit;
    const struct span all = scanner->all;
    size_t brackets = 0; /* Around the name, as careful macros put them. */
    while (span_is(all, at + 2 + brackets, "("))
        brackets++;
    const char *name = span_text(all, at + 2 + brackets);
    const size_t after = at + 3 + 2 * brackets;
    const bool alone = list_has("fg_extent fg_extent3", accessor->function);
    const int index = find_input(reading->source, name);
    const bool hidden =
        index >= 0 && scanner->shadows[index].depth && scanner->shadows[index].sampler;
    if (index >= 0 && !hidden && span_is(all, after, alone ? ")" : ",")) {
        note_use(scanner, index, accessor->use);
        scanner->tokens[at].word =
            word_format(unit, "%s%s", accessor->replacement, reading->source->inputs[index].tag);
        for (size_t i = at + (alone ? 1 : 2); i <= after; i++)
            scanner->tokens[i].word = &unit->none;
    } else if (strncmp(accessor->function, "fg_", 3) != 0) {
        return;
    } else if (index >= 0 && !hidden) {
        unit_fail(unit, all.items[at], "%s takes an input%s", accessor->function,
                  alone ? " and nothing else" : ", then a position");
    } else if (hidden || word_of(unit, name)->is_sampler_parameter) {
        unit_fail(unit, all.items[at],
                  "%s needs an input's own name, and '%s' is a parameter; use a macro, or "
                  "texelFetch and texture",
                  accessor->function, name);
    } else {
        fail_unknown_input(reading, all.items[at], accessor->function, name);
    }
}

static size_t declarator_end(struct span all, size_t at)
{
    while (at < all.count && !list_has(", ; ) }", span_text(all, at)))
        at = span_closing(all, at) + 1;
    return at;
}

static void note_mention(struct scanner *scanner, size_t at, int index)
{
    const struct span all = scanner->all;
    struct shadow *shadow = &scanner->shadows[index];
    if (at && all.items[at - 1].word->is_type) {
        if (!shadow->depth)
            *shadow = (struct shadow){.depth = MAX(scanner->depth, 1),
                                      .start = declarator_end(all, at),
                                      .sampler = strstr(span_text(all, at - 1), "sampler") != NULL};
    } else if (!span_is(all, at - 1, ".") && (!shadow->depth || at < shadow->start)) {
        note_use(scanner, index, INPUT_DIRECT);
    }
}

static void note_level(struct scanner *scanner, size_t at)
{
    const struct word *rename = scanner->tokens[at].word->rename;
    if ((rename && strstr(rename->text, "fg_own_")) || !call_names_level(scanner->all, at))
        return;
    while (span_is(scanner->all, at + 1, "("))
        at++;
    struct source *source = scanner->reading->source;
    const int index = find_input(source, span_text(scanner->all, at + 1));
    if (index >= 0 && !(scanner->shadows[index].depth && scanner->shadows[index].sampler))
        source->inputs[index].names_levels = true;
    else
        scanner->parameter_names_level = true;
}

static void scan_name(struct scanner *scanner, size_t at)
{
    struct source *source = scanner->reading->source;
    const struct span all = scanner->all;
    struct word *word = all.items[at].word;
    const bool called = span_is(all, at + 1, "(");
    const struct accessor *accessor = called ? find_accessor(word) : NULL;
    const int index = called ? -1 : find_input(source, word->text);
    if (called && strncmp(word->text, "tex", 3) == 0)
        note_level(scanner, at);
    if (accessor)
        rewrite_call(scanner, at, accessor);
    else if (index >= 0)
        note_mention(scanner, at, index);
    else if (strncmp(word->text, "dFd", 3) == 0 || strncmp(word->text, "fwidth", 6) == 0)
        source->has_derivatives |= called;
    if (at && all.items[at - 1].word->is_type && strstr(span_text(all, at - 1), "sampler"))
        word->is_sampler_parameter = true;
}

static void scan_sign(struct scanner *scanner, char sign)
{
    scanner->depth += (sign == '{') - (sign == '}' && scanner->depth);
    if (sign != '}' && sign != ';')
        return;
    for (int i = 0; i < MAX_INPUTS; i++)
        if (scanner->shadows[i].depth > scanner->depth)
            scanner->shadows[i].depth = 0;
}

static void drop_empty_tokens(struct tokens *tokens)
{
    size_t kept = 0;
    for (size_t at = 0; at < tokens->count; at++)
        if (tokens->items[at].word->kind != WORD_NONE)
            tokens->items[kept++] = tokens->items[at];
    tokens->count = kept;
}

void rewrite_uses(struct reading *reading)
{
    struct scanner scanner = {
        .reading = reading, .tokens = reading->tokens.items, .all = span_of(&reading->tokens)};
    for (size_t at = 0; at < scanner.all.count && !reading->unit->status; at++) {
        const struct word *word = scanner.tokens[at].word;
        if (word->kind == WORD_NAME)
            scan_name(&scanner, at);
        else if (word->kind == WORD_SIGN && !word->text[1])
            scan_sign(&scanner, word->text[0]);
    }
    for (int i = 0; i < reading->source->input_count; i++) {
        struct source_input *input = &reading->source->inputs[i];
        /* Integers have no levels to build, so that sampler is taken to be another input. */
        input->names_levels |= scanner.parameter_names_level && input->use == INPUT_DIRECT &&
                               input->type == FRAGMA_F32;
    }
    drop_empty_tokens(&reading->tokens);
}
