#include "cli/batch/claims.h"

#include "cli/paths.h"

#include <stdlib.h>
#include <string.h>

/* A hash table with open addressing, which never gets more than half full. */
struct claims {
    size_t size;
    struct claim {
        char *place; /* NULL in a free entry. */
        const char *input;
        bool is_output;
    } entries[];
};

/* Gives the claim that counts, or NULL for a device. */
static const struct claim *claim(struct claims *claims, const char *input, const char *path)
{
    char *place = path_place(path);
    if (!place)
        return NULL;
    size_t at = 0;
    for (const char *letter = place; *letter; letter++)
        at = (at * 257 + (unsigned char)*letter) % claims->size;
    while (claims->entries[at].place && strcmp(claims->entries[at].place, place) != 0)
        at = (at + 1) % claims->size;
    if (claims->entries[at].place)
        free(place);
    else
        claims->entries[at] = (struct claim){place, input, path != input};
    return &claims->entries[at];
}

struct claims *claims_create(const struct words *inputs, int outputs_each)
{
    const size_t size = 2 * (size_t)inputs->count * ((size_t)outputs_each + 1) + 1;
    struct claims *claims = allocate(sizeof *claims + size * sizeof(struct claim));
    claims->size = size;
    for (int i = 0; i < inputs->count; i++)
        (void)claim(claims, inputs->items[i], inputs->items[i]);
    return claims;
}

void claims_destroy(struct claims *claims)
{
    for (size_t i = 0; claims && i < claims->size; i++)
        free(claims->entries[i].place);
    free(claims);
}

fragma_status claims_add(struct claims *claims, const char *input, const char *output)
{
    const struct claim *first = claim(claims, input, output);
    if (!first || first->input == input)
        return FRAGMA_OK;
    if (first->is_output)
        return FAIL_USAGE("%s and %s would both be written to %s", first->input, input, output);
    return FAIL_USAGE("the output of %s would replace the input %s", input, first->input);
}
