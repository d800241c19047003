/* Effects through the library: what a description does, on every driver. */
#include "support/kernels.h"

#include <fragma/io.h>

static fragma_effect *load(fragma_context *context, const char *source)
{
    fragma_effect *effect;
    assert_ok(fragma_effect_create(context, &effect));
    assert_ok(fragma_effect_load(effect, FRAGMA_DESC(kernel, .source = source)));
    return effect;
}

static void assert_gives(fragma_effect *effect, const fragma_effect_run_desc *desc,
                         const float *wanted)
{
    fragma_array *result;
    assert_ok(fragma_effect_run(effect, desc, &result));
    assert_array_holds(result, wanted);
    fragma_array_destroy(result);
}

static void a_buffer_lasts_from_run_to_run_until_a_reset(void **state)
{
    fragma_effect *effect =
        load(*state,
             "/*{\"INPUTS\": [{\"NAME\": \"k\", \"TYPE\": \"float\", \"DEFAULT\": 2, \"MAX\": 4}],"
             "\"PASSES\": [{\"TARGET\": \"sum\", \"PERSISTENT\": true, \"FLOAT\": true}]}*/\n"
             "void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).x + k * gl_FragCoord.y,"
             "FRAMEINDEX, TIME, 1); }");
    const fragma_effect_run_desc *desc =
        FRAGMA_DESC(effect_run, .width = 1, .height = 2, .steps = 2, .step_seconds = 0.25);
    assert_gives(effect, desc, (float[]){6, 1, 0.25F, 1, 2, 1, 0.25F, 1});
    assert_fails(fragma_effect_set_numbers(effect, 0, "k", 1, &(double){5}), FRAGMA_ERROR_ARGUMENT,
                 "its range is");
    assert_ok(fragma_effect_set_numbers(effect, 0, "k", 1, &(double){4}));
    assert_gives(effect, desc, (float[]){18, 3, 0.75F, 1, 6, 3, 0.75F, 1});
    fragma_effect_reset(effect);
    assert_gives(effect, desc, (float[]){12, 1, 0.25F, 1, 4, 1, 0.25F, 1});
    fragma_effect_destroy(effect);
}

static void a_transition_follows_the_time(void **state)
{
    fragma_effect *effect =
        load(*state, "uniform vec2 k; // = vec2(1.0, 2.0)\nfloat twice = k.y;\n"
                     "vec4 transition(vec2 uv) {\n"
                     "return twice * mix(getFromColor(uv), getToColor(uv), progress); }");
    const struct shape shape = {1, 1, 4, FRAGMA_F32};
    assert_ok(fragma_effect_set_input(effect, "from", make_array(*state, shape, (float[4]){0})));
    assert_ok(
        fragma_effect_set_input(effect, "to", make_array(*state, shape, (float[]){1, 2, 3, 4})));
    static const float wanted[][4] = {{0}, {0}, {1, 2, 3, 4}, {2, 4, 6, 8}, {2, 4, 6, 8}};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_gives(
            effect,
            FRAGMA_DESC(effect_run, .step_seconds = 1, .start_seconds = 1, .duration_seconds = 2),
            wanted[i]);
    fragma_effect_destroy(effect);
}

static void a_description_needs_no_file(void **state)
{
    const fragma_effect_pass_desc *passes[] = {
        FRAGMA_DESC(effect_pass, .buffer = "row", .width = "$WIDTH * 2",
                    .source = "out float o; void main() { o = float(fg_pos().x); }"),
        FRAGMA_DESC(effect_pass, .source = "uniform sampler2D row; out float o;\n"
                                           "void main() { o = fg_at(row, fg_pos().x + 2).x; }"),
        NULL};
    const fragma_effect_pass_desc *faulty[] = {
        passes[0], FRAGMA_DESC(effect_pass, .source = "void main() {}"), NULL};
    fragma_effect *effect;
    assert_ok(fragma_effect_create(*state, &effect));
    assert_fails(fragma_effect_add_shader(effect, FRAGMA_DESC(effect_shader, .passes = faulty)),
                 FRAGMA_ERROR_SHADER, "no output");
    assert_int_equal(fragma_effect_shader_count(effect), 0);
    assert_ok(fragma_effect_add_shader(effect, FRAGMA_DESC(effect_shader, .passes = passes)));
    assert_gives(effect, FRAGMA_DESC(effect_run, .width = 2), (float[]){2, 3});
    fragma_effect_destroy(effect);
}

static void a_vertex_shader_gives_varyings(void **state)
{
    fragma_effect *effect;
    assert_ok(fragma_effect_create(*state, &effect));
    assert_ok(fragma_effect_add_shader(
        effect, FRAGMA_DESC(effect_shader, .dialect = FRAGMA_DIALECT_ISF,
                            .source = "in vec2 at; out vec2 o; void main() { o = at; }",
                            .vertex_source = "out vec2 at; void main() { isf_vertShaderInit();"
                                             "at = isf_FragNormCoord * 4.0; }")));
    assert_gives(effect, FRAGMA_DESC(effect_run, .width = 1, .height = 2), (float[]){2, 3, 2, 1});
    fragma_effect_destroy(effect);
}

static void media_and_sound_are_prepared_for_a_tab(void **state)
{
    fragma_effect *effect =
        load(*state, "{\"renderpass\": [{\"type\": \"image\", \"inputs\": ["
                     "{\"channel\": 0, \"type\": \"webcam\", \"sampler\": {\"vflip\": false}},"
                     "{\"channel\": 1, \"type\": \"mic\"}], \"code\": \"void mainImage(out vec4 o, "
                     "vec2 at) { o = vec4(texelFetch(iChannel0, ivec2(at), 0).x, "
                     "texelFetch(iChannel1, ivec2(at), 0).x, at); }\"}]}");
    const struct shape shape = {1, 2, 1, FRAGMA_F32};
    const fragma_input *inputs = INPUTS({"iChannel0", make_array(*state, shape, (float[]){3, 4})},
                                        {"iChannel1", make_array(*state, shape, (float[]){5, 6})});
    assert_gives(effect, FRAGMA_DESC(effect_run, .inputs = inputs),
                 (float[]){4, 6, 0.5F, 1.5F, 3, 5, 0.5F, 0.5F});
    fragma_effect_destroy(effect);
}

/* From the front, the cube's nearer face covers the middle half of the picture. */
static void a_mesh_is_drawn_with_depth_and_derivatives(void **state)
{
    fragma_effect *effect;
    fragma_array *cube;
    assert_ok(fragma_effect_create(*state, &effect));
    assert_ok(fragma_mesh_create(*state, FRAGMA_MESH_CUBE, &cube));
    assert_ok(fragma_effect_add_shader(
        effect,
        FRAGMA_DESC(effect_shader, .mesh = cube,
                    .vertex_source = "in vec4 position; in vec3 normal; out float v; void main() {"
                                     "gl_Position = position; v = normal.z + 4.0 * position.y; }",
                    .source = "in float v; out float o; void main() { o = v + 8.0 * dFdy(v); }")));
    fragma_array_destroy(cube);
    assert_gives(effect, FRAGMA_DESC(effect_run, .width = 4, .height = 4),
                 (float[]){0, 0, 0, 0, 0, 16, 16, 0, 0, 14, 14, 0, 0, 0, 0, 0});
    fragma_effect_destroy(effect);
}

static void an_effect_may_outlive_its_context(void **state)
{
    (void)state;
    fragma_context *context = open_own_context(NULL);
    fragma_effect *effect = load(context, "vec4 transition(vec2 uv) { return vec4(progress); }");
    close_context(context);
    fragma_effect_variable_desc progress = {.size = sizeof progress};
    assert_ok(fragma_effect_get_variable(effect, FRAGMA_ROLE_UNIFORM, 0, &progress));
    assert_string_equal(progress.name, "progress");
    assert_fails(fragma_effect_run(effect, NULL, NULL), FRAGMA_ERROR_ARGUMENT, "outlived");
    fragma_effect_destroy(effect);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_lasts_from_run_to_run_until_a_reset),
        cmocka_unit_test(a_transition_follows_the_time),
        cmocka_unit_test(a_description_needs_no_file),
        cmocka_unit_test(a_vertex_shader_gives_varyings),
        cmocka_unit_test(media_and_sound_are_prepared_for_a_tab),
        cmocka_unit_test(a_mesh_is_drawn_with_depth_and_derivatives),
        cmocka_unit_test(an_effect_may_outlive_its_context)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
