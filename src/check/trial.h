/* What a check's cases are written against: arrays made from formulas, and compared with them. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "base/numbers.h"
#include "base/shape.h"
#include "base/status.h"

#include <fragma/fragma.h>

#include <math.h>

enum { TRIAL_MOST_ARRAYS = 40, TRIAL_MOST_KERNELS = 4 };

/* Odd sides, which leave a remainder in every way of grouping elements. The larger array takes
 * several levels of a tree. */
enum { WIDTH = 67, HEIGHT = 45, LARGE_WIDTH = 331, LARGE_HEIGHT = 203 };

/* One run of a case. It owns the arrays and kernels that the case makes through it. */
struct trial {
    fragma_context *context;
    fragma_status status; /* The first failure to make one, after which NULL stands for it. */
    fragma_array *arrays[TRIAL_MOST_ARRAYS];
    fragma_kernel *kernels[TRIAL_MOST_KERNELS];
    int array_count, kernel_count;
    uint64_t values; /* That were compared. */
    char note[512];  /* What a probe has found, or why a case is skipped. */
    char failure[2048];
};

enum case_trait {
    IN_EVERY_STYLE = 1 << 0,
    IN_PAGES = 1 << 1, /* Textures are held to PAGE_SIDE. */
    IN_TILES = 1 << 2, /* A submission has next to no time. */
    IS_PROBE = 1 << 3  /* It reports only if it leaves a note. */
};

enum { PAGE_SIDE = 16 };

/* A case fails by its status, and is skipped where it succeeds with a note. */
struct check_case {
    const char *name;
    fragma_status (*run)(struct trial *trial);
    unsigned traits;
};

/* Each list ends with {0}. */
extern const struct check_case kernel_cases[], picture_cases[], number_cases[], graph_cases[],
    guard_cases[], quirk_cases[];

/* The value of a channel at a position, in the array's own units. */
typedef double (*formula)(int x, int y, int channel);

/* Whole numbers from 0 to 255 without a pattern, and the same as exact floats within 4 of 0. */
double noise(int x, int y, int channel);
double real_noise(int x, int y, int channel);

/* `values` may be NULL for zeros. */
fragma_array *trial_array(struct trial *trial, struct shape shape, formula values);

/* One of shaders/check/, with a macro defined or NULL. */
fragma_kernel *trial_kernel(struct trial *trial, const char *name, const char *define);

/* A place for a result, which the trial then owns. */
fragma_array **trial_result(struct trial *trial);

/* Reads a picture of this shape, as doubles. */
fragma_status trial_read(fragma_array *array, struct shape shape, double *values);

/* These fail unless the values are within `tolerance` of those wanted. */
fragma_status expect_array(struct trial *trial, const char *what, fragma_array *array,
                           struct shape shape, formula wanted, double tolerance);
fragma_status expect_number(struct trial *trial, const char *what, double got, double wanted,
                            double tolerance);

/* Fails unless a call has been refused with this status. */
fragma_status expect_refusal(struct trial *trial, const char *what, fragma_status got,
                             fragma_status wanted);

fragma_status trial_note(struct trial *trial, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* Frees what the trial owns, and gives the case's final status, with its message in `failure`. */
fragma_status trial_end(struct trial *trial, fragma_status status);

#endif
