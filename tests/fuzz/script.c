/* The words of *.test.run files. */
#include "fuzz/support/fuzz.h"

#include "cli/testing/script.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = memcpy(allocate(size + 1), data, size);
    struct script script = {text, 1};
    while (*script.at) {
        struct words words = {0};
        const char *start = script.at;
        int line = 0;
        const fragma_status status = script_next(&script, &words, &line);
        /* The runner relies on these: it moves on, and each failure has a command and a line. */
        if (script.at <= start || (status && !words.count) || (words.count && line < 1))
            abort();
        words_free_all(&words);
    }
    free(text);
    return 0;
}
