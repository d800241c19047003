#include "engine/programs/shader.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/op.h"
#include "gl/nesting_probe.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CACHED = 512 };

static const char *const supply_names[] = {
    [SUPPLY_TARGET] = "fg_target",
    [SUPPLY_TARGET_SIZE] = "fg_target_size",
    [SUPPLY_TARGET_DEPTH] = "fg_target_depth",
    [SUPPLY_STEP] = "fg_step_number",
    [SUPPLY_FOLD_SHIFT] = "fg_fold_shift",
    [SUPPLY_ZERO] = "fg_zero",
    [SUPPLY_KEEPS_FAULTS] = "fg_keeps_faults",
    [SUPPLY_PROBE_COUNT] = "fg_probe_count",
    [SUPPLY_PROBE_TILE] = "fg_probe_tile",
    [SUPPLY_PROBE_SCALE] = "fg_probe_scale",
    [SUPPLY_TILE] = "fg_tile",
    [SUPPLY_RUN] = "fg_run",
    [SUPPLY_FAULT_FLAG] = "fg_fault_flag",
    [SUPPLY_GROUP_BLOCK] = "fg_group_block",
    [SUPPLY_STORED] = "fg_stored_",
    [SUPPLY_STORED_PITCH] = "fg_stride_",
    [SUPPLY_WINDOW] = "fg_window_",
    [SUPPLY_EXTENT] = "fg_extent_",
    [SUPPLY_GRID] = "fg_grid_",
    [SUPPLY_EXTENT3] = "fg_extent3_",
    [SUPPLY_ALPHA] = "fg_alpha_",
    [SUPPLY_PITCH] = "fg_pitch_",
    [SUPPLY_SHIFT] = "fg_shift_",
};

static void add_to_key(struct text *key, const char *string)
{
    text_format(key, "%zu:", string ? strlen(string) + 1 : 0);
    text_add(key, string ? string : "");
}

static void describe(struct text *key, const struct source_desc *desc, bool from_user)
{
    text_add(key, from_user ? "user" : "own");
    text_format(key, "%d %d ", (int)desc->testing, desc->test_batch);
    add_to_key(key, desc->path);
    add_to_key(key, desc->preamble);
    add_to_key(key, desc->text);
    for (const char *const *define = desc->defines; define && *define; define++)
        add_to_key(key, *define);
}

static uint64_t hash_of(const struct text *key)
{
    uint64_t hash = key->length;
    for (size_t i = 0; i < key->length; i += 1 + key->length / 1024)
        hash = (hash ^ (uint8_t)key->data[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static struct shader *find(fragma_context *context, const struct text *key)
{
    const uint64_t hash = hash_of(key);
    for (struct node *node = context->shaders.previous; node != &context->shaders;
         node = node->previous) {
        struct shader *shader = (struct shader *)node;
        if (shader->hash == hash && !strcmp(shader->key, key->data)) {
            list_move_to_end(&context->shaders, node);
            shader->references++;
            return shader;
        }
    }
    return NULL;
}

/* Takes over the key and the source, if it succeeds. */
static fragma_status add(fragma_context *context, const char *path, struct text *key,
                         struct source **source, struct shader **shader)
{
    char *name = string_copy(path ? path : "shader");
    *shader = name ? malloc(sizeof **shader) : NULL;
    if (!*shader) {
        free(name);
        return FAIL_MEMORY();
    }
    **shader =
        (struct shader){.references = 1, .name = name, .hash = hash_of(key), .source = *source};
    (*shader)->key = text_take(key);
    *source = NULL;
    list_append(&context->shaders, &(*shader)->node);
    return FRAGMA_OK;
}

static fragma_status find_nesting(void *driver, int *levels)
{
    fragma_context *context = driver;
    struct device *device = &context->device;
    if (!device->nesting_levels) {
        TRY(context_enter(context));
        const double start_ms = os_now_ms();
        const fragma_status status = nesting_probe(device, levels);
        context_trace(context, "compile", "nesting probe", start_ms, os_now_ms() - start_ms);
        context_leave(context);
        TRY(status);
        device->nesting_levels = *levels;
    }
    *levels = device->nesting_levels;
    return FRAGMA_OK;
}

static fragma_status get(fragma_context *context, const struct source_desc *desc, bool from_user,
                         struct text *key, struct source **source, struct shader **shader)
{
    describe(key, desc, from_user);
    if (key->failed)
        return FAIL_MEMORY();
    if ((*shader = find(context, key)))
        return FRAGMA_OK;
    const struct driver_limits limits = {nesting_assured(&context->device), find_nesting, context,
                                         context->device.can.is_softpipe};
    struct source_desc limited = *desc;
    limited.limits = from_user ? &limits : NULL;
    TRY(source_create(&limited, &context->device.glsl, source));
    if (from_user && (!desc->text || (*source)->file_count > 1)) {
        /* Files may have changed since they were last read, so what they held is part of the key.
         */
        text_add(key, (*source)->contents);
        if (key->failed)
            return FAIL_MEMORY();
        if ((*shader = find(context, key)))
            return FRAGMA_OK;
    }
    TRY(add(context, desc->path, key, source, shader));
    (*shader)->from_user = from_user;
    return FRAGMA_OK;
}

fragma_status shader_get(fragma_context *context, const struct source_desc *desc, bool from_user,
                         struct shader **shader)
{
    struct text key = {0};
    struct source *source = NULL;
    *shader = NULL;
    const fragma_status status = get(context, desc, from_user, &key, &source, shader);
    if (source)
        source_destroy(source);
    free(key.data);
    return status;
}

void shader_release(struct shader *shader)
{
    if (shader)
        shader->references--;
}

const struct source *shader_source(const struct shader *shader)
{
    return shader->source;
}

const char *shader_name(const struct shader *shader)
{
    return shader->name;
}

enum input_use shader_input_use(const struct shader *shader, const char *name)
{
    for (int i = 0; i < shader->source->input_count; i++)
        if (!strcmp(shader->source->inputs[i].name, name))
            return shader->source->inputs[i].use;
    return INPUT_UNUSED;
}

enum cost shader_cost(const struct shader *shader)
{
    enum { MOST_EVEN_ITERATIONS = 128 };
    if (!shader->from_user)
        return COST_KNOWN;
    return shader->source->iterations > MOST_EVEN_ITERATIONS ? COST_UNEVEN : COST_EVEN;
}

struct variant shader_plain_variant(const fragma_context *context, const struct shader *shader)
{
    /* Only software drivers cap loops. The guard itself finds whether this one does. */
    struct variant variant = {.guard_loops = context->device.can.may_cap_loops &&
                                             shader->from_user &&
                                             shader->source->iterations > MAX_FRAGMENT_ITERATIONS};
    if (shader->source->is_compute) {
        variant.style = STYLE_COMPUTE;
        variant.outputs[0] = (struct output_form){FRAGMA_F32, 4, 1, 1};
    }
    variant.driver_bounds = context->device.can.bounds_fetches;
    for (int i = 0; i < shader->source->input_count; i++) {
        const struct source_input *input = &shader->source->inputs[i];
        variant.inputs[i].border = (uint8_t)(input->border ? input->border : FRAGMA_BORDER_CLAMP);
        variant.inputs[i].linear = input->linear && input->use >= INPUT_SAMPLED;
        /* A kernel's uniforms are this variant's, and without levels one that names a level would
         * be optimised away. */
        variant.inputs[i].levels = input->names_levels ? LEVELS_NAMED : LEVELS_ONE;
        variant.inputs[i].top_level = input->names_levels;
    }
    return variant;
}

fragma_status shader_find_variant(struct shader *shader, const struct variant *variant,
                                  struct compiled **compiled)
{
    for (*compiled = shader->variants; *compiled; *compiled = (*compiled)->next)
        if (!memcmp(&(*compiled)->variant, variant, sizeof *variant))
            return FRAGMA_OK;
    *compiled = malloc(sizeof **compiled);
    if (!*compiled)
        return FAIL_MEMORY();
    **compiled = (struct compiled){
        .next = shader->variants, .variant = *variant, .pace = pace_start(shader_cost(shader))};
    shader->variants = *compiled;
    return FRAGMA_OK;
}

static struct supplier supplier_of(const struct source *source, const char *name)
{
    for (enum supply supply = SUPPLY_TARGET; supply < SUPPLY_STORED; supply++)
        if (!strcmp(name, supply_names[supply]))
            return (struct supplier){supply, 0};
    for (enum supply supply = SUPPLY_STORED; supply < SUPPLY_WINDOW; supply++) {
        const size_t length = strlen(supply_names[supply]);
        if (!strncmp(name, supply_names[supply], length) && name[length] >= '0' &&
            name[length] < '0' + MAX_OUTPUTS)
            return (struct supplier){supply, name[length] - '0'};
    }
    for (enum supply supply = SUPPLY_WINDOW; supply <= SUPPLY_SHIFT; supply++) {
        const size_t length = strlen(supply_names[supply]);
        for (int i = 0; i < source->input_count && !strncmp(name, supply_names[supply], length);
             i++)
            if (!strcmp(name + length, source->inputs[i].tag))
                return (struct supplier){supply, i};
    }
    return (struct supplier){SUPPLY_PASS, 0};
}

static void forget_program(fragma_context *context, struct compiled *compiled)
{
    if (compiled->program.name)
        program_destroy(context->depth ? &context->device : NULL, &compiled->program);
    free(compiled->suppliers);
    compiled->suppliers = NULL;
    compiled->warm_count = 0;
}

fragma_status shader_start(fragma_context *context, struct shader *shader,
                           struct compiled *compiled, bool *busy)
{
    *busy = false;
    if (!compiled->program.name) {
        const bool draws = compiled->variant.style != STYLE_COMPUTE;
        char *vertex = draws ? assemble_vertex(shader->source, "tile.vert.glsl") : NULL;
        char *fragment = assemble_fragment(shader->source, &compiled->variant);
        const bool written = (vertex || !draws) && fragment;
        if (written)
            program_start(&context->device, vertex, fragment, &compiled->program);
        free(vertex);
        free(fragment);
        if (!written)
            return FAIL_MEMORY();
    }
    *busy = compiled->program.name && program_is_busy(&context->device, &compiled->program);
    const fragma_status status = device_check(&context->device);
    if (status)
        program_destroy(&context->device, &compiled->program);
    return status;
}

fragma_status shader_compile(fragma_context *context, struct shader *shader,
                             struct compiled *compiled)
{
    struct program *program = &compiled->program;
    const double start_ms = os_now_ms();
    bool busy;
    TRY(shader_start(context, shader, compiled, &busy));
    TRY(program_finish(&context->device, shader->source, program));
    compiled->suppliers = calloc((size_t)program->uniform_count + 1, sizeof *compiled->suppliers);
    if (!compiled->suppliers) {
        forget_program(context, compiled);
        return FAIL_MEMORY();
    }
    for (int i = 0; i < program->uniform_count; i++)
        compiled->suppliers[i] = supplier_of(shader->source, program->uniforms[i].name);
    shader->compiles = true;
    context->counters.programs_compiled++;
    context_trace(context, "compile", shader->name, start_ms, os_now_ms() - start_ms);
    shaders_trim(context, false);
    return FRAGMA_OK;
}

void shaders_forget_programs(fragma_context *context)
{
    FOR_EACH (struct shader, shader, &context->shaders)
        for (struct compiled *compiled = shader->variants; compiled; compiled = compiled->next) {
            forget_program(context, compiled);
            compiled->pace = pace_start(shader_cost(shader));
        }
}

static void destroy(fragma_context *context, struct shader *shader)
{
    while (shader->variants) {
        struct compiled *compiled = shader->variants;
        shader->variants = compiled->next;
        forget_program(context, compiled);
        free(compiled);
    }
    list_remove(&shader->node);
    source_destroy(shader->source);
    free(shader->key);
    free(shader->name);
    free(shader);
}

void shaders_trim(fragma_context *context, bool everything)
{
    int excess = everything ? 0 : -MOST_CACHED;
    FOR_EACH (struct shader, shader, &context->shaders)
        excess++;
    FOR_EACH (struct shader, shader, &context->shaders)
        if (!shader->references && excess-- > 0)
            destroy(context, shader);
}
