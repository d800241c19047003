#include "base/sized.h"
#include "base/status.h"
#include "base/text.h"
#include "language/build.h"
#include "language/parser.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct fragma_expression {
    size_t references;
    struct program program;
};

static fragma_status parse(struct program *program, const char *path, const char *text,
                           size_t length)
{
    const char *name = path ? path : "the text";
    if (length > MAX_TEXT_BYTES)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s is longer than %d bytes", name, MAX_TEXT_BYTES);
    if (strlen(text) != length)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "%s holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text", name);
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    program->text = arena_string(&program->arena, text, strlen(text));
    program->path = path ? arena_string(&program->arena, path, strlen(path)) : NULL;
    return program->text && (program->path || !path) ? program_parse(program) : FAIL_MEMORY();
}

static fragma_status parse_file(struct program *program, const char *path)
{
    struct text file = {0};
    fragma_status status = text_read_start(&file, path, MAX_TEXT_BYTES + 1);
    if (!status)
        status = parse(program, path, file.data ? file.data : "", file.length);
    free(file.data);
    return status;
}

fragma_status fragma_expression_create(const fragma_expression_desc *desc,
                                       fragma_expression **expression)
{
    REQUIRE(expression);
    *expression = NULL;
    fragma_expression_desc options;
    TRY(READ_DESC(options, desc));
    if (!options.text && !options.path)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an expression needs a path or a text");
    fragma_expression *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->references = 1;
    const fragma_status status =
        options.text ? parse(&made->program, options.path, options.text, strlen(options.text))
                     : parse_file(&made->program, options.path);
    if (status)
        fragma_expression_destroy(made);
    else
        *expression = made;
    return status;
}

fragma_expression *fragma_expression_retain(fragma_expression *expression)
{
    if (expression)
        expression->references++;
    return expression;
}

void fragma_expression_destroy(fragma_expression *expression)
{
    if (!expression || --expression->references)
        return;
    free(expression->program.instructions);
    arena_free(&expression->program.arena);
    free(expression);
}

static struct variable find_variable(const fragma_expression *expression, const char *name)
{
    const int number =
        expression && name ? program_find(&expression->program, name, strlen(name)) : -1;
    return number < 0 ? (struct variable){0} : expression->program.variables[number];
}

int fragma_expression_reads(const fragma_expression *expression, const char *name)
{
    return find_variable(expression, name).is_read;
}

int fragma_expression_assigns(const fragma_expression *expression, const char *name)
{
    return find_variable(expression, name).is_assigned;
}

fragma_status fragma_expression_build(fragma_context *context, const fragma_expression *expression,
                                      const fragma_eval_desc *desc, const char *const *names,
                                      int32_t count, fragma_node **nodes)
{
    REQUIRE(nodes);
    for (int32_t i = 0; i < count; i++)
        nodes[i] = NULL;
    REQUIRE(context);
    REQUIRE(expression);
    fragma_eval_desc options;
    TRY(READ_DESC(options, desc));
    if (count < 0 || options.count < 0 || (options.count && !options.arguments))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a count is negative, or its list is NULL");
    const fragma_status status =
        program_build(&expression->program, context, &options, names, count, nodes);
    for (int32_t i = 0; i < count && status; i++) {
        fragma_node_destroy(nodes[i]);
        nodes[i] = NULL;
    }
    return status;
}

fragma_status fragma_evaluate(fragma_context *context, const char *text,
                              const fragma_eval_desc *desc, fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(text);
    fragma_eval_desc options;
    TRY(READ_DESC(options, desc));
    fragma_expression *expression = NULL;
    TRY(fragma_expression_create(FRAGMA_DESC(expression, .text = text), &expression));
    fragma_node *node = NULL;
    fragma_status status = fragma_expression_build(context, expression, desc, NULL, 1, &node);
    fragma_expression_destroy(expression);
    if (!status)
        status =
            fragma_compute(context, &node, 1,
                           FRAGMA_DESC(compute, .job = options.job, .into = &options.into), result);
    fragma_node_destroy(node);
    return status;
}
