/* The functions of scipy.ndimage that interpolate. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/filters/interpolate.h"
#include "graph/filters/options.h"
#include "graph/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every axis is interpolated, and every coordinate is 0. */
static struct warp warp_to(const struct dims *target)
{
    return (struct warp){.target = *target, .follows = {-1, -1, -1, -1, -1, -1, -1, -1}};
}

static fragma_node *map_coordinates(struct call *call)
{
    enum { INPUT, COORDINATES, OUTPUT };
    fragma_node *x = argument_array(call, INPUT), *coordinates = argument_array(call, COORDINATES);
    struct dims target = coordinates->spec.dims;
    if (target.rank < 2 || target.sides[0] != x->spec.dims.rank)
        return call_fail(call, COORDINATES,
                         "coordinates has the shape %s, and needs an array for each of %d axes",
                         dims_name(&target).text, x->spec.dims.rank);
    memmove(target.sides, target.sides + 1, (size_t)--target.rank * sizeof *target.sides);
    return build_interpolation(call, OUTPUT, x, warp_to(&target), coordinates);
}

/* One number, or one for each axis. */
static void read_per_axis(struct call *call, int parameter, int rank, double *numbers)
{
    const fragma_argument number = item_as_number(&call->parameters[parameter].value);
    const bool plain = number.kind == FRAGMA_ARGUMENT_REAL && isfinite(number.as.real);
    struct dims dims = {0};
    fragma_type type;
    double *values = plain ? NULL : argument_values(call, parameter, &dims, &type);
    if (dims.rank > 1 || (dims.rank && dims.sides[0] != rank))
        call_fail(call, parameter,
                  "%.*s has the shape %s, and needs one number, or one for each of %d axes",
                  call->parameters[parameter].name_length, call->parameters[parameter].name,
                  dims_name(&dims).text, rank);
    for (int k = 0; k < rank && !call->builder->status; k++)
        numbers[k] = values ? values[dims.rank ? k : 0] : number.as.real;
    free(values);
}

/* Takes a diagonal, a matrix, or either form of one in homogeneous coordinates. */
static void read_matrix(struct call *call, int parameter, int rank, struct warp *warp)
{
    struct dims dims;
    fragma_type type;
    double *values = argument_values(call, parameter, &dims, &type);
    const int64_t rows = dims.sides[0], columns = dims.rank == 2 ? dims.sides[1] : rows;
    const bool homogeneous =
        dims.rank == 2 && columns == rank + 1 && (rows == rank || rows == columns);
    if (values && (dims.rank < 1 || dims.rank > 2 || rows - (homogeneous && rows > rank) != rank ||
                   columns - homogeneous != warp->target.rank))
        call_fail(call, parameter, "a matrix of the shape %s does not map %d dimensions to %d",
                  dims_name(&dims).text, warp->target.rank, rank);
    for (int k = 0; values && k < rank && !call->builder->status; k++) {
        for (int j = 0; j < warp->target.rank; j++)
            warp->matrix[k][j] = dims.rank == 2 ? values[k * columns + j] : k == j ? values[k] : 0;
        if (homogeneous)
            warp->offsets[k] = values[k * columns + rank];
    }
    for (int j = 0; values && rows > rank && j <= rank && !call->builder->status; j++)
        if (values[rank * columns + j] != (j == rank))
            call_fail(call, parameter,
                      "the last row of a homogeneous matrix must be zeros and then 1");
    free(values);
}

static fragma_node *affine_transform(struct call *call)
{
    enum { INPUT, MATRIX, OFFSET, OUTPUT_SHAPE, OUTPUT };
    fragma_node *x = argument_array(call, INPUT);
    const struct dims target =
        argument_is_none(call, OUTPUT_SHAPE) ? x->spec.dims : argument_shape(call, OUTPUT_SHAPE);
    struct warp warp = warp_to(&target);
    read_per_axis(call, OFFSET, x->spec.dims.rank, warp.offsets);
    read_matrix(call, MATRIX, x->spec.dims.rank, &warp);
    return build_interpolation(call, OUTPUT, x, warp, NULL);
}

static fragma_node *shift(struct call *call)
{
    enum { INPUT, SHIFT, OUTPUT };
    fragma_node *x = argument_array(call, INPUT);
    struct warp warp = warp_to(&x->spec.dims);
    read_per_axis(call, SHIFT, warp.target.rank, warp.offsets);
    for (int k = 0; k < warp.target.rank; k++) {
        warp.matrix[k][k] = 1;
        warp.offsets[k] = -warp.offsets[k];
    }
    return build_interpolation(call, OUTPUT, x, warp, NULL);
}

/* Exact at multiples of a right angle. */
static double sine_of_degrees(double degrees, int quarters_more)
{
    const double turn = fmod(degrees, 360), quarters = nearbyint(turn / 90);
    const double rest = (turn - 90 * quarters) * 0.017453292519943295;
    const int quadrant = ((int)quarters + quarters_more + 8) % 4;
    return (quadrant % 2 ? cos(rest) : sin(rest)) * (quadrant < 2 ? 1 : -1);
}

static fragma_node *rotate(struct call *call)
{
    enum { INPUT, ANGLE, AXES, RESHAPE, OUTPUT };
    fragma_node *x = argument_array(call, INPUT);
    const struct dims dims = x->spec.dims;
    const double angle = argument_real(call, ANGLE);
    int axes[FRAGMA_MAX_RANK] = {0, 1};
    if (dims.rank < 2)
        return call_fail(call, INPUT, "an array of the shape %s has no plane to turn",
                         dims_name(&dims).text);
    if (!argument_is_none(call, AXES) && argument_axes(call, AXES, dims.rank, axes) != 2)
        return call_fail(call, AXES, "axes must be two axes");
    if (!isfinite(angle))
        return call_fail(call, ANGLE, "angle must be finite, not %g", angle);
    const int plane[] = {MIN(axes[0], axes[1]), MAX(axes[0], axes[1])};
    const double cosine = sine_of_degrees(angle, 1), sine = sine_of_degrees(angle, 0);
    struct warp warp = warp_to(&dims);
    for (int k = 0; k < dims.rank; k++) {
        warp.matrix[k][k] = 1;
        warp.follows[k] = k == plane[0] || k == plane[1] ? -1 : k;
    }
    for (int i = 0; i < 2; i++) {
        const int own = plane[i], other = plane[1 - i];
        warp.matrix[own][own] = cosine;
        warp.matrix[own][other] = i ? -sine : sine;
        if (argument_truth(call, RESHAPE))
            warp.target.sides[own] = (int64_t)(fabs(cosine) * (double)dims.sides[own] +
                                               fabs(sine) * (double)dims.sides[other] + 0.5);
    }
    for (int i = 0; i < 2; i++) {
        const double *row = warp.matrix[plane[i]];
        warp.offsets[plane[i]] = ((double)(dims.sides[plane[i]] - 1) -
                                  (row[plane[0]] * (double)(warp.target.sides[plane[0]] - 1) +
                                   row[plane[1]] * (double)(warp.target.sides[plane[1]] - 1))) /
                                 2;
    }
    return build_interpolation(call, OUTPUT, x, warp, NULL);
}

#define SPLINE "output=None, order=3, mode='constant', cval=0.0, prefilter=True"

static const struct function functions[] = {
    {"map_coordinates", "", "input, coordinates, " SPLINE,
     "The values at these coordinates, whose first axis has an array for each axis of the input.",
     map_coordinates},
    {"affine_transform", "", "input, matrix, offset=0.0, output_shape=None, " SPLINE,
     "The values at matrix @ index + offset, for each index of the result.", affine_transform},
    {"rotate", "", "input, angle, axes=None, reshape=True, " SPLINE,
     "Turns anticlockwise by degrees, by default in the plane of the first two axes.", rotate},
    {"shift", "", "input, shift, " SPLINE, "Moves by any distance along each axis.", shift}};

const struct family warps_family = {"Interpolation", functions, COUNT_OF(functions)};
