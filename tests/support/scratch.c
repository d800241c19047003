#define _XOPEN_SOURCE 700 /* For nftw(). */
#include "support/scratch.h"

#include "base/text.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char home[PATH_MAX];

int enter_scratch(void **state)
{
    (void)state;
    char folder[] = "scratch-XXXXXX";
    return getcwd(home, sizeof home) && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder) || chdir(home) != 0)
        return -1;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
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

int count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    int count = -2;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}
