/* Numbers in text, where strtod() would follow the host's locale. */
#ifndef GLSL_LITERAL_H
#define GLSL_LITERAL_H

/* Reads digits with an optional point and exponent. `end` may be NULL. */
double literal_read_decimal(const char *text, const char **end);

#endif
