#include "language/calls.h"

#include "base/numbers.h"
#include "base/status.h"
#include "language/scalars.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(text) (strcmp(name, text) == 0)
#define FAIL_VALUE(...) FAIL(FRAGMA_ERROR_ARGUMENT, __VA_ARGS__)

static void set(struct value *value, fragma_argument argument)
{
    argument.name = NULL;
    *value = (struct value){argument};
}

static fragma_argument as_operand(const struct value *value)
{
    fragma_argument operand =
        value->stands_for_first ? value->argument.as.items[0] : value->argument;
    operand.name = value->argument.name;
    return operand;
}

/* `*culprit` receives the index of the argument that is at fault, or -1. */
static fragma_status call_node(struct caller *caller, const char *name,
                               const fragma_argument *arguments, int count, int32_t *culprit,
                               struct value *result)
{
    fragma_call_desc desc = caller->rules;
    desc.arguments = arguments;
    desc.count = count;
    desc.culprit = culprit;
    fragma_node *node = NULL;
    TRY(fragma_node_call(caller->context, name, &desc, &node));
    set(result, (fragma_argument)FRAGMA_NODE(node));
    return heap_keep(&caller->heap, node);
}

static fragma_status call_table(struct caller *caller, const char *name, const struct value *values,
                                int count, struct value *result)
{
    fragma_argument *arguments = malloc(((size_t)count + 1) * sizeof *arguments);
    if (!arguments)
        return FAIL_MEMORY();
    for (int i = 0; i < count; i++)
        arguments[i] = as_operand(&values[i]);
    int32_t culprit = -1;
    const fragma_status status = call_node(caller, name, arguments, count, &culprit, result);
    if (status && culprit >= 0 && culprit < count)
        caller->place = values[culprit].place;
    free(arguments);
    return status;
}

fragma_status call_list(struct caller *caller, struct value *values, int count, bool is_tuple)
{
    fragma_argument list, *items;
    TRY(list_begin(&caller->heap, count, &list, &items));
    size_t *places = arena_allocate(&caller->heap.arena, (size_t)count * sizeof *places);
    if (!places)
        return FAIL_MEMORY();
    for (int i = 0; i < count; i++) {
        items[i] = as_operand(&values[i]);
        places[i] = values[i].place;
    }
    *values = (struct value){list, .item_places = places, .is_tuple = is_tuple};
    return list_finish(&caller->heap, &list);
}

fragma_status call_as_node(struct caller *caller, struct value *value)
{
    const fragma_argument operand = as_operand(value);
    if (operand.kind == FRAGMA_ARGUMENT_NODE) {
        set(value, operand);
        return FRAGMA_OK;
    }
    if (operand.kind != FRAGMA_ARGUMENT_LIST && !scalar_is_number(&operand))
        return FAIL_VALUE("this is neither an array nor a number");
    return call_table(caller, "asarray", value, 1, value);
}

static bool is_mask(const struct value *value)
{
    fragma_node_info info = {sizeof info};
    if (value->argument.kind == FRAGMA_ARGUMENT_NODE)
        return !fragma_node_get_info(value->argument.as.node, &info) && info.type == FRAGMA_BOOL;
    return value->argument.kind == FRAGMA_ARGUMENT_BOOL;
}

/* Python's `and`, `or`, `not` and `x if condition else y`, which NumPy refuses for arrays. */
static fragma_status call_logic(struct caller *caller, const char *name, struct value *values)
{
    const fragma_argument *condition = &values[IS("if")].argument;
    if (scalar_is_number(condition)) {
        const bool holds = scalar_real(condition) != 0;
        if (IS("not"))
            set(values, (fragma_argument)FRAGMA_TRUTH(!holds));
        else
            values[0] = values[IS("if") ? 2 * !holds : holds == IS("and")];
        return FRAGMA_OK;
    }
    if (IS("if"))
        return call_table(caller, "where", (struct value[]){values[1], values[0], values[2]}, 3,
                          values);
    if (IS("not"))
        return call_table(caller, "logical_not", values, 1, values);
    if (!is_mask(&values[0]) || !is_mask(&values[1]))
        return FAIL_VALUE("'%s' joins masks, such as x > 0; logical_%s() takes any arrays", name,
                          name);
    return call_table(caller, IS("and") ? "logical_and" : "logical_or", values, 2, values);
}

fragma_status call_operator(struct caller *caller, const char *name, struct value *values,
                            int count)
{
    if (IS("and") || IS("or") || IS("not") || IS("if"))
        return call_logic(caller, name, values);
    const fragma_argument operands[] = {as_operand(values), as_operand(&values[count - 1])};
    const bool first_is_list = operands[0].kind == FRAGMA_ARGUMENT_LIST;
    const fragma_argument *list = &operands[!first_is_list], *other = &operands[first_is_list];
    const bool is_tuple = values[!first_is_list && count > 1].is_tuple;
    fragma_argument result = FRAGMA_NONE;
    if (scalar_is_number(list) && scalar_is_number(other))
        TRY(scalar_apply(name, operands, count, &result));
    else if (list->kind == FRAGMA_ARGUMENT_LIST && IS("add") && other->kind == list->kind)
        TRY(list_join(&caller->heap, list, 1, other, &result));
    else if (list->kind == FRAGMA_ARGUMENT_LIST && IS("multiply") &&
             other->kind == FRAGMA_ARGUMENT_INTEGER)
        TRY(list_join(&caller->heap, list, other->as.integer, NULL, &result));
    if (!result.kind)
        return call_table(caller, name, values, count, values);
    *values = (struct value){result, .is_tuple = is_tuple};
    return FRAGMA_OK;
}

/* float32(x), and Python's int(x) and float(x), which keep a number a number. */
static fragma_status call_type(struct caller *caller, const char *name, fragma_argument type,
                               struct value *values, int count)
{
    if (count != 1 || values->argument.name)
        return FAIL_VALUE("%s() takes one value", name);
    if (!scalar_is_number(&values->argument) || !(IS("int") || IS("float")))
        return call_table(caller, "astype", (struct value[]){*values, {type, caller->place}}, 2,
                          values);
    const double real = scalar_real(&values->argument);
    if (IS("float"))
        set(values, (fragma_argument)FRAGMA_REAL(real));
    else if (values->argument.kind == FRAGMA_ARGUMENT_INTEGER)
        return FRAGMA_OK;
    else if (fabs(real) < 0x1p63)
        set(values, (fragma_argument)FRAGMA_INTEGER((int64_t)real));
    else
        return FAIL(FRAGMA_ERROR_OVERFLOW, "%g does not fit i64", real);
    return FRAGMA_OK;
}

/* Functions that give a tuple in NumPy, and those of the table that give its items. */
static const struct tuple_function {
    const char *name, *parts[4];
} tuple_functions[] = {
    {"histogram", {"histogram", "histogram_bin_edges"}},
    {"unique_counts", {"unique_values", "unique_counts"}},
    {"unique_inverse", {"unique_values", "unique_inverse"}},
    {"unique_all", {"unique_values", "unique_indices", "unique_inverse", "unique_counts"}}};

static fragma_status call_for_tuple(struct caller *caller, const struct tuple_function *function,
                                    struct value *values, int count)
{
    struct value parts[COUNT_OF(function->parts)];
    int made = 0;
    for (; made < (int)COUNT_OF(parts) && function->parts[made]; made++)
        TRY(call_table(caller, function->parts[made], values, count, &parts[made]));
    TRY(call_list(caller, parts, made, true));
    *values = parts[0];
    values->stands_for_first = !strcmp(function->name, function->parts[0]);
    return FRAGMA_OK;
}

/* As in NumPy, an array for each axis. */
static fragma_status call_nonzero(struct caller *caller, struct value *values, int count)
{
    struct value rows, parts[FRAGMA_MAX_RANK];
    fragma_node_info info = {sizeof info};
    TRY(call_table(caller, "nonzero", values, count, &rows));
    TRY(fragma_node_get_info(rows.argument.as.node, &info));
    for (int axis = 0; axis < info.shape[0]; axis++)
        TRY(call_table(caller, "getitem",
                       (struct value[]){rows, {FRAGMA_INTEGER(axis), caller->place}}, 2,
                       &parts[axis]));
    TRY(call_list(caller, parts, (int)info.shape[0], true));
    *values = parts[0];
    return FRAGMA_OK;
}

/* Makes a relative path start from the folder of the text's file. */
static fragma_status resolve_path(struct caller *caller, fragma_argument *argument)
{
    const char *file = caller->path, *path = argument->as.string;
    size_t folder = !file || path[0] == '/' || (path[0] && path[1] == ':') ? 0 : strlen(file);
    while (folder && !strchr("/\\", file[folder - 1]))
        folder--;
    if (!folder)
        return FRAGMA_OK;
    const size_t size = folder + strlen(path) + 1;
    char *joined = arena_allocate(&caller->heap.arena, size);
    if (!joined)
        return FAIL_MEMORY();
    (void)snprintf(joined, size, "%.*s%s", (int)folder, file, path);
    argument->as.string = joined;
    return FRAGMA_OK;
}

fragma_status call_function(struct caller *caller, const char *name, struct value *values,
                            int count)
{
    fragma_argument type;
    if (constant_find(name, &type) && type.kind == FRAGMA_ARGUMENT_TYPE)
        return call_type(caller, name, type, values, count);
    if (IS("shape") || IS("size") || IS("ndim") || IS("len")) {
        if (count != 1 || values->argument.name)
            return FAIL_VALUE("%s() takes one value", name);
        if (!IS("len") || values->argument.kind != FRAGMA_ARGUMENT_LIST)
            return call_attribute(caller, name, values);
        set(values, (fragma_argument)FRAGMA_INTEGER(values->argument.count));
        return FRAGMA_OK;
    }
    for (size_t i = 0; i < COUNT_OF(tuple_functions); i++)
        if (IS(tuple_functions[i].name))
            return call_for_tuple(caller, &tuple_functions[i], values, count);
    if (IS("nonzero") || (IS("where") && count == 1))
        return call_nonzero(caller, values, count);
    if (IS("shader") && count && values->argument.kind == FRAGMA_ARGUMENT_STRING)
        TRY(resolve_path(caller, &values->argument));
    return call_table(caller, name, values, count, values);
}

fragma_status call_method(struct caller *caller, const char *name, struct value *values, int count)
{
    /* x.reshape(2, 3) is reshape(x, (2, 3)). */
    if ((IS("reshape") || IS("transpose")) && count > 2 && !values[count - 1].argument.name) {
        const size_t place = values[1].place;
        TRY(call_list(caller, values + 1, count - 1, true));
        values[1].place = place;
        count = 2;
    }
    return call_function(caller, IS("flatten") ? "ravel" : name, values, count);
}

fragma_status call_attribute(struct caller *caller, const char *name, struct value *values)
{
    TRY(call_as_node(caller, values));
    if (IS("T") || IS("mT"))
        return call_table(caller, IS("T") ? "transpose" : "matrix_transpose", values, 1, values);
    fragma_argument result;
    TRY(node_attribute(&caller->heap, values->argument.as.node, name, &result));
    if (!result.kind)
        return FAIL_VALUE("an array has the attributes T, mT, shape, size, ndim and dtype; "
                          "a function needs brackets: .%s()",
                          name);
    *values = (struct value){result, .is_tuple = true};
    return FRAGMA_OK;
}

fragma_status call_index(struct caller *caller, struct value *values)
{
    const struct value whole = values[0], index = values[1];
    const fragma_argument_kind kind = index.argument.kind;
    caller->place = index.place;
    if (whole.argument.kind == FRAGMA_ARGUMENT_LIST &&
        (kind == FRAGMA_ARGUMENT_INTEGER || kind == FRAGMA_ARGUMENT_SLICE)) {
        *values = (struct value){.is_tuple = whole.is_tuple && kind == FRAGMA_ARGUMENT_SLICE};
        return list_index(&caller->heap, &whole.argument, &index.argument, &values->argument);
    }
    if (kind != FRAGMA_ARGUMENT_LIST || !index.is_tuple)
        return call_table(caller, "getitem", values, 2, values);
    fragma_argument array = as_operand(&whole), all;
    TRY(list_join(&caller->heap, &(fragma_argument){.count = 1, .as.items = &array}, 1,
                  &index.argument, &all));
    int32_t culprit = -1;
    const fragma_status status =
        call_node(caller, "getitem", all.as.items, all.count, &culprit, values);
    if (status && culprit > 0 && index.item_places)
        caller->place = index.item_places[culprit - 1];
    return status;
}
