#include "effects/sizes.h"

#include "effects/size_expression.h"

#include <math.h>
#include <string.h>

/* Makes up for rounding, as in 100 * 0.29. */
#define NEARLY_WHOLE 1e-7

struct scope {
    const fragma_effect *effect;
    const struct effect_shader *shader;
    int line, width, height;
};

static bool find_value(const void *data, const char *name, double *value)
{
    const struct scope *scope = data;
    const bool is_width = strcmp(name, "WIDTH") == 0;
    if (is_width || strcmp(name, "HEIGHT") == 0) {
        *value = is_width ? scope->width : scope->height;
        return true;
    }
    const struct effect_variable *parameter =
        effect_find(scope->effect, scope->shader->number, FRAGMA_ROLE_UNIFORM, name);
    if (!parameter || !parameter->declared || parameter->shown.components != 1)
        return false;
    *value = parameter->current[0];
    return true;
}

/* With a NULL `side`, any value will do. */
static fragma_status evaluate(const struct scope *scope, const char *text, int *side)
{
    const char *path = scope->shader->info.path;
    double value;
    if (!text)
        return FRAGMA_OK;
    if (size_expression_evaluate(text, (struct size_names){find_value, scope}, &value))
        return FAIL_AT(path, scope->line, "in the size \"%.200s\", %s", text, fragma_last_error());
    if (side && !(value < INT32_MAX))
        return FAIL_AT(path, scope->line, "the size \"%.200s\" comes to %g", text, value);
    if (side)
        *side = (int)fmax(value + NEARLY_WHOLE, 1);
    return FRAGMA_OK;
}

fragma_status sizes_check(const fragma_effect *effect, const struct effect_shader *shader,
                          const struct effect_pass *pass)
{
    const struct scope scope = {effect, shader, pass->line};
    TRY(evaluate(&scope, pass->width, NULL));
    return evaluate(&scope, pass->height, NULL);
}

fragma_status sizes_evaluate(const fragma_effect *effect, const struct effect_shader *shader,
                             const struct effect_pass *pass, int *width, int *height)
{
    const struct scope scope = {effect, shader, pass->line, *width, *height};
    TRY(evaluate(&scope, pass->width, width));
    return evaluate(&scope, pass->height, height);
}
