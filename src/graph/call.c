#include "graph/call.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Keywords that NumPy and the array API spell differently. */
static const char *const synonyms[][2] = {
    {"x", "a"},       {"correction", "ddof"}, {"newshape", "shape"}, {"a_min", "min"},
    {"a_max", "max"}, {"axes", "axis"},       {"axis", "axes"},      {"repetitions", "reps"}};

/* Which parameters take the arguments that no other does, or -1. */
struct binding {
    int rest, keywords;
    bool bound[MAX_PARAMETERS];
};

/* Digits with an optional sign and fraction, read without regard to the locale. */
static fragma_argument read_number(const char *text)
{
    char *end;
    const long long whole = strtoll(text, &end, 10);
    if (*end != '.')
        return (fragma_argument)FRAGMA_INTEGER(whole);
    double digits = (double)llabs(whole), scale = *text == '-' ? -1 : 1;
    for (end++; *end >= '0' && *end <= '9'; end++) {
        digits = digits * 10 + (*end - '0');
        scale *= 10;
    }
    return (fragma_argument)FRAGMA_REAL(digits / scale);
}

static void read_default(const char *text, size_t length, struct parameter *parameter)
{
    if (*text == '\'') {
        memcpy(parameter->text, text + 1, MIN(length - 2, sizeof parameter->text - 1));
        parameter->value = (fragma_argument)FRAGMA_STRING(parameter->text);
    } else if (*text == 'T' || *text == 'F') {
        parameter->value = (fragma_argument)FRAGMA_TRUTH(*text == 'T');
    } else if (*text != 'N') {
        parameter->value = read_number(text);
    }
}

static void read_parameters(struct call *call, struct binding *binding)
{
    for (const char *at = call->function->parameters; *at; at += strspn(at, ", ")) {
        const int index = call->parameter_count++;
        const size_t stars = strspn(at, "*");
        struct parameter *parameter = &call->parameters[index];
        *parameter = (struct parameter){at + stars, (int)strcspn(at + stars, "=,"), -1};
        at = parameter->name + parameter->name_length;
        const size_t length = strcspn(at, ",");
        if (length)
            read_default(at + 1, length - 1, parameter);
        if (stars) {
            parameter->value.kind = FRAGMA_ARGUMENT_LIST;
            *(stars == 1 ? &binding->rest : &binding->keywords) = index;
        }
        binding->bound[index] = length || stars;
        at += length;
    }
}

static int find_exactly(const struct call *call, const struct binding *binding, const char *name)
{
    for (int i = 0; i < call->parameter_count; i++) {
        const struct parameter *parameter = &call->parameters[i];
        const size_t length = (size_t)parameter->name_length;
        if (i != binding->rest && i != binding->keywords &&
            !strncmp(parameter->name, name, length) && !name[length])
            return i;
    }
    return -1;
}

static int find_keyword(const struct call *call, const struct binding *binding, const char *name)
{
    int found = find_exactly(call, binding, name);
    for (size_t i = 0; i < COUNT_OF(synonyms) && found < 0 && binding->keywords < 0; i++)
        if (!strcmp(name, synonyms[i][0]))
            found = find_exactly(call, binding, synonyms[i][1]);
    return found < 0 ? binding->keywords : found;
}

static int find_position(const struct call *call, const struct binding *binding, int position)
{
    if (binding->rest >= 0 && position >= binding->rest)
        return binding->rest;
    return position < call->parameter_count && position != binding->keywords ? position : -1;
}

/* `spare` has room for the arguments that **name takes. */
static fragma_status bind_one(struct call *call, struct binding *binding,
                              const fragma_argument *arguments, int position,
                              fragma_argument *spare)
{
    const struct function *function = call->function;
    const fragma_argument *argument = &arguments[position];
    if (!argument->name && position && argument[-1].name)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a positional argument follows a keyword argument");
    const int index = argument->name ? find_keyword(call, binding, argument->name)
                                     : find_position(call, binding, position);
    if (index < 0 && argument->name)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s(%s) has no parameter %s", function->name,
                    function->parameters, argument->name);
    if (index < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s(%s) is given too many arguments", function->name,
                    function->parameters);
    struct parameter *parameter = &call->parameters[index];
    if (index == binding->keywords) {
        spare[parameter->value.count++] = *argument;
        parameter->value.as.items = spare;
    } else if (index == binding->rest) {
        parameter->value.count++;
        parameter->value.as.items = &arguments[index];
    } else if (parameter->given >= 0) {
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s() is given %s twice", function->name,
                    argument->name);
    } else {
        parameter->value = *argument;
    }
    parameter->given = position;
    binding->bound[index] = true;
    return FRAGMA_OK;
}

static fragma_status bind(struct call *call, const fragma_argument *arguments, int count,
                          fragma_argument **spare)
{
    struct binding binding = {-1, -1};
    read_parameters(call, &binding);
    if (binding.keywords >= 0 && !(*spare = calloc((size_t)count + 1, sizeof **spare)))
        return FAIL_MEMORY();
    for (call->culprit = 0; call->culprit < count; call->culprit++)
        TRY(bind_one(call, &binding, arguments, call->culprit, *spare));
    call->culprit = -1;
    for (int i = 0; i < call->parameter_count; i++)
        if (!binding.bound[i])
            return FAIL(FRAGMA_ERROR_ARGUMENT, "%s(%s) needs %.*s", call->function->name,
                        call->function->parameters, call->parameters[i].name_length,
                        call->parameters[i].name);
    return FRAGMA_OK;
}

fragma_node *call_build(struct builder *builder, const struct function *function,
                        const fragma_argument *arguments, int count, int32_t *culprit)
{
    struct call call = {.builder = builder, .function = function, .culprit = -1};
    fragma_argument *spare = NULL;
    fragma_node *node = NULL;
    if (!builder->status && build_check(builder, bind(&call, arguments, count, &spare)))
        node = function->build(&call);
    free(spare);
    if (culprit)
        *culprit = call.culprit;
    return builder->status ? build_fail(builder, "%s", "") : node;
}

fragma_node *call_fail(struct call *call, int parameter, const char *format, ...)
{
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    if (!call->builder->status)
        call->culprit = call->parameters[parameter].given;
    fragma_node *node = build_fail(call->builder, "%s: %s", call->function->name,
                                   message.failed ? format : message.data);
    free(message.data);
    return node;
}
