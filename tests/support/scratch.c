#include "support/scratch.h"

#include "base/text.h"
#include "os/files.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static char home[PATH_MAX], *scratch;

int enter_scratch(void **state)
{
    (void)state;
    return getcwd(home, sizeof home) && os_make_temporary_folder(&scratch) ? chdir(scratch) : -1;
}

static bool remove_tree(const char *path);

static void remove_entry(void *folder, const char *name)
{
    struct text path = {0};
    text_format(&path, "%s/%s", (const char *)folder, name);
    (void)remove_tree(path.data);
    free(path.data);
}

static bool remove_tree(const char *path)
{
    if (os_inspect_link(path).kind != OS_FOLDER)
        return os_remove_file(path);
    return os_list_folder(path, remove_entry, (void *)path) && os_remove_folder(path);
}

int leave_scratch(void **state)
{
    (void)state;
    const bool removed = chdir(home) == 0 && remove_tree(scratch);
    free(scratch);
    return removed ? 0 : -1;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = os_open_stream(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void assert_file_holds(const char *path, const char *wanted)
{
    struct text text = {0};
    assert_ok(text_read_file(&text, path));
    assert_string_equal(text.data ? text.data : "", wanted);
    free(text.data);
}

static void count_name(void *count, const char *name)
{
    (void)name;
    ++*(int *)count;
}

int count_files(const char *folder)
{
    int count = 0;
    return os_list_folder(folder, count_name, &count) ? count : -2;
}
