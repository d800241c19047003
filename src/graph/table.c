#include "graph/table.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "base/text.h"

#include <string.h>

static const struct family *const families[] = {
#define FAMILY(name) &name##_family,
#include "graph/families.def" /* NOLINT(readability-duplicate-include) */
#undef FAMILY
};

/* NULL past the last. */
static const struct function *function_at(size_t index, const struct family **family)
{
    for (size_t i = 0; i < COUNT_OF(families); index -= families[i++]->count) {
        *family = families[i];
        if (index < families[i]->count)
            return &families[i]->functions[index];
    }
    return NULL;
}

static bool has_alias(const struct function *function, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = function->aliases; length && (at = strstr(at, name)); at++)
        if ((at == function->aliases || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return !strchr(name, ' ');
    return false;
}

static const struct function *find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const struct function *function = families[i]->functions;
             function < families[i]->functions + families[i]->count; function++)
            if (!strcmp(function->name, name) || (*function->aliases && has_alias(function, name)))
                return function;
    return NULL;
}

static fragma_node *fail_unknown(struct builder *builder, const char *name)
{
    const struct family *family;
    const struct function *function, *nearest = NULL;
    size_t least = MIN(strlen(name) / 3 + 1, 3);
    for (size_t i = 0; (function = function_at(i, &family)); i++) {
        const size_t distance = string_distance(name, function->name);
        if (distance < least) {
            least = distance;
            nearest = function;
        }
    }
    if (nearest)
        return build_fail(builder, "there is no function %s; did you mean %s?", name,
                          nearest->name);
    return build_fail(builder, "there is no function %s", name);
}

fragma_node *build_call(struct builder *builder, const char *name, const fragma_call_desc *desc)
{
    const struct function *function = find(name);
    return function ? call_build(builder, function, desc->arguments, desc->count, desc->culprit)
                    : fail_unknown(builder, name);
}

fragma_node *build_function(struct builder *builder, const char *name, fragma_node *const *nodes,
                            int count)
{
    fragma_argument arguments[MAX_PARAMETERS];
    for (int i = 0; i < count; i++)
        arguments[i] = (fragma_argument)FRAGMA_NODE(nodes[i]);
    return build_call(builder, name, FRAGMA_DESC(call, .arguments = arguments, .count = count));
}

fragma_status fragma_node_call(fragma_context *context, const char *function,
                               const fragma_call_desc *desc, fragma_node **node)
{
    REQUIRE(node);
    *node = NULL;
    REQUIRE(context);
    REQUIRE(function);
    fragma_call_desc options;
    TRY(READ_DESC(options, desc));
    if (options.culprit)
        *options.culprit = -1;
    if (options.count < 0 || (options.count && !options.arguments))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d arguments are counted, and %s given", options.count,
                    options.arguments ? "some are" : "none is");
    if ((unsigned)options.rules > FRAGMA_RULES_ARRAY_API)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_rules", (int)options.rules);
    if (options.precision && options.precision != FRAGMA_F32 && options.precision != FRAGMA_F64)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the precision is f32 or f64, not %s",
                    fragma_type_name(options.precision));
    struct builder builder;
    builder_begin(&builder, context, options.rules, options.precision);
    return builder_end(&builder, build_call(&builder, function, &options), node);
}

int32_t fragma_function_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        count += families[i]->count;
    return (int32_t)count;
}

fragma_status fragma_function_get_info(int32_t index, fragma_function_info *info)
{
    const struct family *family = NULL;
    const struct function *function = function_at((size_t)index, &family);
    if (!function)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "there is no function number %d", index);
    const fragma_function_info all = {.name = function->name,
                                      .aliases = function->aliases,
                                      .parameters = function->parameters,
                                      .family = family->title,
                                      .summary = function->summary};
    return WRITE_SIZED(info, all);
}
