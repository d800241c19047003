/* The prefilter of a cubic spline is recursive in SciPy. Its response dies away by a factor of 3.7
 * for each element, so here it is a short line of weights. */
#include "graph/filters/interpolate.h"

#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/checks.h"
#include "graph/filters/linear.h"
#include "graph/filters/options.h"
#include "graph/rules.h"
#include "graph/types.h"
#include "graph/views.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { OUTPUT, ORDER, MODE, CVAL, PREFILTER };

enum {
    PADDING = 12, /* What SciPy adds where a mode has no exact prefilter. */
    MOST_CUBIC_AXES = 7
};

static enum warp_mode read_mode(struct call *call, int parameter)
{
    const int choice =
        argument_choice(call, parameter,
                        "constant grid-constant nearest wrap reflect mirror grid-wrap grid-mirror");
    return choice > WARP_GRID_WRAP ? WARP_REFLECT : (enum warp_mode)choice;
}

/* An axis whose coordinates are just the indices of another needs no interpolation. Returns how
 * many do. Those that the caller has marked stay so. */
static int find_followers(struct warp *warp, bool exact)
{
    int count = warp->source.rank;
    for (int k = 0; k < warp->source.rank; k++) {
        int ones = 0, others = warp->offsets[k] != 0, one = 0;
        for (int j = 0; j < warp->target.rank; j++) {
            ones += warp->matrix[k][j] == 1;
            others += warp->matrix[k][j] != 1 && warp->matrix[k][j] != 0;
            one = warp->matrix[k][j] == 1 ? j : one;
        }
        if (exact && count > 1 && ones == 1 && !others &&
            warp->target.sides[one] <= warp->source.sides[k])
            warp->follows[k] = one;
        count -= warp->follows[k] >= 0;
    }
    /* Marked axes that came late may have taken the last. */
    for (int k = 0; !count; k++)
        if (warp->follows[k] >= 0) {
            warp->follows[k] = -1;
            count++;
        }
    return count;
}

static void check_reach(struct call *call, const struct warp *warp)
{
    for (int k = 0; k < warp->source.rank; k++) {
        double low = warp->offsets[k], high = low;
        for (int j = 0; j < warp->target.rank; j++) {
            const double span = warp->matrix[k][j] * (double)MAX(warp->target.sides[j] - 1, 0);
            *(span < 0 ? &low : &high) += span;
        }
        const double farthest = fmax(fmax(-low, high), (double)warp->source.sides[k]);
        if (!(farthest <= FARTHEST_COORDINATE))
            call_fail(call, 1, "coordinates along axis %d reach %.10g, and at most %d is possible",
                      k, farthest, FARTHEST_COORDINATE);
    }
}

static double spline_weights(const void *data, int64_t first, int64_t step, int64_t count)
{
    (void)data;
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += sqrt(3) * pow(sqrt(3) - 2, fabs((double)(first + i * step)));
    return total;
}

static fragma_node *build_prefiltered(struct builder *builder, fragma_node *x, struct warp *warp,
                                      double cval, fragma_type work)
{
    const enum warp_mode mode = warp->mode;
    const bool pads = mode == WARP_NEAREST || mode == WARP_GRID_CONSTANT;
    const struct border padding = {mode == WARP_NEAREST ? EXTEND_NEAREST : EXTEND_CONSTANT, cval};
    const struct border border = {mode == WARP_GRID_WRAP                         ? EXTEND_WRAP
                                  : mode == WARP_NEAREST || mode == WARP_REFLECT ? EXTEND_REFLECT
                                                                                 : EXTEND_MIRROR};
    const int64_t reach = work == FRAGMA_F64 ? 30 : 14;
    struct cascade cascade = {0};
    for (int k = 0; k < warp->source.rank; k++) {
        if (warp->follows[k] >= 0)
            continue;
        if (pads) {
            warp->source.sides[k] += (int64_t)2 * PADDING;
            warp->offsets[k] += PADDING;
            x = build_extended(builder, build_working(builder, x, work), k, -PADDING,
                               warp->source.sides[k], padding);
        }
        cascade.links[cascade.count++] =
            (struct link){pattern_line(builder, &warp->source, k, border.extension,
                                       (struct offsets){-reach, reach}, spline_weights, NULL),
                          border};
    }
    return build_cascade(builder, x, &cascade, work);
}

static void record_warp(struct opaque_call *call)
{
    call->results[0] = warp_record(call->op, call->data, call->operands[0],
                                   call->node->operand_count > 1 ? call->operands + 1 : NULL);
}

static fragma_node *build_warp(struct call *call, fragma_node *x, struct warp *warp,
                               fragma_node *coordinates)
{
    static const struct opaque kind = {"interpolation", record_warp};
    static const struct limits limits = {-FARTHEST_COORDINATE, FARTHEST_COORDINATE,
                                         "the coordinate", "cannot be wrapped or reflected"};
    struct builder *builder = call->builder;
    fragma_node *operands[1 + FRAGMA_MAX_RANK] = {x};
    const int count = coordinates ? warp->source.rank : 0;
    if (coordinates) {
        coordinates = build_cast(
            builder, coordinates,
            rules_real_type(builder, &coordinates, 1) == FRAGMA_F64 ? FRAGMA_F64 : FRAGMA_F32);
        if (warp->mode >= WARP_WRAP)
            coordinates = checked_within(call, 1, coordinates, &limits);
    }
    for (int k = 0; k < count; k++)
        operands[1 + k] = build_reshape(
            builder, build_slice(builder, coordinates, 0, k, 1, EDGE_NEVER), &warp->target);
    const struct array_spec spec = {warp->target, warp_result_type(warp->order, x->spec.type)};
    fragma_node *node =
        build_opaque(builder, &kind, warp, sizeof *warp, &spec, operands, 1 + count);
    if (type_is_float(spec.type))
        node->precise = spec.type == FRAGMA_F64;
    return node;
}

/* A picture stays one where its channels are left alone. */
static bool keeps_channels(const struct warp *warp)
{
    return warp->source.rank == 3 && warp->target.rank == 3 && warp->follows[2] == 2 &&
           warp->source.sides[2] == warp->target.sides[2] && dims_are_picture(&warp->target);
}

fragma_node *build_interpolation(struct call *call, int output, fragma_node *x, struct warp warp,
                                 fragma_node *coordinates)
{
    struct builder *builder = call->builder;
    fragma_node *input = x;
    const fragma_type given = x->spec.type, asked = argument_output(call, output + OUTPUT);
    const int64_t order = argument_integer(call, output + ORDER);
    const bool prefilters = argument_truth(call, output + PREFILTER) && order == 3;
    const bool copies = !order && (!asked || asked == given);
    warp.order = (int)CLAMP(order, 0, 3);
    warp.mode = read_mode(call, output + MODE);
    warp.source = x->spec.dims;
    double cval = argument_real(call, output + CVAL);
    if (order != 0 && order != 1 && order != 3)
        return call_fail(call, output + ORDER, "order must be 0, 1 or 3, not %" PRId64, order);
    if (!warp.source.rank || (!node_count(x) && dims_count(&warp.target)))
        return call_fail(call, 0, "an array of the shape %s cannot be interpolated",
                         dims_name(&warp.source).text);
    if (find_followers(&warp, order < 3 || prefilters) > MOST_CUBIC_AXES && order == 3)
        return call_fail(call, output + ORDER, "order 3 takes %d dimensions at most",
                         MOST_CUBIC_AXES);
    check_reach(call, &warp);
    struct outcome outcome = outcome_for(builder, x, asked, x->range, false);
    outcome.type = copies ? given : outcome.type;
    if (builder->status || !dims_count(&warp.target))
        return build_broadcast(builder, build_constant(builder, outcome.type, 0), &warp.target);
    if (copies) {
        cval = held_value(
            call, output + CVAL, given,
            (struct border){warp.mode <= WARP_GRID_CONSTANT ? EXTEND_CONSTANT : EXTEND_NEAREST,
                            cval});
        x = build_cast(builder, x, stencil_type_for(given));
    } else if (prefilters) {
        x = build_prefiltered(builder, x, &warp, cval, outcome.work);
    } else if (!order || outcome.work == FRAGMA_F64 || !is_narrow_integer(given)) {
        x = build_working(builder, x, outcome.work);
    }
    if (warp.mode <= WARP_GRID_CONSTANT)
        warp.outside = element_bits(warp_result_type(warp.order, x->spec.type), cval);
    x = build_warp(call, x, &warp, coordinates);
    x = build_outcome(builder, copies ? build_cast(builder, x, given) : x, input, &outcome);
    if (!builder->status)
        x->spec.alpha = keeps_channels(&warp) && x->spec.type != FRAGMA_BOOL ? input->spec.alpha
                                                                             : FRAGMA_ALPHA_NONE;
    return x;
}
