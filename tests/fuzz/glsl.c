/* The shader reader, and the reader of drivers' logs. */
#include "fuzz/support/fuzz.h"

#include "base/text.h"
#include "glsl/assemble.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "%s; the last error was: %s\n", what, fragma_last_error());
    abort();
}

static bool has_extension(const void *device, const char *name)
{
    (void)device;
    return strlen(name) % 2;
}

static void check_source(const struct source *source, const char *text)
{
    const struct source_output *last = &source->outputs[source->output_count - 1];
    require(source->output_count > 0 && last->location + last->elements <= MAX_OUTPUTS,
            "the outputs are out of range");
    char *fragment = assemble_fragment(source, &(struct variant){.guard_loops = 1});
    require(fragment && !strstr(fragment, "#include"), "a source cannot be assembled");
    free(fragment);
    require(source_fail_with_log(source, text) == FRAGMA_ERROR_SHADER, "a log cannot be read");
}

/* So few that most shaders are rewritten. */
static fragma_status find_nesting(void *driver, int *levels)
{
    (void)driver;
    *levels = 20;
    return FRAGMA_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = string_copy_part((const char *)data, size);
    require(text != NULL, "out of memory");
    /* The folder does not exist, so only an absolute path could reach a file on disk. */
    const struct source_desc desc = {.path = "no such folder/input",
                                     .text = text,
                                     .limits = &(struct driver_limits){8, find_nesting, NULL, true},
                                     .testing =
                                         strstr(text, "test_") ? TESTING_OPERANDS : TESTING_NONE};
    const bool leaves_folder = strstr(text, "\"/") || strstr(text, "</") || strstr(text, "./");
    for (int es = 0; es < 2 && !leaves_folder; es++) {
        const struct glsl_target target = {es, es ? 310 : 330, has_extension, NULL};
        struct source *source;
        const fragma_status status = source_create(&desc, &target, &source);
        if (status)
            require((status == FRAGMA_ERROR_SHADER || status == FRAGMA_ERROR_UNSUPPORTED) &&
                        !source,
                    "a refusal has another status");
        else
            check_source(source, text);
        source_destroy(source);
    }
    free(text);
    return 0;
}
