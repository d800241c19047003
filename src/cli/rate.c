#include "cli/rate.h"

#include "cli/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct rate rate_of(int32_t numerator, int32_t denominator)
{
    int32_t divisor = numerator;
    for (int32_t rest = denominator; rest;) {
        const int32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (struct rate){numerator / divisor, denominator / divisor};
}

struct rate rate_near(double frames)
{
    const double thousandths = round(frames * 1000);
    return thousandths >= 1 && thousandths <= INT32_MAX ? rate_of((int32_t)thousandths, 1000)
                                                        : (struct rate){0};
}

fragma_status parse_rate(const char *word, void *rate)
{
    struct rate found = {0};
    const char *slash = strchr(word, '/');
    char *first = format_text("%.*s", (int)strcspn(word, "/"), word);
    int64_t numerator, denominator;
    double frames;
    if (!slash && !parse_number(word, &frames))
        found = rate_near(frames);
    else if (slash && !parse_integer(first, 1, INT32_MAX, &numerator) &&
             !parse_integer(slash + 1, 1, INT32_MAX, &denominator))
        found = rate_of((int32_t)numerator, (int32_t)denominator);
    free(first);
    *(struct rate *)rate = found;
    return found.numerator ? FRAGMA_OK
                           : FAIL_USAGE("'%s' is not a frame rate, such as 30 or 30000/1001", word);
}
