#include "glsl/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "glsl/reading.h"
#include "glsl/tests.h"

#include <stdlib.h>

static fragma_status run_stages(struct reading *reading)
{
    static void (*const stages[])(struct reading *) = {
        preprocess,        limit_depth,    adapt_dialect, limit_variables, limit_inlining,
        read_declarations, bound_loops,    rewrite_uses,  rewrite_endings, fit_nesting,
        mend_stores,       zero_variables, apply_pragmas, write_text};
    for (size_t i = 0; i < COUNT_OF(stages) && !reading->unit->status; i++)
        stages[i](reading);
    free(reading->tokens.items);
    free(reading->directives.data);
    free(reading->starts.data);
    free(reading->initializers.data);
    free(reading->stores.data);
    free(reading->holds.data);
    free(reading->resets.data);
    free(reading->globals.data);
    free(reading->test_uniforms.items);
    free(reading->test_defaults.data);
    return reading->unit->status;
}

fragma_status source_create(const struct source_desc *desc, const struct glsl_target *target,
                            struct source **source)
{
    struct file_snapshot own = {0};
    struct source_desc complete = *desc;
    complete.snapshot = desc->snapshot ? desc->snapshot : &own;
    struct reading reading = {.unit = unit_create(),
                              .desc = &complete,
                              .target = target,
                              .source = calloc(1, sizeof **source)};
    if (reading.source)
        reading.source->text = calloc(1, sizeof *reading.source->text);
    fragma_status status = FRAGMA_OK;
    if (reading.unit && reading.source && reading.source->text)
        status = run_stages(&reading);
    else
        status = FAIL_MEMORY();
    unit_destroy(reading.unit);
    snapshot_free(&own);
    if (status)
        source_destroy(reading.source);
    *source = status ? NULL : reading.source;
    return status;
}

static void free_names(char **names, int count)
{
    for (int i = 0; i < count; i++)
        free(names[i]);
    free(names);
}

void source_destroy(struct source *source)
{
    if (!source)
        return;
    for (int i = 0; i < source->input_count; i++) {
        free(source->inputs[i].name);
        free(source->inputs[i].tag);
        free(source->inputs[i].symbol);
        free(source->inputs[i].test_file);
    }
    for (int i = 0; i < source->default_count; i++) {
        free(source->defaults[i].name);
        free(source->defaults[i].values);
    }
    free(source->defaults);
    for (int i = 0; i < source->storage_count; i++) {
        free(source->storage[i].name);
        free(source->storage[i].test_file);
    }
    for (int i = 0; i < source->output_count; i++)
        free(source->outputs[i].name);
    for (int i = 0; i < source->uniform_count; i++)
        free(source->uniforms[i].name);
    free(source->uniforms);
    tests_destroy(source->tests);
    free(source->varyings);
    free(source->contents);
    free(source->files); /* Its strings are among the text's names. */
    if (source->text) {
        free_names(source->text->names, source->text->name_count);
        free(source->text->lines);
        free(source->text->prelude);
        free(source->text->once.own);
        free(source->text->once.calls);
        free(source->text->repeated.own);
        free(source->text->repeated.calls);
        free(source->text);
    }
    free(source);
}
