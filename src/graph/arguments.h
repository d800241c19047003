/* Reading the arguments of a call, by the position of their parameter. See graph/call.h. */
#ifndef GRAPH_ARGUMENTS_H
#define GRAPH_ARGUMENTS_H

#include "graph/call.h"

bool argument_is_none(const struct call *call, int parameter);

/* A node, a weak number, or a list of either. The second form never gives a weak number. */
fragma_node *argument_operand(struct call *call, int parameter);
fragma_node *argument_array(struct call *call, int parameter);

/* An array that is a picture, of `least_rank` dimensions or more. */
fragma_node *argument_picture(struct call *call, int parameter, int least_rank);

/* The arrays of a list, or the slices of an array along its first axis: at least one, for the
 * caller to free. NULL after a failure. */
fragma_node **argument_arrays(struct call *call, int parameter, int *count);

bool argument_truth(struct call *call, int parameter);
int64_t argument_integer(struct call *call, int parameter);
double argument_real(struct call *call, int parameter);

/* A type or its name. `fallback` stands for None. */
fragma_type argument_type(struct call *call, int parameter, fragma_type fallback);

/* The position of a string among choices that spaces separate. */
int argument_choice(struct call *call, int parameter, const char *choices);

/* One integer, or a list of up to FRAGMA_MAX_RANK, in the sides of a shape that is not checked. */
struct dims argument_integers(struct call *call, int parameter);
struct dims argument_shape(struct call *call, int parameter);

/* Negative axes count from the end. The second form takes a list without repeats, and gives the
 * count; None is every axis. The third gives the same as bits. */
int argument_axis(struct call *call, int parameter, int rank);
int argument_axes(struct call *call, int parameter, int rank, int axes[FRAGMA_MAX_RANK]);
unsigned argument_axis_set(struct call *call, int parameter, int rank);

/* The same for an item of a parameter's list. */
fragma_node *item_operand(struct call *call, int parameter, const fragma_argument *item);
int64_t item_integer(struct call *call, int parameter, const fragma_argument *item);
double item_real(struct call *call, int parameter, const fragma_argument *item);
int item_axis(struct call *call, int parameter, int64_t axis, int rank);

/* A node that is a constant as the number that it stands for. Any other item as it is. */
fragma_argument item_as_number(const fragma_argument *item);

#endif
