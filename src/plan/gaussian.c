#include "plan/gaussian.h"

#include <math.h>

/* Beyond so many sigmas the curve is zero in doubles. */
#define TAIL 40.0

/* The derivative of exp(-u^2 / 2) at -u, which is a Hermite polynomial times the curve. Order -1
 * stands for the negated integral. */
static double derivative(int order, double u)
{
    if (order < 0)
        return -1.2533141373155003 * erf(u * 0.70710678118654752);
    double earlier = 0, value = 1;
    for (int k = 0; k < order; k++) {
        const double next = u * value - k * earlier;
        earlier = value;
        value = next;
    }
    return value * exp(-u * u / 2);
}

/* The Euler-Maclaurin formula is the difference of this between the ends, and their mean. */
static double primitive(int order, double u, double spacing)
{
    const double square = spacing * spacing;
    const double corrections =
        derivative(order + 1, u) / 12 -
        square * (derivative(order + 3, u) / 720 - square * derivative(order + 5, u) / 30240);
    return -derivative(order - 1, u) / spacing - spacing * corrections;
}

double gaussian_total(double sigma, int order, int64_t first, int64_t step, int64_t count)
{
    const double spacing = (double)step / sigma;
    double sum = 0;
    if (spacing <= 1.0 / 64 && count > 64) {
        const double low = fmax((double)first / sigma, -TAIL);
        const double high = fmin((double)(first + (count - 1) * step) / sigma, TAIL);
        if (low < high)
            sum = primitive(order, high, spacing) - primitive(order, low, spacing) +
                  (derivative(order, low) + derivative(order, high)) / 2;
    } else {
        const double skipped = floor((-TAIL * sigma - (double)first) / (double)step);
        for (int64_t i = skipped > 0 ? (int64_t)skipped : 0;
             i < count && (double)(first + i * step) <= TAIL * sigma; i++)
            sum += derivative(order, (double)(first + i * step) / sigma);
    }
    return sum * pow(sigma, -order);
}
