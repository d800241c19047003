/* What the stages of reading one shader share: its words, tokens, files, memory and first error.
 *
 * The first failure sticks in `unit.status`. After it the functions here stay safe to call, so a
 * stage checks the status only where it loops. */
#ifndef GLSL_UNIT_H
#define GLSL_UNIT_H

#include "base/text.h"

#include <stdbool.h>
#include <string.h>

enum word_kind { WORD_NONE, WORD_NAME, WORD_NUMBER, WORD_SIGN, WORD_QUOTED, WORD_STRAY };

/* One spelling, stored once, with what the stages have learnt about it. */
struct word {
    struct word *next;
    const char *text;
    enum word_kind kind;
    const struct macro *macro;
    bool expanding;
    bool is_type, is_built_in_type, is_sampler_parameter, is_unsigned;
    bool is_needed; /* Code that reaches the driver names it. */
    bool has_value; /* It names an integer constant. */
    int64_t value;
    int uses;                      /* Occurrences after preprocessing. */
    int writes;                    /* Those that declare it, or may change it. */
    int iterations;                /* Of the loops in one call of it. */
    int64_t numbers;               /* In one value of the struct that it names. */
    struct definition *definition; /* Of the last function of this name. */
    struct word *rename;
    bool is_constant, has_prototype;
    bool is_supplied;           /* A global variable that fg_start() sets. */
    bool discards;              /* A call of it may. */
    struct overload *overloads; /* The functions of this name. */
    uint32_t output_parameters; /* A bit for each that is one in any of them. */
    const struct symbol *symbol;
};

struct token {
    struct word *word;
    int line;
    uint16_t file; /* An index into `unit.files`. */
    bool starts_line : 1, follows_space : 1;
    bool inert : 1;      /* It came out of the macro that it names, and never expands. */
    bool ends_macro : 1; /* No token: marks the end of the expansion of `word`. */
};

/* Starts as {0}. The owner frees `items`. */
struct tokens {
    struct token *items;
    size_t count, capacity;
};

/* A stretch of tokens that someone else owns. */
struct span {
    const struct token *items;
    size_t count;
};

struct file {
    const char *name;
    const char *text; /* NULL for a name that only #line gave. */
    struct tokens tokens;
    int number; /* Its place in `source.files` and its __FILE__, or -1. */
    bool once;
};

enum { MAX_FILES = 1024, WORD_BUCKETS = 32768 };

struct unit {
    fragma_status status;
    struct word none; /* The empty word, which ends a stream and stands for a removed token. */
    struct word *words[WORD_BUCKETS];
    struct file files[MAX_FILES];
    int file_count, numbered_count;
    size_t work;
    struct block *blocks;
};

struct unit *unit_create(void);
void unit_destroy(struct unit *unit);

/* Fails with FRAGMA_ERROR_SHADER and "file:line: ...". Line 0 stands for the whole file. */
void unit_fail(struct unit *unit, struct token place, const char *format, ...) FRAGMA_PRINTF(3, 4);
/* The same with FRAGMA_ERROR_UNSUPPORTED, for a shader that may well be valid. */
void unit_refuse(struct unit *unit, struct token place, const char *format, ...)
    FRAGMA_PRINTF(3, 4);
void unit_fail_memory(struct unit *unit);

/* Counts a step of work, so that macros and includes that multiply end in an error. Returns whether
 * all is still well. */
bool unit_work(struct unit *unit, struct token place);

/* Zeroed memory that lasts as long as the unit, or NULL. */
void *unit_allocate(struct unit *unit, size_t size);

/* These give the empty word if memory runs out. */
struct word *word_of_bytes(struct unit *unit, const char *bytes, size_t length);
struct word *word_of(struct unit *unit, const char *text);
struct word *word_format(struct unit *unit, const char *format, ...) FRAGMA_PRINTF(2, 3);

void tokens_push(struct unit *unit, struct tokens *tokens, struct token token);
void tokens_append(struct unit *unit, struct tokens *tokens, struct span span);

/* Adds generated text as one token, on the line of `place`. */
void tokens_say(struct unit *unit, struct tokens *tokens, struct token place, const char *text);

/* Splits a file's text into its tokens, without comments and line continuations. */
void lex_file(struct unit *unit, int file);

/* Whether `text` is one of the space-separated words of `list`. */
bool list_has(const char *list, const char *text);

/* The word of a space-separated list that is most like `text`, or NULL if none is near. */
const char *list_nearest(struct unit *unit, const char *list, const char *text);

/* The index of the bracket that closes the one at `open`, or the span's length. */
size_t span_closing(struct span span, size_t open);

/* The index of the first `text` from `start` on that lies outside brackets, or the span's length.
 */
size_t span_find(struct span span, size_t start, const char *text);

/* The tokens as they were spaced in their file. */
const char *span_spelling(struct unit *unit, struct span span);

/* What the driver sees. */
static inline const char *word_spelling(const struct word *word)
{
    return word->rename ? word->rename->text : word->text;
}

static inline struct span span_of(const struct tokens *tokens)
{
    return (struct span){tokens->items, tokens->count};
}

/* From `start` up to `end`, as far as the span goes. */
static inline struct span span_part(struct span span, size_t start, size_t end)
{
    end = end < span.count ? end : span.count;
    return start < end ? (struct span){span.items + start, end - start} : (struct span){0};
}

static inline struct span span_from(struct span span, size_t start)
{
    return span_part(span, start, span.count);
}

/* These three take any index, also one that has wrapped below zero. */
static inline const char *span_text(struct span span, size_t index)
{
    return index < span.count ? span.items[index].word->text : "";
}

static inline bool span_is(struct span span, size_t index, const char *text)
{
    return strcmp(span_text(span, index), text) == 0;
}

static inline bool span_is_name(struct span span, size_t index)
{
    return index < span.count && span.items[index].word->kind == WORD_NAME;
}

#endif
