#include "dialects/test/phases.h"

#include "base/numbers.h"
#include "base/status.h"

#include <fragma/convert.h>

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIDE = 16, GROUP_WORK = 4096 };

/* The block of shaders/prelude_test_compute.glsl. */
struct progress {
    uint32_t report[2][4];
    int32_t groups[3], dispatches;
};

static fragma_status read_bytes(fragma_array *array, struct storage **storage)
{
    const struct array_spec spec = array_spec(array);
    *storage = storage_create(NULL, (size_t)dims_count(&spec.dims) * fragma_type_size(spec.type));
    return *storage ? fragma_array_read(array, NULL, (*storage)->bytes) : FAIL_MEMORY();
}

/* The layers of a 3-D image lie one below the other in its file. */
static fragma_status read_image(fragma_array *array, const struct source_storage *declared,
                                struct storage **storage)
{
    const struct shape shape = array_shape(array);
    const int own[3] = {shape.width, shape.height, 1};
    const int *size = declared->test_size[0] ? declared->test_size : own;
    if ((int64_t)size[0] * size[1] * size[2] != (int64_t)shape.width * shape.height)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s is %dx%d, and image %s is %dx%dx%d",
                    declared->test_file, shape.width, shape.height, declared->name, size[0],
                    size[1], size[2]);
    fragma_array *converted;
    struct storage *values = NULL;
    TRY(fragma_convert(array,
                       FRAGMA_DESC(convert, .type = declared->type, .channels = declared->channels),
                       &converted));
    fragma_status status = read_bytes(converted, &values);
    if (!status &&
        !(*storage = storage_create_image(values->bytes, size, declared->channels, declared->type)))
        status = FAIL_MEMORY();
    storage_release(values);
    fragma_array_destroy(converted);
    return status;
}

/* Tables are read as f64, and few shaders mean that. */
static fragma_status read_block(fragma_array *array, const struct source_storage *declared,
                                struct storage **storage)
{
    const fragma_type type = array_spec(array).type;
    if (fragma_type_size(type) == 8)
        return FAIL(
            FRAGMA_ERROR_ARGUMENT,
            "%s holds %s, and buffer %s takes a file's bytes as they are: save it as a .npy "
            "of f32, i32 or u32",
            declared->test_file, fragma_type_name(type), declared->name);
    TRY(read_bytes(array, storage));
    (*storage)->sets_length = true;
    return FRAGMA_OK;
}

static fragma_status load(const struct source_storage *declared, const fragma_test_desc *desc,
                          struct storage **storage)
{
    static const int square[3] = {DEFAULT_SIDE, DEFAULT_SIDE, 1};
    if (!declared->test_file) {
        *storage =
            declared->is_image
                ? storage_create_image(NULL, declared->test_size[0] ? declared->test_size : square,
                                       declared->channels, declared->type)
                : storage_create(NULL, 0);
        return *storage ? FRAGMA_OK : FAIL_MEMORY();
    }
    if (!desc->load)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s is %s, and there is no `load` to read it",
                    declared->name, declared->test_file);
    fragma_array *array;
    TRY(desc->load(desc->user, declared->test_file, &array));
    const fragma_status status =
        (declared->is_image ? read_image : read_block)(array, declared, storage);
    fragma_array_destroy(array);
    return status;
}

fragma_status fixtures_load(struct fixtures *fixtures, const struct source *source,
                            const fragma_test_desc *desc)
{
    fixtures_release(fixtures);
    for (int i = 0; i < source->storage_count; i++)
        TRY(load(&source->storage[i], desc, &fixtures->storage[i]));
    return FRAGMA_OK;
}

void fixtures_release(struct fixtures *fixtures)
{
    for (int i = 0; i < MAX_STORAGE; i++)
        storage_release(fixtures->storage[i]);
    *fixtures = (struct fixtures){0};
}

static fragma_status run_phase(const fragma_kernel *kernel, const fragma_input *inputs,
                               const struct work_groups *groups, const int32_t choice[4], int phase)
{
    struct op op;
    TRY(op_begin(&op, kernel->context, NULL));
    struct pass_desc pass = {
        .shader = kernel->shader,
        .outputs = {{op_scratch(&op, (struct shape){1, 1, 4, FRAGMA_F32})}},
        .uniforms = {{"fg_test", choice, 4}, UNIFORM_INTS("fg_test_phase", phase)},
        .groups = groups,
        .work = GROUP_WORK};
    for (int i = 0; inputs[i].name; i++)
        pass.inputs[i] = (struct pass_input){inputs[i].name, op_input(&op, inputs[i].array),
                                             .linear = kernel->samplings[i].linear};
    op_pass(&op, &pass);
    return op_end(&op);
}

static fragma_status run_phases(const fragma_kernel *kernel, const fragma_input *inputs,
                                struct work_groups one, const int32_t choice[4],
                                struct progress *progress)
{
    for (int phase = 0;; phase++) {
        TRY(run_phase(kernel, inputs, &one, choice, phase));
        memcpy(progress, one.storage[0]->bytes, sizeof *progress);
        if (!progress->dispatches)
            return FRAGMA_OK;
        struct work_groups all = one;
        memcpy(all.counts, progress->groups, sizeof all.counts);
        const int least = MIN(all.counts[0], MIN(all.counts[1], all.counts[2]));
        if (least < 0)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "fg_dispatch cannot run %d groups", least);
        if (least)
            TRY(run_phase(kernel, inputs, &all, choice, -1));
        memcpy(progress, one.storage[0]->bytes, sizeof *progress);
        if (progress->dispatches < 0)
            return FAIL(FRAGMA_ERROR_SHADER,
                        "main() of a compute shader reached an expectation; only tests have those");
    }
}

fragma_status phases_run(const fragma_kernel *kernel, const fragma_input *inputs,
                         const struct fixtures *fixtures, const int32_t choice[4],
                         uint32_t report[2][4], struct fixtures *after)
{
    struct work_groups one = {.counts = {1, 1, 1}};
    struct progress progress = {0};
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < MAX_STORAGE && fixtures->storage[i] && !status; i++) {
        one.storage[i] = storage_create(fixtures->storage[i]->bytes, fixtures->storage[i]->size);
        if (one.storage[i])
            one.storage[i]->sets_length = fixtures->storage[i]->sets_length;
        else
            status = FAIL_MEMORY();
    }
    if (!status && one.storage[0]) /* The first is the tests' own block. */
        status = run_phases(kernel, inputs, one, choice, &progress);
    fixtures_release(after);
    memcpy((void *)after->storage, (void *)one.storage, sizeof one.storage);
    memcpy(report, progress.report, sizeof progress.report);
    return status;
}

/* An image's channels are narrowed in place from their words to its format's own type. */
static fragma_array_desc describe_values(const struct source_storage *declared, size_t given,
                                         struct storage *storage)
{
    fragma_array_desc desc = {sizeof desc,        declared->test_size[0], 1,
                              declared->channels, declared->type,         .data = storage->bytes};
    const size_t size = fragma_type_size(desc.type), texel = size * (size_t)desc.channels;
    if (!declared->is_image) {
        desc.width = declared->test_file ? (int32_t)(given / texel) : desc.width;
        return desc;
    }
    const int32_t *words = storage->bytes;
    desc.width = words[0];
    desc.height = words[1] * words[2];
    desc.alpha = desc.channels == 4 && size < 4 ? FRAGMA_ALPHA_STRAIGHT : FRAGMA_ALPHA_NONE;
    for (size_t i = 0; i < (size_t)desc.width * (size_t)desc.height * (size_t)desc.channels; i++)
        memmove((char *)storage->bytes + i * size, &words[STORAGE_IMAGE_HEADER + i], size);
    return desc;
}

fragma_status fixtures_check(const fragma_kernel *kernel, const struct fixtures *before,
                             const struct fixtures *after, const struct source_golden *golden,
                             const fragma_test_desc *desc)
{
    const struct source_storage *declared =
        &shader_source(kernel->shader)->storage[golden->storage];
    const struct storage *left = after->storage[golden->storage];
    if (!declared->type)
        return FAIL(FRAGMA_ERROR_SHADER,
                    "test_output: block %s must be one array without a size, of scalars or of "
                    "vectors of 2 or 4, in std430",
                    declared->name);
    if (!desc->check)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "there is no `check` to compare %s", golden->file);
    const size_t length = declared->is_image ? 0 : (size_t)declared->test_size[0];
    struct storage *copy = storage_create(NULL, MAX(left->size, 16 * length));
    if (!copy)
        return FAIL_MEMORY();
    memcpy(copy->bytes, left->bytes, left->size);
    const fragma_array_desc values =
        describe_values(declared, before->storage[golden->storage]->size, copy);
    fragma_array *array = NULL;
    fragma_status status = fragma_array_create(kernel->context, &values, &array);
    if (!status)
        status = desc->check(desc->user, golden->file, array, golden->tolerance);
    fragma_array_destroy(array);
    storage_release(copy);
    return status;
}
