/* Writing XML and HTML. A failure to write sticks in the sink, and its commit reports it. */
#ifndef CLI_TESTING_MARKUP_H
#define CLI_TESTING_MARKUP_H

#include "cli/testing/tester.h"

/* Writes markup as it is. Users' text never goes through here. */
void markup(fragma_sink *sink, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* Writes any bytes as the content of an element, with U+FFFD for what XML cannot hold. */
void markup_text(fragma_sink *sink, const char *text);

/* The same as an attribute, with a space before it. */
void markup_attribute(fragma_sink *sink, const char *name, const char *text);

void write_junit(fragma_sink *sink, const struct tester *tester);
void write_page(fragma_sink *sink, const struct tester *tester);

/* Whether write_page() made this file. */
bool is_own_page(const char *path);

#endif
