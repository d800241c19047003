/* Finding test files, and moving whole files about. */
#ifndef CLI_TESTING_FILES_H
#define CLI_TESTING_FILES_H

#include "cli/testing/tester.h"

#define SHADER_TESTS_ENDING ".test.glsl"
#define GOLDEN_TESTS_ENDING ".test.run"

/* Ignores case. */
bool path_ends_with(const char *path, const char *ending);

/* Adds a file, or the test files in and below a folder in the order of their names, to a list of
 * owned strings. Leaves out hidden names, links to folders, and files that the list has. */
fragma_status find_test_files(const char *path, struct words *files);

/* Whether the list has this file, under any path. */
bool has_file(const struct words *files, const char *path);

/* The bytes are followed by a zero. The caller frees them, also after a failure. */
fragma_status read_whole_file(const char *path, struct bytes *bytes);

/* These two write the file whole or not at all. */
fragma_status write_whole_file(struct session *session, const char *path, const void *data,
                               size_t size);
fragma_status copy_file(struct session *session, const char *from, const char *to);

/* A new folder for files, which goes with them when it is closed or the program is interrupted.
 * Closing accepts NULL. */
fragma_status scratch_open(char **folder);
void scratch_close(char *folder);

#endif
