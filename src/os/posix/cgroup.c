#include "os/posix/cgroup.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 1024, LINE_SIZE = 4096 };

static uint64_t lower(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A number that follows `key` at the start of a file's line. */
struct setting {
    const char *file, *key;
};

struct hierarchy {
    const char *type;       /* Of the file system. */
    const char *controller; /* Version 2 has one hierarchy for all, and names none. */
    struct setting settings[2];
};

static const struct hierarchy hierarchies[] = {
    /* Above memory.high a process is throttled almost to a halt. */
    {"cgroup2", "", {{"memory.max", ""}, {"memory.high", ""}}},
    /* The second one includes the groups above a container's own, which it cannot see. */
    {"cgroup",
     "memory",
     {{"memory.limit_in_bytes", ""}, {"memory.stat", "hierarchical_memory_limit "}}},
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[LINE_SIZE];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < LINE_SIZE ? fopen(path, "re")
                                                                          : NULL;
}

/* Whether a list with commas holds the word. An empty list holds the empty word. */
static bool lists(const char *list, const char *word)
{
    for (;; list++) {
        const size_t length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length;
        if (!*list)
            return false;
    }
}

/* Lines are "ID:CONTROLLERS:GROUP". */
static bool find_group(const char *root, const struct hierarchy *hierarchy, char *group)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    bool found = false;
    for (char line[PATH_SIZE]; file && !found && fgets(line, sizeof line, file);) {
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        found = lists(controllers, hierarchy->controller);
        (void)snprintf(group, PATH_SIZE, "%.*s", (int)strcspn(path, "\n"), path);
    }
    if (file)
        (void)fclose(file);
    return found;
}

/* The list of mounts writes blanks and backslashes in octal, as \040. */
static char *unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; to++)
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 4;
        } else {
            *to = *from++;
        }
    *to = '\0';
    return path;
}

static uint64_t read_setting(const char *folder, const struct setting *setting)
{
    FILE *file = open_in(folder, setting->file);
    const size_t length = strlen(setting->key);
    uint64_t limit = UINT64_MAX;
    for (char line[128]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, setting->key, length) == 0 && isdigit((unsigned char)line[length]))
            limit = strtoull(line + length, NULL, 10);
    if (file)
        (void)fclose(file);
    return limit;
}

/* A mount at `point` shows the groups from `top` down. */
static uint64_t limit_in_mount(const char *root, const struct hierarchy *hierarchy,
                               const char *point, const char *top, const char *group)
{
    const size_t top_length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(group, top, top_length) != 0 || (group[top_length] && group[top_length] != '/'))
        return UINT64_MAX;
    char folder[LINE_SIZE];
    (void)snprintf(folder, sizeof folder, "%s%s%s", root, point, group + top_length);
    uint64_t limit = UINT64_MAX;
    for (char *end = folder + strlen(folder);
         end && (size_t)(end - folder) >= strlen(root) + strlen(point);
         end = strrchr(folder, '/')) {
        *end = '\0';
        for (size_t i = 0; i < sizeof hierarchy->settings / sizeof *hierarchy->settings; i++) {
            const uint64_t own = read_setting(folder, &hierarchy->settings[i]);
            limit = lower(limit, own);
        }
    }
    return limit;
}

/* Lines are "ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS". */
static uint64_t limit_in_hierarchy(const char *root, const struct hierarchy *hierarchy)
{
    char group[PATH_SIZE], top[PATH_SIZE], point[PATH_SIZE], type[16], options[256];
    FILE *file = find_group(root, hierarchy, group) ? open_in(root, "proc/self/mountinfo") : NULL;
    uint64_t limit = UINT64_MAX;
    for (char line[LINE_SIZE]; file && fgets(line, sizeof line, file);) {
        const char *tail = strstr(line, " - ");
        if (!tail || sscanf(tail, " - %15s %*s %255s", type, options) != 2 ||
            strcmp(type, hierarchy->type) != 0 ||
            (*hierarchy->controller && !lists(options, hierarchy->controller)) ||
            sscanf(line, "%*s %*s %*s %1023s %1023s", top, point) != 2)
            continue;
        const uint64_t own = limit_in_mount(root, hierarchy, unescape(point), unescape(top), group);
        limit = lower(limit, own);
    }
    if (file)
        (void)fclose(file);
    return limit;
}

uint64_t cgroup_memory_limit(const char *root)
{
    const uint64_t second = limit_in_hierarchy(root, &hierarchies[0]);
    const uint64_t first = limit_in_hierarchy(root, &hierarchies[1]);
    return lower(first, second);
}
