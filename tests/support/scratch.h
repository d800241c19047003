/* Fixtures that run a test in an empty folder of its own, and helpers for the files in it. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include "support/testing.h"

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int enter_scratch(void **state);
int leave_scratch(void **state);

void write_file(const char *path, const void *bytes, size_t size);
void assert_file_holds(const char *path, const char *wanted);

/* Hidden files count too. */
int count_files(const char *folder);

#endif
