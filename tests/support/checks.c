#include "support/testing.h"

#include <math.h>
#include <string.h>

void check_status(fragma_status got, fragma_status wanted, const char *words, const char *file,
                  int line)
{
    if (got == wanted && strstr(fragma_last_error(), words))
        return;
    print_error("wanted %s \"%s\", got %s \"%s\"\n", fragma_status_name(wanted), words,
                fragma_status_name(got), got ? fragma_last_error() : "");
    _fail(file, line);
}

void check_near(double got, double wanted, double tolerance, const char *file, int line)
{
    if (got == wanted || (isnan(got) && isnan(wanted)) ||
        (isfinite(wanted) && fabs(got - wanted) <= tolerance))
        return;
    print_error("%.17g is not within %g of %.17g\n", got, tolerance, wanted);
    _fail(file, line);
}
