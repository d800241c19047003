#include "glsl/literal.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

double literal_read_decimal(const char *text, const char **end)
{
    double digits = 0, exponent = 0;
    for (bool fraction = false; isdigit((unsigned char)*text) || (*text == '.' && !fraction);
         text++) {
        if (*text == '.') {
            fraction = true;
        } else {
            digits = digits * 10 + (*text - '0');
            exponent -= fraction;
        }
    }
    if ((*text == 'e' || *text == 'E') &&
        isdigit((unsigned char)text[1 + (text[1] == '-' || text[1] == '+')])) {
        char *after;
        exponent += (double)strtol(text + 1, &after, 10);
        text = after;
    }
    if (end)
        *end = text;
    /* A negative power of ten is not exact. */
    return exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
}
