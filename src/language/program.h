/* A text as instructions for a stack, so that neither running nor freeing it has to recurse. */
#ifndef LANGUAGE_PROGRAM_H
#define LANGUAGE_PROGRAM_H

#include <fragma/eval.h>

#include <stdbool.h>

enum { MAX_TEXT_BYTES = 1 << 20, MAX_NESTING = 100, MAX_NAMES = 1024 };

enum opcode {
    DO_CONSTANT, /* Pushes `constant`. */
    DO_LOAD,     /* Pushes variable number `count`. */
    DO_STORE,    /* Copies the top value to variable number `count`. */
    DO_DROP,     /* Pops a value. */
    DO_UNPACK,   /* Pushes the `count` items of the top value, the first one last. */
    DO_LIST,     /* This and the next five replace the top `count` values by one. */
    DO_TUPLE,    /*   (x, y) */
    DO_SLICE,    /*   x:y:z */
    DO_OPERATOR, /*   The function `word`, or Python's own operator where no array takes part. */
    DO_CALL,     /*   word(x, y) */
    DO_METHOD,   /*   x.word(y) */
    DO_CHAIN,    /* Compares the top two values by `word`, and leaves the outcome and the second. */
    DO_ATTRIBUTE, /* Replaces x by x.word. */
    DO_INDEX,     /* Replaces x and y by x[y]. */
    DO_KEYWORD    /* Gives the top value the name `word`. */
};

struct instruction {
    enum opcode opcode;
    int count;
    size_t place; /* The byte of the text that a message points at. */
    const char *word;
    fragma_argument constant;
};

struct variable {
    const char *name;
    bool is_read; /* Before any assignment. */
    bool is_assigned;
};

/* Memory that is freed all at once. Starts as {0}. */
struct arena {
    struct arena_block *blocks;
};

/* Zeroed, or NULL. */
void *arena_allocate(struct arena *arena, size_t size);
char *arena_string(struct arena *arena, const char *bytes, size_t length);
void arena_free(struct arena *arena);

struct program {
    struct arena arena;
    const char *text, *path; /* `path` may be NULL. */
    struct instruction *instructions;
    size_t count, capacity;
    struct variable variables[MAX_NAMES];
    int variable_count;
};

/* The number of a variable, or -1. */
int program_find(const struct program *program, const char *name, size_t length);

/* Adds the text and a caret to the message of the failure that has just happened. */
fragma_status program_blame(const struct program *program, size_t place, fragma_status status);

#endif
