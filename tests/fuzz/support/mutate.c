/* Stands in for libFuzzer: runs a target on each file that is named, and on seeded mutations. */
#include "fuzz/support/fuzz.h"

#include "base/text.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 3000, MOST_EDITS = 4, LONGEST_EDIT = 16 };

static size_t random_below(uint64_t *state, size_t limit)
{
    return limit ? (size_t)(random_bits(state) % limit) : 0;
}

/* `bytes` has room for LONGEST_EDIT more. Returns the new size. */
static size_t edit(uint64_t *state, uint8_t *bytes, size_t size)
{
    static const uint8_t edges[] = {0, 1, 0x7f, 0x80, 0xff, '0', '9', '-', ' ', '\n', '"', ','};
    if (!size)
        return 0;
    /* Headers decide the most, so half of the edits go near the start. */
    const size_t at = random_below(state, random_below(state, 2) ? size : MIN(size, 64));
    const size_t length = 1 + random_below(state, MIN(size - at, LONGEST_EDIT));
    switch (random_below(state, 8)) {
    case 0:
        return at;
    case 1:
        memmove(bytes + at, bytes + at + length, size - at - length);
        return size - length;
    case 2:
        memmove(bytes + at + length, bytes + at, size - at);
        return size + length;
    case 3:
    case 4:
        bytes[at] = edges[random_below(state, sizeof edges)];
        return size;
    case 5:
        bytes[at] = bytes[random_below(state, size)];
        return size;
    default:
        bytes[at] ^= (uint8_t)(1U << random_below(state, 8));
        return size;
    }
}

static bool run_mutation(uint64_t *state, const struct text *seed, size_t edits)
{
    uint8_t *bytes = malloc(seed->length + (size_t)MOST_EDITS * LONGEST_EDIT);
    if (!bytes)
        return false;
    size_t size = seed->length;
    memcpy(bytes, seed->data, size);
    for (size_t i = 0; i < edits; i++)
        size = edit(state, bytes, size);
    /* No slack at the end, so that a sanitizer sees any read beyond it. */
    uint8_t *exact = realloc(bytes, MAX(size, 1));
    if (exact)
        LLVMFuzzerTestOneInput(exact, size);
    free(exact ? exact : bytes);
    return exact != NULL;
}

int main(int count, char **paths)
{
    bool ran = count > 1;
    for (int i = 1; i < count && ran; i++) {
        struct text seed = {0};
        uint64_t state = (uint64_t)i;
        printf("%s\n", paths[i]);
        ran = !fflush(stdout) && !text_read_file(&seed, paths[i]) && seed.length;
        for (int run = 0; run <= RUNS / (count - 1) && ran; run++)
            ran = run_mutation(&state, &seed, run ? 1 + random_below(&state, MOST_EDITS) : 0);
        free(seed.data);
    }
    if (!ran)
        fprintf(stderr, "Give seed files that are not empty. %s\n", fragma_last_error());
    return !ran;
}
