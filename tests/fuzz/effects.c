/* Takes any bytes through the readers of ISF, Shadertoy's JSON and gl-transitions, ISF's size
 * expressions, and the joining of a vertex shader. None needs GL. */
#include "fuzz/support/fuzz.h"

#include "effects/dialects.h"
#include "effects/size_expression.h"
#include "io/effects/isf.h"
#include "io/effects/toy.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "%s\nThe last error: %s\n", what, fragma_last_error());
    abort();
}

static bool succeeded(fragma_status status)
{
    const char *message = fragma_last_error();
    require(!status || ((status == FRAGMA_ERROR_SHADER || status == FRAGMA_ERROR_UNSUPPORTED) &&
                        strncmp(message, "fuzz.fs:", 8) == 0 && isdigit((unsigned char)message[8])),
            "a refusal has no file and line");
    return !status;
}

static bool find_any(const void *data, const char *name, double *value)
{
    (void)data;
    *value = (double)strlen(name);
    return *name;
}

static void evaluate(const char *expression)
{
    double value;
    if (expression)
        (void)size_expression_evaluate(expression, (struct size_names){find_any}, &value);
}

static void read_header(const char *text)
{
    struct effect_reading reading = {.shader = {.path = "fuzz.fs", .source = text}};
    if (succeeded(toy_is(text) ? toy_read(&reading) : isf_read(&reading))) {
        require(reading.pass_count && !reading.passes[reading.pass_count] &&
                    !reading.inputs[reading.input_count] &&
                    !reading.parameters[reading.parameter_count],
                "a list is not ended, or there is no pass");
        for (size_t i = 0; i < reading.pass_count; i++) {
            evaluate(reading.passes[i]->width);
            evaluate(reading.passes[i]->height);
        }
    }
    reading_free(&reading);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void free_code(const struct adapted_code *code)
{
    free(code->preamble.data);
    free(code->source.data);
    free(code->defaulted.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = string_copy_part((const char *)data, size);
    require(text != NULL, "out of memory");
    if (toy_is(text) || isf_is("fuzz.fs", text))
        read_header(text);
    struct adapted_code transition = {0}, joined = {0};
    if (transition_is(text) && succeeded(transition_adapt(&transition, "fuzz.fs", text)))
        require(count_lines(transition.source.data) == count_lines(text), "the lines have moved");
    isf_join_vertex(&joined, text, "fuzz.vs", text);
    evaluate(text);
    free_code(&transition);
    free_code(&joined);
    free(text);
    return 0;
}
