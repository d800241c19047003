/* Passes give the same results whether they are drawn, stored in place or dispatched. */
#include "support/kernels.h"
#include "support/samples.h"

#include "engine/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_MEMORY = 64 << 10, MOST_STYLES = 4 };

/* The first draws plain fragments, and the rest are the other styles that the device has. */
struct styles {
    fragma_context *contexts[MOST_STYLES];
    fragma_context *in_place, *in_place_paged, *computing;
    int count;
};

static fragma_context *add_style(struct styles *styles, fragma_pass_style style, uint64_t memory)
{
    return styles->contexts[styles->count++] =
               open_context(FRAGMA_DESC(context, .pass_style = style, .max_memory = memory));
}

static int open_styles(void **state)
{
    struct styles *styles = *state = calloc(1, sizeof *styles);
    const fragma_context *plain = add_style(styles, FRAGMA_PASS_STYLE_FRAGMENT, 0);
    if (plain->device.can.max_stored_texels) {
        styles->in_place = add_style(styles, FRAGMA_PASS_STYLE_IN_PLACE, 0);
        styles->in_place_paged = add_style(styles, FRAGMA_PASS_STYLE_IN_PLACE, SMALL_MEMORY);
    }
    if (plain->device.can.max_images)
        styles->computing = add_style(styles, FRAGMA_PASS_STYLE_COMPUTE, SMALL_MEMORY);
    return 0;
}

static int close_styles(void **state)
{
    struct styles *styles = *state;
    for (int i = 0; i < styles->count; i++)
        close_context(styles->contexts[i]);
    free(styles);
    return 0;
}

/* Runs a kernel on its input `state`. If that is fed back, the output has the size of the input. */
struct trial {
    const char *source;
    struct shape input;
    int width, height, steps;
    fragma_type stored;
    fragma_border border;
    bool stays_narrow; /* It cannot be widened. */
};

static fragma_array *run_trial(fragma_context *context, const struct trial *trial, const void *data)
{
    fragma_kernel *kernel = make_kernel(context, trial->source);
    fragma_array *input = make_array(context, trial->input, data), *result;
    assert_ok(fragma_kernel_set_sampling(kernel, "state",
                                         FRAGMA_DESC(sampling, .border = trial->border)));
    if (trial->stored)
        assert_ok(fragma_kernel_set_output_type(kernel, NULL, trial->stored));
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .inputs = INPUTS({"state", input}), .width = trial->width,
                                     .height = trial->height, .steps = trial->steps,
                                     .feedback = trial->steps ? FEEDBACK({"state", NULL}) : NULL),
                         &result));
    fragma_kernel_destroy(kernel);
    fragma_array_destroy(input);
    return result;
}

static void check_trial(const struct styles *styles, uint64_t *seed, const struct trial *trial)
{
    void *data = random_data(seed, trial->input), *wanted = NULL;
    for (int i = 0; i < styles->count; i++) {
        fragma_context *context = styles->contexts[i];
        const uint64_t before = counters_of(context).passes_in_place;
        fragma_array *result = run_trial(context, trial, data);
        assert_int_equal(counters_of(context).passes_in_place > before,
                         context->pass_style == FRAGMA_PASS_STYLE_IN_PLACE && !trial->stays_narrow);
        if (wanted)
            assert_array_holds(result, wanted);
        else
            wanted = read_bytes(result);
        fragma_array_destroy(result);
    }
    free(data);
    free(wanted);
}

static void stencils_match_the_host_under_every_border(void **state)
{
    const struct styles *styles = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 24; round++) {
        const fragma_border border = (fragma_border)(1 + round % 4);
        /* Whether a row ends with a whole cell decides what is compiled. */
        const int rest = is_exhaustive()                  ? round / 4 % 4
                         : border == FRAGMA_BORDER_MIRROR ? 0
                                                          : 1 + round % 3;
        const struct shape shape = {4 * random_between(&seed, !rest, round % 3 ? 75 : 2) + rest,
                                    random_between(&seed, 1, round % 5 ? 150 : 2), 1, FRAGMA_U32};
        const int steps = random_between(&seed, 1, 3);
        uint32_t *start = random_data(&seed, shape), *end = malloc(shape_bytes(shape));
        memcpy(end, start, shape_bytes(shape));
        stencil_reference(end, shape.width, shape.height, border, steps);
        for (int i = 1; i < styles->count; i++) {
            fragma_array *input = make_array(styles->contexts[i], shape, start), *result;
            fragma_kernel *kernel = make_stencil(styles->contexts[i], border);
            assert_ok(fragma_run(kernel,
                                 FRAGMA_DESC(run, .inputs = INPUTS({"state", input}),
                                             .feedback = FEEDBACK({"state", NULL}), .steps = steps),
                                 &result));
            assert_array_holds(result, end);
            fragma_kernel_destroy(kernel);
            fragma_array_destroy(input);
            fragma_array_destroy(result);
        }
        free(start);
        free(end);
    }
    if (styles->in_place) {
        assert_int_equal(counters_of(styles->in_place).passes_drawn, 0);
        assert_int_equal(counters_of(styles->in_place).pages, 0);
        assert_true(counters_of(styles->in_place_paged).pages > 24);
    }
    if (styles->computing)
        assert_true(counters_of(styles->computing).passes_dispatched > 24);
}

static void every_kind_of_element_is_read_and_stored_as_in_a_texture(void **state)
{
    static const struct {
        struct shape input;
        const char *output;
        fragma_type stored;
        fragma_border border;
    } cases[] = {
        {{131, 167, 3, FRAGMA_U8}, "vec3", FRAGMA_U8, FRAGMA_BORDER_WRAP},
        {{329, 235, 1, FRAGMA_U8}, "vec4", 0, FRAGMA_BORDER_ZERO},
        {{177, 71, 3, FRAGMA_U16}, "vec2", FRAGMA_U16, FRAGMA_BORDER_MIRROR},
        {{175, 41, 3, FRAGMA_F32}, "vec4", FRAGMA_U8, FRAGMA_BORDER_WRAP},
        {{153, 61, 4, FRAGMA_F16}, "vec3", 0, FRAGMA_BORDER_CLAMP},
        {{192, 185, 2, FRAGMA_I8}, "ivec4", 0, FRAGMA_BORDER_MIRROR},
        {{199, 185, 1, FRAGMA_I16}, "int", 0, FRAGMA_BORDER_ZERO},
    };
    const struct styles *styles = *state;
    struct styles paged = {{styles->contexts[0], styles->in_place_paged},
                           .count = styles->in_place ? 2 : 0};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[512];
        (void)snprintf(source, sizeof source,
                       "uniform %s state;\n#pragma fragma reach(state, 2)\nout %s o;\n"
                       "void main() { ivec2 p = fg_pos();\n"
                       "    o = %s((p.y & 1) == 0 ? fg_at(state, p + ivec2(p.y %% 5 - 2, 1))\n"
                       "                          : texelFetch(state, p + ivec2(1, -1), 0)); }",
                       sampler_name(cases[i].input.type), cases[i].output, cases[i].output);
        const int growth = i % 2 ? 30 : 0;
        check_trial(is_exhaustive() ? styles : &paged, &seed,
                    &(struct trial){source, cases[i].input, cases[i].input.width + growth,
                                    cases[i].input.height, .stored = cases[i].stored,
                                    .border = cases[i].border});
    }
}

#define HEAD "uniform sampler2D state;\n#pragma fragma reach(state, 1)\n"
#define HERE "fg_at(state, fg_pos()).x"

static void each_element_starts_as_a_fragment_would(void **state)
{
    static const struct trial trials[] = {
        {HEAD "uniform float k = 2.0; out float o; int calls; float first = k * " HERE ";\n"
              "struct Pair { int a; float b[2]; } pair;\n"
              "void main() { pair.a += ++calls; pair.b[1] += first; first = 0.0;\n"
              "    if ((fg_pos().x + fg_pos().y) % 3 == 0) discard;\n"
              "    if (fg_pos().x % 5 != 0) o += pair.a == 1 ? pair.b[1] : 0.0; }",
         .steps = 2},
        {"#version 330\n" HEAD "in vec2 uv; out vec3 o;\n"
         "void main() { o = vec3(texelFetch(state, ivec2(gl_FragCoord.xy) - 1, 0).x,\n"
         "                       floor(uv.x * 8.0), fg_extent(state).x + fg_size().x); }",
         .steps = 2},
        {HEAD "void mainImage(out vec4 o, vec2 p) { o = vec4(p, " HERE
              ", ivec2(gl_FragCoord).y); }"},
        {HEAD "out float o; void main() { o = " HERE " + dFdx(gl_FragCoord.x); }",
         .stays_narrow = true},
        {HEAD "out float o; float table[2000];\n"
              "void main() { table[7] = " HERE "; o = table[7]; }",
         .stays_narrow = true},
        {"#version 330\n" HEAD "uniform float buffer = 2.0; out float o;\n"
         "void main() { o = buffer * " HERE "; }",
         .stays_narrow = true},
    };
    const struct styles *styles = *state;
    struct styles unpaged = {{styles->contexts[0], styles->in_place},
                             .count = styles->in_place ? 2 : 0};
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct trial trial = trials[i];
        trial.input = (struct shape){37, 5, 1, FRAGMA_F32};
        check_trial(&unpaged, &seed, &trial);
    }
}

static void runs_of_long_loops_keep_under_the_loop_cap(void **state)
{
    const struct styles *styles = *state;
    if (!styles->in_place)
        skip();
    /* Were they not shortened, the runs of so many positions would take over 65,535 iterations. */
    const struct shape shape = {4096, 160, 1, FRAGMA_U32};
    fragma_array *result;
    fragma_kernel *kernel =
        make_kernel(styles->in_place, "out uint o; void main() { o = uint(fg_pos().x);\n"
                                      "    for (int i = 0; i < 1000; i++) o = o * 5u + 1u; }");
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .width = shape.width, .height = shape.height),
                         &result));
    uint32_t *values = read_bytes(result), factor = 1, term = 0;
    for (int i = 0; i < 1000; i++) {
        factor *= 5;
        term = term * 5 + 1;
    }
    for (uint32_t i = 0; i < (uint32_t)(shape.width * shape.height); i++)
        assert_int_equal(values[i], i % (uint32_t)shape.width * factor + term);
    free(values);
    fragma_array_destroy(result);
}

static void a_read_beyond_the_reach_fails_in_every_style(void **state)
{
    const struct styles *styles = *state;
    const struct shape shape = {150, 300, 1, FRAGMA_F32};
    for (int i = 0; i < styles->count; i++) {
        fragma_context *context = styles->contexts[i];
        if (!context->desc.max_memory)
            continue;
        fragma_kernel *kernel =
            make_kernel(context, HEAD "out float o; uniform int last; void main() {\n"
                                      "o = fg_at(state, fg_pos() * int(fg_pos().x < last)).x; }");
        fragma_array *input = make_array(context, shape, NULL), *result;
        const fragma_run_desc *desc = FRAGMA_DESC(run, .inputs = INPUTS({"state", input}));
        assert_ok(fragma_kernel_set_ints(kernel, "last", 1, (int[]){shape.width - 1}));
        assert_fails(fragma_run(kernel, desc, &result), FRAGMA_ERROR_SHADER, "reach");
        /* Only positions that the array does not have would now read too far. */
        assert_ok(fragma_kernel_set_ints(kernel, "last", 1, &shape.width));
        assert_ok(fragma_run(kernel, desc, &result));
        fragma_array_destroy(input);
        fragma_array_destroy(result);
    }
}

static void a_submitted_job_reads_results_of_either_style(void **state)
{
    const struct styles *styles = *state;
    fragma_context *context = styles->in_place;
    if (!context || context->adopted)
        skip();
    fragma_kernel *kernels[] = {
        make_kernel(context, HEAD "out float o; void main() { o = " HERE " + 1.0; }"),
        make_kernel(context,
                    HEAD "out float o; void main() { o = " HERE " + dFdx(gl_FragCoord.x); }")};
    for (int first = 0; first < 2; first++) {
        fragma_array *value = make_array(context, (struct shape){9, 6, 1, FRAGMA_F32}, NULL), *half;
        fragma_job *job;
        assert_ok(fragma_job_create(context, &job));
        assert_ok(fragma_run(kernels[first],
                             FRAGMA_DESC(run, .job = job, .inputs = INPUTS({NULL, value})), &half));
        assert_ok(fragma_run(
            kernels[!first],
            FRAGMA_DESC(run, .job = job, .into = value, .inputs = INPUTS({NULL, half})), NULL));
        for (int frame = 0; frame < 4; frame++)
            assert_ok(fragma_job_submit(job));
        double *values = read_values(value);
        assert_near(values[53], 8, 0);
        free(values);
        fragma_job_destroy(job);
    }
}

static void a_volume_settles_at_the_same_step_in_every_style(void **state)
{
    static const int64_t sides[] = {23, 30, 65};
    const struct styles *styles = *state;
    const double tolerance = 0;
    for (int i = 0; i < styles->count; i++) {
        /* The slices are reached one after the other. */
        fragma_kernel *kernel = make_kernel(
            styles->contexts[i],
            "uniform usampler2D state;\n#pragma fragma reach(state, 1)\nout uint next;\n"
            "void main() { next = fg_pos3().z == 0 ? 7u : fg_at(state, fg_pos3() - 1).x; }");
        fragma_run_report report = {.size = sizeof report};
        fragma_run_desc desc = {sizeof desc,
                                .feedback = FEEDBACK({"state", NULL}),
                                .width = (int)sides[2],
                                .height = (int)sides[1],
                                .depth = sides[0],
                                .steps = 99,
                                .first_step = 5,
                                .until = &tolerance,
                                .report = &report};
        fragma_array *result;
        assert_ok(fragma_job_create(styles->contexts[i], &desc.job));
        assert_ok(fragma_run(kernel, &desc, &result));
        assert_fails(fragma_job_submit(desc.job), FRAGMA_ERROR_UNSUPPORTED, "until");
        for (int done = 0; !done;)
            assert_ok(fragma_job_step(desc.job, 1, &done));
        fragma_job_destroy(desc.job);
        assert_int_equal(report.steps, sides[0] + 1);
        assert_true(report.settled);
        fragma_array_info info = {.size = sizeof info};
        assert_ok(fragma_array_get_info(result, &info));
        assert_int_equal(info.rank, 3);
        assert_memory_equal(info.shape, sides, sizeof sides);
        uint32_t *values = read_bytes(result);
        for (size_t at = 0; at < info.bytes / sizeof *values; at++)
            assert_int_equal(values[at], 7);
        free(values);
        fragma_array_destroy(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stencils_match_the_host_under_every_border),
        cmocka_unit_test(every_kind_of_element_is_read_and_stored_as_in_a_texture),
        cmocka_unit_test(each_element_starts_as_a_fragment_would),
        cmocka_unit_test(runs_of_long_loops_keep_under_the_loop_cap),
        cmocka_unit_test(a_read_beyond_the_reach_fails_in_every_style),
        cmocka_unit_test(a_submitted_job_reads_results_of_either_style),
        cmocka_unit_test(a_volume_settles_at_the_same_step_in_every_style),
    };
    return cmocka_run_group_tests(tests, open_styles, close_styles);
}
