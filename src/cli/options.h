/* Options are declared once, in tables that serve parsing, --help, the manual and completion:
 *
 *     static const struct option options[] = {
 *         {"output", 'o', "OUT", "The file to write", OPTION_PATH(struct settings, output),
 *          .required = true},
 *         {"bins", 0, "N", "How many bins", OPTION_INTEGER(struct settings, bins, 1, 65536)},
 *         {"exclusive", 0, NULL, "Leave each value out", OPTION_FLAG(struct settings, exclusive)},
 *         {0}};
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/values.h"

enum option_kind {
    KIND_FLAG,
    KIND_TEXT,
    KIND_PATH,
    KIND_TEXTS,
    KIND_ASSIGNMENTS,
    KIND_PATHS,
    KIND_INTEGER,
    KIND_NUMBER,
    KIND_POSITIVE,
    KIND_BYTES,
    KIND_EXTENT,
    KIND_PARTIAL_EXTENT,
    KIND_CHOICE,
    KIND_CHOICES,
    KIND_CUSTOM
};

struct option {
    const char *name;  /* Without the dashes. */
    char letter;       /* Or 0. */
    const char *value; /* What help calls the value. NULL for a flag, or to list the choices. */
    const char *help;  /* A sentence without its full stop. */
    enum option_kind kind;
    size_t offset;
    bool required;
    const char
        *repeat_advice; /* Ends the notice that a later word has overridden an earlier one. */
    double low, high;
    const struct choice *choices;
    fragma_status (*parse)(const char *word, void *field);
};

/* Does not compile unless the field has the type that the kind stores. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define OPTION_FIELD(which, type, settings, field)                                                 \
    .kind = (which), .offset = _Generic(((settings *)0)->field, type : offsetof(settings, field))
/* NOLINTEND(bugprone-macro-parentheses) */

#define OPTION_FLAG(settings, field) OPTION_FIELD(KIND_FLAG, bool, settings, field)
#define OPTION_TEXT(settings, field) OPTION_FIELD(KIND_TEXT, const char *, settings, field)
#define OPTION_PATH(settings, field) OPTION_FIELD(KIND_PATH, const char *, settings, field)

/* Options that may be repeated. Of any other the last one counts, with a notice, and a second path
 * is refused. Assignments are [NAME=]VALUE: the last for each name counts, again with a notice, and
 * one without a name is for all names. */
#define OPTION_TEXTS(settings, field) OPTION_FIELD(KIND_TEXTS, struct words, settings, field)
#define OPTION_ASSIGNMENTS(settings, field)                                                        \
    OPTION_FIELD(KIND_ASSIGNMENTS, struct words, settings, field)
#define OPTION_PATHS(settings, field) OPTION_FIELD(KIND_PATHS, struct words, settings, field)

/* Both bounds are included. NaN is never accepted. */
#define OPTION_INTEGER(settings, field, from, to)                                                  \
    OPTION_FIELD(KIND_INTEGER, int, settings, field), .low = (from), .high = (to)
#define OPTION_NUMBER(settings, field, from, to)                                                   \
    OPTION_FIELD(KIND_NUMBER, double, settings, field), .low = (from), .high = (to)
#define OPTION_POSITIVE(settings, field) OPTION_FIELD(KIND_POSITIVE, double, settings, field)
#define OPTION_BYTES(settings, field, least)                                                       \
    OPTION_FIELD(KIND_BYTES, uint64_t, settings, field), .low = (least)

#define OPTION_EXTENT(settings, field) OPTION_FIELD(KIND_EXTENT, struct extent, settings, field)
#define OPTION_PARTIAL_EXTENT(settings, field)                                                     \
    OPTION_FIELD(KIND_PARTIAL_EXTENT, struct extent, settings, field)

/* One of a list; or several with commas between them, whose values are joined as bits. */
#define OPTION_CHOICE(settings, field, list)                                                       \
    OPTION_FIELD(KIND_CHOICE, int, settings, field), .choices = (list)
#define OPTION_CHOICES(settings, field, list)                                                      \
    OPTION_FIELD(KIND_CHOICES, int, settings, field), .choices = (list)

/* `function` reads the word into the field, and fails as those of values.h do. */
#define OPTION_CUSTOM(settings, field, function)                                                   \
    .kind = KIND_CUSTOM, .offset = offsetof(settings, field), .parse = (function)

bool option_repeats(const struct option *option);

/* Whether the later of an option's two values leaves the earlier one without effect. */
bool option_overrides(const struct option *option, const char *later, const char *earlier);

/* Stores a word in the option's field of `settings`. */
fragma_status option_store(const struct option *option, const char *word, void *settings);

#endif
