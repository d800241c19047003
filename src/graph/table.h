/* The one table of functions, which C, the language of eval, Python and the docs all read. */
#ifndef GRAPH_TABLE_H
#define GRAPH_TABLE_H

#include "graph/call.h"

#define FAMILY(name) extern const struct family name##_family;
#include "graph/families.def"
#undef FAMILY

/* Calls a function by name, for one that is composed of others:
 *
 *     build_function(builder, "clip", NODES(x, build_integer(builder, 0), limit));
 *     build_call(builder, "sum", FRAGMA_CALL(FRAGMA_NODE(x), FRAGMA_INTEGER(-1, .name = "axis")));
 *
 * Each argument of NODES and FRAGMA_CALL is evaluated once. The builder's own rules apply. */
fragma_node *build_function(struct builder *builder, const char *name, fragma_node *const *nodes,
                            int count);
fragma_node *build_call(struct builder *builder, const char *name, const fragma_call_desc *desc);

#endif
