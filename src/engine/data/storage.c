#include "base/numbers.h"
#include "engine/op.h"

#include <stdlib.h>
#include <string.h>

struct storage *storage_create(const void *bytes, size_t size)
{
    struct storage *storage = malloc(sizeof *storage);
    void *copy = storage ? calloc(MAX(size, 1), 1) : NULL;
    if (!copy) {
        free(storage);
        return NULL;
    }
    if (bytes)
        memcpy(copy, bytes, size);
    *storage = (struct storage){1, size, copy};
    return storage;
}

struct storage *storage_create_image(const void *values, const int size[3], int channels,
                                     fragma_type type)
{
    const size_t count = (size_t)size[0] * (size_t)size[1] * (size_t)size[2] * (size_t)channels;
    const size_t bytes = fragma_type_size(type);
    struct storage *storage =
        storage_create(NULL, (STORAGE_IMAGE_HEADER + count) * sizeof(uint32_t));
    if (!storage)
        return NULL;
    uint32_t *words = storage->bytes;
    memcpy(words, size, 3 * sizeof *size);
    for (size_t i = 0; values && i < count; i++)
        memcpy(&words[STORAGE_IMAGE_HEADER + i], (const char *)values + i * bytes, bytes);
    return storage;
}

void storage_release(struct storage *storage)
{
    if (!storage || --storage->references)
        return;
    free(storage->bytes);
    free(storage);
}
