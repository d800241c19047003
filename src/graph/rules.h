/* The two sets of type rules, and arithmetic under them. Operands may have any types and shapes. */
#ifndef GRAPH_RULES_H
#define GRAPH_RULES_H

#include "graph/builder.h"

/* Whether integer results are checked and widened, rather than wrapped. */
static inline bool rules_are_exact(const struct builder *builder)
{
    return builder->rules == FRAGMA_RULES_EVAL;
}

/* The type of floating-point values that come from no array. */
fragma_type rules_default_real(const struct builder *builder);

/* The type that holds all of these nodes, and that of floating-point work on them. */
fragma_type rules_common_type(const struct builder *builder, fragma_node *const *nodes, int count);
fragma_type rules_real_type(const struct builder *builder, fragma_node *const *nodes, int count);

/* The type of a sum or product of its elements. */
fragma_type rules_total_type(const struct builder *builder, fragma_node *node);

/* Converts an operand to a type that the rules chose. Refuses a number that does not fit. */
fragma_node *build_promoted(struct builder *builder, fragma_node *node, fragma_type type);

/* A weak number with the type that it has by itself. Any other node as it is. */
fragma_node *build_strong(struct builder *builder, fragma_node *node);

/* A cast that the user asked for, which also decides the precision of later work. */
fragma_node *build_astype(struct builder *builder, fragma_node *node, fragma_type type);

/* A primitive on floats of this type. Those of f16 are worked on as f32. */
fragma_node *build_real_map(struct builder *builder, const struct primitive *primitive,
                            fragma_type type, fragma_node *const *operands, int count);

/* A primitive of graph/maps.h whose integer result may outgrow its operands, such as map_add. */
fragma_node *build_arithmetic(struct builder *builder, const struct primitive *primitive,
                              fragma_node *a, fragma_node *b);

/* One whose result has its operands' common type, such as map_minimum. */
fragma_node *build_bounded(struct builder *builder, const struct primitive *primitive,
                           fragma_node *a, fragma_node *b);

/* map_less, map_less_equal or map_equal. Exact between any integers. */
fragma_node *build_comparison(struct builder *builder, const struct primitive *primitive,
                              fragma_node *a, fragma_node *b);

fragma_node *build_where(struct builder *builder, fragma_node *condition, fragma_node *chosen,
                         fragma_node *otherwise);

#endif
