/* The two kinds of test file. A test that fails is no failure of these functions. */
#ifndef CLI_TESTING_SUITES_H
#define CLI_TESTING_SUITES_H

#include "cli/testing/tester.h"

fragma_status run_shader_tests(struct tester *tester, const char *path);
fragma_status run_golden_tests(struct tester *tester, const char *path);

#endif
