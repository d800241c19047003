#include "ops/color/transform.h"

#include "base/sized.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CURVE_POINTS = 4096, MOST_TABLE_POINTS = 65 };

static fragma_status check_map(const fragma_color_map_desc *map)
{
    if ((map->inputs != 1 && map->inputs != 3 && map->inputs != 4) ||
        (map->outputs != 1 && map->outputs != 3))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "a colour map takes 1, 3 or 4 channels to 1 or 3, not %d to %d", map->inputs,
                    map->outputs);
    if (map->inputs == 4 && !map->table)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a colour map of 4 channels needs a table");
    if ((map->input_curves || map->output_curves) &&
        (map->curve_points < 2 || map->curve_points > MOST_CURVE_POINTS))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a curve has 2 to %d points, not %d", MOST_CURVE_POINTS,
                    map->curve_points);
    if (map->table && (map->table_points < 2 || map->table_points > MOST_TABLE_POINTS))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a table has 2 to %d points a side, not %d",
                    MOST_TABLE_POINTS, map->table_points);
    return FRAGMA_OK;
}

/* A row holds the last two axes of the grid. */
static struct shape table_shape(int inputs, int points)
{
    return (struct shape){points * points, inputs == 4 ? points * points : points, 4, FRAGMA_F32};
}

static float *append(float *to, const float *values, size_t count)
{
    if (!values)
        return to;
    memcpy(to, values, count * sizeof *to);
    return to + count;
}

static fragma_status copy_map(const fragma_color_map_desc *desc, struct color_map **copy)
{
    if (!desc)
        return FRAGMA_OK;
    fragma_color_map_desc map;
    TRY(READ_DESC(map, desc));
    TRY(check_map(&map));
    const int points = map.table ? map.table_points : 0;
    const struct shape grid = table_shape(map.inputs, points);
    const size_t curves = 3 * (size_t)map.curve_points;
    const size_t table = 3 * (size_t)grid.width * (size_t)grid.height;
    const size_t count = (map.input_curves ? curves : 0) + (map.output_curves ? curves : 0) + table;
    struct color_map *made = *copy = calloc(1, sizeof *made + count * sizeof(float));
    if (!made)
        return FAIL_MEMORY();
    made->bytes = sizeof *made + count * sizeof(float);
    made->inputs = map.inputs;
    made->outputs = map.outputs;
    made->curve_points = map.input_curves || map.output_curves ? map.curve_points : 0;
    made->table_points = points;
    made->has_input_curves = map.input_curves;
    made->has_matrix = map.matrix;
    made->has_output_curves = map.output_curves;
    append(made->matrix, map.matrix, 9);
    append(append(append(made->values, map.input_curves, curves), map.output_curves, curves),
           map.table, table);
    return FRAGMA_OK;
}

static fragma_status copy_maps(const fragma_color_transform_desc *desc,
                               fragma_color_transform *transform)
{
    if (!desc->to_light != !desc->from_light)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "to_light and from_light go together");
    transform->is_light = desc->is_light;
    TRY(copy_map(desc->to_light, &transform->to_light));
    TRY(copy_map(desc->from_light, &transform->from_light));
    return copy_map(desc->conversion, &transform->conversion);
}

fragma_status fragma_color_transform_create(const fragma_color_transform_desc *desc,
                                            fragma_color_transform **transform)
{
    REQUIRE(transform);
    *transform = NULL;
    fragma_color_transform_desc wanted;
    TRY(READ_DESC(wanted, desc));
    fragma_color_transform *made = calloc(1, sizeof *made);
    const fragma_status status = made ? copy_maps(&wanted, made) : FAIL_MEMORY();
    if (status)
        fragma_color_transform_destroy(made);
    else
        *transform = made;
    return status;
}

void fragma_color_transform_destroy(fragma_color_transform *transform)
{
    if (!transform)
        return;
    free(transform->to_light);
    free(transform->from_light);
    free(transform->conversion);
    free(transform);
}

static size_t curve_values(const struct color_map *map)
{
    return 3 * (size_t)map->curve_points * (size_t)(map->has_input_curves + map->has_output_curves);
}

/* A cell holds a point of an input curve and the step to the next, and then the same of an output
 * curve. There is a row for each channel. */
static void fill_curves(const void *key, void *rows)
{
    const struct color_map *map = key;
    const size_t points = (size_t)map->curve_points;
    for (size_t i = 0; i < curve_values(map); i++) {
        const bool is_output = i >= 3 * points || !map->has_input_curves;
        float *pair = (float *)rows + 4 * (i % (3 * points)) + (is_output ? 2 : 0);
        pair[0] = map->values[i];
        pair[1] = (i + 1) % points ? map->values[i + 1] - map->values[i] : 0;
    }
}

static void fill_table(const void *key, void *rows)
{
    const struct color_map *map = key;
    const struct shape grid = table_shape(map->inputs, map->table_points);
    const float *values = map->values + curve_values(map);
    for (size_t i = 0; i < (size_t)grid.width * (size_t)grid.height; i++)
        memcpy((float *)rows + 4 * i, values + 3 * i, 3 * sizeof(float));
}

void op_color_map(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
                  const struct color_map *map)
{
    const float *matrix = map->matrix;
    struct pass_desc pass = {
        .shader = op_shader(op, "color/map.glsl",
                            "#define SOURCE %d\n#define TARGET %d\n#define INPUTS %d\n"
                            "#define OUTPUTS %d\n#define ALPHA %d\n#define INPUT_CURVES %d\n"
                            "#define TABLE %d\n#define MATRIX %d\n#define OUTPUT_CURVES %d\n",
                            FRAGMA_F32, store_shape(target).type, map->inputs, map->outputs, alpha,
                            map->has_input_curves, map->table_points > 0, map->has_matrix,
                            map->has_output_curves),
        .inputs = {{"source", source, LAYOUT_PIXELS, footprint_blocks(1, 1)}},
        .outputs = {{target}},
        .uniforms = {UNIFORM_INTS("points", map->curve_points, map->table_points),
                     {"red", matrix, 3},
                     {"green", matrix + 3, 3},
                     {"blue", matrix + 6, 3}},
        .work = 12,
    };
    struct pass_input *input = &pass.inputs[1];
    if (map->curve_points)
        *input++ =
            (struct pass_input){"curves",
                                op_table(op, (struct shape){map->curve_points, 3, 4, FRAGMA_F32},
                                         fill_curves, map, map->bytes),
                                LAYOUT_PACKED};
    if (map->table_points)
        *input = (struct pass_input){
            "table",
            op_table(op, table_shape(map->inputs, map->table_points), fill_table, map, map->bytes),
            LAYOUT_PACKED};
    op_pass(op, &pass);
}
