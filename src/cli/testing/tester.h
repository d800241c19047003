/* One run of `fragma test`: its settings, and the results so far. */
#ifndef CLI_TESTING_TESTER_H
#define CLI_TESTING_TESTER_H

#include "cli/session.h"

struct test_settings {
    struct words filters, defines, include_dirs;
    const char *junit, *html, *results;
    bool update, list;
};

struct bytes {
    unsigned char *data;
    size_t size;
};

enum picture_role { PICTURE_EXPECTED, PICTURE_ACTUAL, PICTURE_DIFFERENCE, PICTURE_ROLES };

/* What a failed comparison leaves. It owns its strings and bytes, each of which may be NULL. */
struct evidence {
    struct evidence *next;
    char *paths[PICTURE_ROLES];
    struct bytes pictures[PICTURE_ROLES]; /* As PNG, for the page. */
    char *note;                           /* How numbers became those pictures. */
    struct extent extent;                 /* Zeros unless `worst` is known. */
    int32_t worst[2];
};

/* Starts as zeros, and owns its strings and evidence. */
struct test_result {
    const char *suite; /* The test file. Not owned. */
    char *name;
    int line;             /* In `suite`, or 0. */
    char *message;        /* Lines. NULL for a test that has passed. */
    fragma_status status; /* Set where the test could not run to its end. */
    char *updated;        /* The expected files that were written, or NULL. */
    uint64_t expectations;
    double milliseconds;
    struct evidence *evidence;
};

struct tester {
    struct session *session;
    const struct test_settings *settings;
    struct test_result *results;
    int count, failed;
    int listed, left_out;
    double start_ms, lap_ms;
    /* Owned strings: the files that --update may not write again, and the evidence's names. */
    struct words settled, stems;
    size_t picture_bytes;
};

/* Whether a test is to run. Under --list it is printed instead. */
bool tester_selects(struct tester *tester, const char *suite, const char *name);

/* Adds lines to a result's message, which makes it a failure. */
void result_fail(struct test_result *result, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* Takes over a result, gives it the time since the one before, and prints it. */
fragma_status tester_add(struct tester *tester, struct test_result result);

/* The same for this thread's latest failure, which kept a file's tests from being listed. */
fragma_status tester_add_unreadable(struct tester *tester, const char *suite, fragma_status status);

/* Such as "12 passed, 1 failed, 40 expectations in 0.31 s". The caller frees it. */
char *tester_summary(const struct tester *tester);

void tester_free(struct tester *tester);

#endif
