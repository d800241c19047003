/* The stages that turn a shader's files into a source, in their order.
 *
 * The driver never sees the user's directives: it gets the prelude, then the user's tokens with
 * macros expanded and declarations rewritten, then what depends on the variant. So every line of
 * the user's has the same number in all variants. */
#ifndef GLSL_READING_H
#define GLSL_READING_H

#include "glsl/language.h"

enum { MAX_PRAGMAS = 4 * MAX_INPUTS };

struct pragma {
    struct token place;
    const char *verb, *input, *value;
    double tolerance; /* Of test_output. */
    int size[3];      /* Of test_size. */
    bool is_applied;  /* To a compute shader's storage. */
};

struct reading {
    struct unit *unit;
    const struct source_desc *desc;
    const struct glsl_target *target;
    struct source *source;
    struct language language;
    struct tokens tokens;

    struct text directives; /* #extension and #pragma lines for the driver. */
    struct pragma pragmas[MAX_PRAGMAS];
    int pragma_count;

    int test_width, test_height; /* From a pragma, or zeros. */
    /* In tests of a compute shader: uniforms that wait for their buffer, and the statements that
     * give uniforms their initial values. */
    struct tokens test_uniforms;
    struct text test_defaults;

    const char *entry;       /* The statements that run the user's code. */
    bool uses_old_functions; /* texture2D and its kin. */
    bool y_up;               /* Positions and texture coordinates count from the bottom. */
    bool part_wraps;         /* Its part may run past the far edge of the whole. */
    bool sampled[MAX_INPUTS];
    bool has_global_initializers;
    bool prepares;    /* It defines fg_prepare(). */
    bool is_deep;     /* It nests nearly as deep as the driver can follow. */
    int choice_count; /* Of the variables that chains of ?: were given. */
    /* Statements: that set up globals, that stand for initializers, that write the outputs. */
    struct text starts, initializers, stores;
    struct text holds, resets; /* For a run: statements before it, and before each position. */
    struct text globals;       /* Declarations that go before the user's code. */
};

/* Fills `language`, `tokens`, `directives` and `pragmas`. */
void preprocess(struct reading *reading);

/* A part of preprocess(): leaves out the functions of <fragma/math.glsl> that nothing calls, which
 * the driver would take far longer over than over the rest of the shader. */
void drop_unused_functions(struct reading *reading);

/* These three refuse a shader that passes a limit of limits.h. The first keeps the later stages
 * quick, and the others follow adapt_dialect(), which finds the types. */
void limit_depth(struct reading *reading);
void limit_variables(struct reading *reading);
void limit_inlining(struct reading *reading);

/* Recognises older and foreign GLSL, and renames what the compiled version would refuse. */
void adapt_dialect(struct reading *reading);

/* A part of adapt_dialect(): makes a kernel of a vertex shader, or of the fragment shader of a
 * mesh.
 */
void adapt_vertex(struct reading *reading);

/* A part of adapt_dialect(): lists the tests, and turns expectations into reports. */
void adapt_tests(struct reading *reading);

/* Finds inputs, outputs and uniforms, and takes inputs, outputs and varyings out of the shader's
 * hands: it gets plain variables, which the generated main() fills and stores. */
void read_declarations(struct reading *reading);

/* Sets the source's `iterations`. */
void bound_loops(struct reading *reading);

/* The most rounds of a `for` with this header if its body leaves the counter alone, or
 * UNBOUNDED_ITERATIONS. Comes after bound_loops(). */
int64_t count_rounds(struct span header);

/* Turns reads of inputs into calls of their accessors, and notes what the code uses. */
void rewrite_uses(struct reading *reading);

/* Makes endless loops and `discard` work with the guards. */
void rewrite_endings(struct reading *reading);

/* Rewrites or refuses what nests deeper than the driver can follow. */
void fit_nesting(struct reading *reading);

/* Rewrites or refuses stores at a variable index, where the driver gets them wrong. */
void mend_stores(struct reading *reading);

/* Gives variables without an initializer the value zero. */
void zero_variables(struct reading *reading);

/* Also applies the macros FG_REACH and FG_OUTPUT, which do the same from outside the file. */
void apply_pragmas(struct reading *reading);

/* The end of apply_pragmas(), where FG_PART is defined as these names of inputs. */
void adapt_to_part(struct reading *reading, struct span names, bool wraps);

/* A part of write_text(): changes the tokens so that one fragment can call main() many times.
 * Returns whether each call then starts as the first did. */
bool adapt_to_runs(struct reading *reading);

/* Records the tokens that follow `#pragma fragma`. */
void read_pragma(struct reading *reading, struct token place, struct span line);

/* These fail the unit past the limits. `variable` is GLSL that holds the output after main(). */
void add_input(struct reading *reading, struct token name, fragma_type type);
void add_output(struct reading *reading, struct token name, const char *variable,
                struct source_output output);
void add_uniform(struct reading *reading, const char *name, int elements);
void add_default(struct reading *reading, const struct word *type, struct token name,
                 struct span value);

/* A copy that outlives the unit, or NULL once the unit has failed. */
char *copy_name(struct unit *unit, const char *name);

/* An index into `source.inputs`, or -1. */
int find_input(const struct source *source, const char *name);

/* Fails because `name` is no input, and names the nearest one. */
void fail_unknown_input(struct reading *reading, struct token place, const char *user,
                        const char *name);

/* "", "i" or "u", as in ivec4 and usampler2D. */
const char *type_prefix(fragma_type type);

enum { VARIANT_LINES = 3 }; /* #version, FG_COMPUTE and FG_ELEMENTS. */

struct source_line {
    int file, line;
};

struct source_text {
    struct language language;
    char *prelude; /* What follows the lines that a variant starts with. */
    /* The shader's own code and the functions that call it: for a fragment that has one position,
     * and for one that has many. The second is there if the source `can_run`. */
    struct source_code {
        char *own, *calls;
    } once, repeated;
    bool sampled[MAX_INPUTS];
    /* Line `first_line + i` of the text came from `lines[i]`, whose file indexes `names`. */
    int first_line, line_count;
    struct source_line *lines;
    char **names;
    int name_count;
};

/* Makes `source.text`. */
void write_text(struct reading *reading);

#endif
