/* Filters for pictures, which keep channels apart and weigh colours by alpha. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/filters/linear.h"
#include "graph/filters/options.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <math.h>

enum { A, SIGMA, AMOUNT };

static fragma_node *build_blurred(struct call *call, fragma_node *x, fragma_type output)
{
    struct cascade cascade = {0};
    for (int axis = 0; axis < 2; axis++) {
        const double sigma = item_extent(call, SIGMA, item_for_axis(call, SIGMA, axis, 2));
        cascade_add_gaussian(call->builder, &cascade, &x->spec.dims, axis, sigma, 0,
                             floor(4 * sigma + 0.5), (struct border){EXTEND_REFLECT});
    }
    return build_cascade(call->builder, x, &cascade, output);
}

static fragma_node *alpha_of(struct builder *builder, fragma_node *x)
{
    return build_slice(builder, x, 2, x->spec.dims.sides[2] - 1, 1, EDGE_NEVER);
}

/* The colours of one picture with the alpha of another. */
static fragma_node *with_alpha(struct builder *builder, fragma_node *colours, fragma_node *other)
{
    const struct dims *dims = &other->spec.dims;
    fragma_node *last = build_bits(builder, FRAGMA_I64, (uint64_t)(dims->sides[2] - 1));
    fragma_node *is_colour =
        build_test(builder, &map_less, NODES(build_coordinate(builder, dims, 2), last));
    return build_select(builder, is_colour, colours, other);
}

/* Blurs real values with alpha, and gives straight colours. Where nothing is visible they are 0. */
static fragma_node *blur_by_alpha(struct call *call, fragma_node *x, fragma_alpha alpha)
{
    struct builder *builder = call->builder;
    if (alpha == FRAGMA_ALPHA_STRAIGHT)
        x = with_alpha(builder, build_function(builder, "multiply", NODES(x, alpha_of(builder, x))),
                       x);
    x = build_blurred(call, x, x->spec.type);
    fragma_node *cover = alpha_of(builder, x), *zero = build_constant(builder, x->spec.type, 0);
    fragma_node *colours =
        build_select(builder, build_test(builder, &map_equal, NODES(cover, zero)), zero,
                     build_function(builder, "divide", NODES(x, cover)));
    return with_alpha(builder, colours, x);
}

static fragma_node *blur(struct call *call)
{
    fragma_node *x = argument_picture(call, A, 2);
    if (call->builder->status || x->spec.alpha != FRAGMA_ALPHA_STRAIGHT)
        return build_blurred(call, x, FRAGMA_TYPE_DEFAULT);
    const struct outcome outcome = outcome_for(call->builder, x, 0, x->range, false);
    fragma_node *real = build_working(call->builder, x, outcome.work);
    return build_outcome(call->builder, blur_by_alpha(call, real, x->spec.alpha), x, &outcome);
}

static fragma_node *sharpen(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_picture(call, A, 2);
    const double amount = item_extent(call, AMOUNT, &call->parameters[AMOUNT].value);
    const fragma_alpha alpha = x->spec.alpha;
    const struct outcome outcome = outcome_for(builder, x, 0, x->range, false);
    fragma_node *real = build_working(builder, x, outcome.work);
    fragma_node *soft =
        alpha ? blur_by_alpha(call, real, alpha) : build_blurred(call, x, outcome.work);
    if (alpha == FRAGMA_ALPHA_PREMULTIPLIED)
        soft = build_function(builder, "multiply", NODES(soft, alpha_of(builder, real)));
    fragma_node *detail = build_function(builder, "subtract", NODES(real, soft));
    detail = build_function(builder, "multiply", NODES(detail, build_real(builder, amount)));
    fragma_node *sharp = build_function(builder, "add", NODES(real, detail));
    if (alpha == FRAGMA_ALPHA_PREMULTIPLIED && type_is_integer(x->spec.type))
        sharp = build_function(builder, "minimum", NODES(sharp, alpha_of(builder, real)));
    return build_outcome(builder, alpha ? with_alpha(builder, sharp, real) : sharp, x, &outcome);
}

static const struct function functions[] = {
    {"blur", "", "a, sigma", "A Gaussian blur of a picture, weighted by its alpha.", blur},
    {"sharpen", "", "a, sigma=1.0, amount=1.0",
     "An unsharp mask: a + amount * (a - blur(a, sigma)). Alpha stays as it is.", sharpen}};

const struct family blurring_family = {"Filters for pictures", functions, COUNT_OF(functions)};
