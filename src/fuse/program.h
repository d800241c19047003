/* The GLSL of one fused pass, written a value at a time. Sizes and constants go into one array of
 * uniforms, so that they are no part of the text. */
#ifndef FUSE_PROGRAM_H
#define FUSE_PROGRAM_H

#include "base/text.h"
#include "fuse/windows.h"
#include "ops/doubles.h"

enum { MAX_WORDS = 768 };

/* The GLSL type that holds a value. An integer takes the first that holds its range. */
enum holder {
    HOLDER_BOOL,
    HOLDER_INT,
    HOLDER_LONG,
    HOLDER_ULONG,
    HOLDER_FLOAT,
    HOLDER_DOUBLE,
    HOLDER_REAL
};

/* How often a value is computed. */
enum level { LEVEL_PASS, LEVEL_FRAGMENT, LEVEL_STEP, LEVEL_LANE, LEVELS };

struct value {
    enum holder holder;
    enum level level;
    char name[16];
};

/* A list of values and its length, as two arguments. */
#define VALUES(...)                                                                                \
    (const struct value[]){__VA_ARGS__},                                                           \
        (int)(sizeof((const struct value[]){__VA_ARGS__}) / sizeof(struct value))

struct binding {
    struct store *store;
    enum layout layout;
    bool overruns;       /* It may be read past the end of a row. */
    struct index column; /* Of its first read, in elements. */
    struct read *reads;  /* None where any cell may be read. */
    size_t read_count, read_capacity;
};

struct program {
    struct op *op;
    struct indices indices;
    struct value *atom_values; /* A name is empty until its atom is needed. */
    size_t atom_value_count, atom_value_capacity;

    struct text declarations, code[LEVELS];
    int value_count;
    int32_t words[MAX_WORDS];
    int word_count;
    struct binding bindings[MAX_INPUTS];
    int binding_count;
    bool double_math, partials;
};

/* `counts` is as for indices_begin(). Failures stick in the op. */
void program_begin(struct program *program, struct op *op, const int64_t counts[4]);
void program_end(struct program *program);

const char *holder_name(enum holder holder);

/* A new value from GLSL in which $0 to $9 stand for the operands. */
struct value program_emit(struct program *program, enum holder holder, const char *glsl,
                          const struct value *operands, int count);

/* A uniform with these bits, and an integer that is part of the text. */
struct value program_parameter(struct program *program, enum holder holder, uint64_t bits);
struct value value_literal(int number);

/* Between the holders of integers, keeping the low bits. */
struct value program_convert(struct program *program, struct value value, enum holder holder);

/* As an int if its range allows, and otherwise as a Long. */
struct value program_index(struct program *program, const struct index *index);

/* The cell or pixel of a store at column `read.x` and row `read.y`. */
struct value program_fetch(struct program *program, struct binding wanted, const struct read *read);

/* The same at a place that is computed, and kept inside. The device holds the store whole. */
struct value program_fetch_anywhere(struct program *program, struct store *store,
                                    enum layout layout, struct value x, struct value y);

/* Whether the device can hold what any one fragment reads. With `densely`, the rows that a fragment
 * passes over must fit too, so that pages can be whole rows. */
bool program_fits(const struct program *program, bool densely);

/* Fills in the shader, inputs and uniforms of a pass and records it. `macros` goes between the code
 * and `file`, which has main(). */
void program_record(struct program *program, const char *file, const struct text *macros,
                    struct pass_desc *pass);

#endif
