/* A file holds its key, a zero, the contents, and a checksum of all three. So a torn write is only
 * a damaged entry. Keys share a fixed number of names, which bounds the folder. */
#include "base/cache.h"

#include "base/numbers.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 4096 };

static uint64_t checksum(const char *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static char *path_of(const char *folder, const char *key)
{
    struct text path = {0};
    text_format(&path, "%s/%03x.entry", folder,
                (unsigned)(checksum(key, strlen(key)) >> 32) % MOST_FILES);
    return text_take(&path);
}

char *cache_default_folder(void)
{
    static const char *const homes[][2] = {
        {"XDG_CACHE_HOME", ""}, {"LOCALAPPDATA", ""}, {"HOME", "/.cache"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        char *home = os_environment(homes[i][0]);
        struct text path = {0};
        if (home && *home)
            text_format(&path, "%s%s/fragma", home, homes[i][1]);
        free(home);
        if (path.length)
            return text_take(&path);
    }
    return NULL;
}

bool cache_load(const char *folder, const char *key, struct text *contents)
{
    char *path = path_of(folder, key);
    const bool read = path && !text_read_file(contents, path) && !contents->failed;
    free(path);
    const size_t lead = strlen(key) + 1;
    if (!read || contents->length < lead + sizeof(uint64_t) ||
        memcmp(contents->data, key, lead) != 0)
        return false;
    const size_t end = contents->length - sizeof(uint64_t);
    const uint64_t sum = checksum(contents->data, end);
    if (memcmp(contents->data + end, &sum, sizeof sum) != 0)
        return false;
    contents->length = end - lead;
    memmove(contents->data, contents->data + lead, contents->length);
    contents->data[contents->length] = 0;
    return true;
}

void cache_store(const char *folder, const char *key, const void *contents, size_t size)
{
    struct text entry = {0};
    text_append(&entry, key, strlen(key) + 1);
    text_append(&entry, contents, size);
    const uint64_t sum = checksum(entry.data, entry.length);
    text_append(&entry, (const char *)&sum, sizeof sum);
    char *path = entry.failed ? NULL : path_of(folder, key);
    FILE *file = path && os_make_folders_for(path, true) ? os_open_stream(path, "wb") : NULL;
    if (file) {
        (void)fwrite(entry.data, 1, entry.length, file);
        (void)fclose(file);
    }
    free(path);
    free(entry.data);
}
