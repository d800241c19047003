/* The language of eval: parsing a text, and building its nodes. */
#include "fuzz/support/fuzz.h"

#include "base/text.h"

#include <fragma/fragma.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fragma_context *context;
static fragma_input inputs[] = {{"a"}, {"b"}, {0}};

static void require(bool condition, const char *what, const char *text)
{
    if (condition)
        return;
    fprintf(stderr, "%s\nThe text: %s\nThe last error: %s\n", what, text, fragma_last_error());
    abort();
}

static void close_context(void)
{
    fragma_context_destroy(context);
}

static void open_context(void)
{
    require(!fragma_context_create(NULL, &context) && !atexit(close_context) &&
                !fragma_array_create(
                    context,
                    FRAGMA_DESC(array, .width = 5, .height = 4, .channels = 3, .type = FRAGMA_U8),
                    &inputs[0].array) &&
                !fragma_array_create(context, FRAGMA_DESC(array, .width = 3), &inputs[1].array),
            "there is no context", "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!context)
        open_context();
    char *text = string_copy_part((const char *)data, size);
    require(text != NULL, "out of memory", "");
    fragma_expression *expression = NULL;
    fragma_node *node = NULL;
    const fragma_argument number = FRAGMA_INTEGER(3, .name = "n");
    fragma_status status =
        fragma_expression_create(FRAGMA_DESC(expression, .text = text), &expression);
    /* Only shader() reads files. */
    if (!status && !strstr(text, "shader"))
        status = fragma_expression_build(
            context, expression,
            FRAGMA_DESC(eval, .inputs = inputs, .arguments = &number, .count = 1), NULL, 1, &node);
    const char *message = fragma_last_error();
    if (status)
        require((status == FRAGMA_ERROR_ARGUMENT || status == FRAGMA_ERROR_OVERFLOW) && !node &&
                    message[strlen(message) - 1] == '^',
                "a refusal does not point at its place", text);
    fragma_node_destroy(node);
    fragma_expression_destroy(expression);
    free(text);
    return 0;
}
