#include "ops/resize.h"

#include "base/sized.h"
#include "base/status.h"
#include "ops/resize_paths.h"
#include "plan/resize_size.h"

#include <string.h>

enum { LARGEST_KEPT_TABLE = 4 << 20 };

struct shader *resize_shader(struct op *op, const struct resize *resize, const char *file,
                             const struct store *from, const struct store *to, const char *more)
{
    const bool enters = from == resize->source, leaves = to == resize->target;
    const fragma_alpha alpha = enters || leaves ? resize->alpha : FRAGMA_ALPHA_NONE;
    /* Passes that would be the same share a shader. */
    const bool has_light = resize->alpha || resize->linear;
    return op_shader(op, file,
                     "#define SOURCE %d\n#define TARGET %d\n#define ENTERS %d\n#define LEAVES %d\n"
                     "#define LINEAR %d\n#define ALPHA %d\n#define ALPHA_CHANNEL %d\n%s",
                     enters ? store_shape(from).type : FRAGMA_F32,
                     leaves ? store_shape(to).type : FRAGMA_F32, enters && has_light,
                     leaves && has_light, resize->linear && (enters || leaves), alpha,
                     alpha ? store_shape(resize->source).channels - 1 : 0, more);
}

static struct store *table_store(struct op *op, const struct table_desc *table)
{
    if (shape_bytes(table->shape) <= LARGEST_KEPT_TABLE)
        return op_table(op, table->shape, table->fill, table->plan, table->plan_size);
    const size_t row_bytes = (size_t)shape_row_bytes(table->shape);
    struct table_reader *reader = op_allocate(op, sizeof *reader);
    void *plan = op_allocate(op, table->plan_size), *row = op_allocate(op, row_bytes);
    if (!op->status)
        *reader = (struct table_reader){
            table->fill_row, memcpy(plan, table->plan, table->plan_size), row_bytes, row};
    return op_stream(op, table->shape, table_read, reader);
}

struct pass_input resize_table(struct op *op, const char *name, const struct table_desc *table,
                               enum follows follows)
{
    return (struct pass_input){
        name, table_store(op, table), LAYOUT_PACKED, {.y = {follows, 1, 0, 0}}};
}

static fragma_status check_values(struct shape from, struct shape to,
                                  const fragma_resize_desc *desc, float *max_value)
{
    if (desc->linear && type_in_shader(from.type) != FRAGMA_F32)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "resizing in linear light needs u8, u16 or float values, not %s",
                    fragma_type_name(from.type));
    const int largest = type_unit(to.type);
    if (desc->max_value && (largest == 1 || desc->max_value < 0 || desc->max_value > largest))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "max_value cannot be %d for %s", desc->max_value,
                    fragma_type_name(to.type));
    *max_value = (float)(desc->max_value ? desc->max_value : largest);
    return FRAGMA_OK;
}

void op_resize(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
               const fragma_resize_desc *desc)
{
    const struct shape from = store_shape(source), to = store_shape(target);
    struct resize resize = {.source = source, .target = target};
    if (op->status || !op_check(op, resize_axes(from, to, desc, &resize.across, &resize.down)) ||
        !op_check(op, check_values(from, to, desc, &resize.max_value)))
        return;

    if (axis_is_unchanged(&resize.across) && axis_is_unchanged(&resize.down) &&
        from.type == to.type && !desc->max_value) {
        op_copy(op, source, target);
        return;
    }
    if (resize.across.filter == FRAGMA_FILTER_NEAREST &&
        resize.down.filter == FRAGMA_FILTER_NEAREST) {
        resize_nearest(op, &resize);
        return;
    }
    resize.linear = desc->linear != 0;
    if (from.channels % 2 == 0 && (alpha == FRAGMA_ALPHA_STRAIGHT || resize.linear))
        resize.alpha = alpha;
    if (!resize_strips(op, &resize, &resize.across, target))
        resize_pixels(op, &resize);
}

fragma_status resize_shape(const fragma_array *array, fragma_resize_desc desc, struct shape *shape)
{
    if (desc.into && !desc.width && !desc.height && desc.scale == 0) {
        desc.width = array_shape(desc.into).width;
        desc.height = array_shape(desc.into).height;
    }
    *shape = array_shape(array);
    return resize_size(*shape, &desc, shape);
}

/* Among these types the last pass converts by itself. */
static bool scales_as_in_gl(fragma_type type)
{
    return !type_is_wide(type) && type_in_shader(type) == FRAGMA_F32;
}

fragma_status fragma_resize(fragma_array *array, const fragma_resize_desc *desc,
                            fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(array);
    fragma_resize_desc wanted;
    TRY(READ_DESC(wanted, desc));
    struct shape shape;
    TRY(resize_shape(array, wanted, &shape));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(array), wanted.job));
    struct store *source = op_input(&op, array);
    if (wanted.filter != FRAGMA_FILTER_NEAREST || !wanted.into ||
        array_shape(wanted.into).type != shape.type)
        source = op_narrow(&op, source, "resize");
    shape.type = store_shape(source).type;
    if (wanted.into && scales_as_in_gl(shape.type) &&
        scales_as_in_gl(array_shape(wanted.into).type))
        shape.type = array_shape(wanted.into).type;
    struct store *target = op_result(&op, shape, array_alpha(array), wanted.into, result);
    op_resize(&op, source, target, array_alpha(array), &wanted);
    return op_end(&op);
}
