/* The functions of <fragma/math.glsl>, whose results are floats. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/rules.h"
#include "graph/table.h"

#include <math.h>

/* Plain numbers go through the C library, and stay numbers. */
struct real_function {
    struct primitive primitive;
    double (*of_number)(double);
    double (*of_numbers)(double, double);
};

static fragma_node *real_function(struct call *call)
{
    const struct real_function *function = call->function->data;
    struct builder *builder = call->builder;
    const int count = call->parameter_count;
    fragma_node *operands[2] = {argument_operand(call, 0)};
    operands[1] = count > 1 ? argument_operand(call, 1) : operands[0];
    if (operands[0]->weak && function->of_number)
        return build_real(builder, function->of_number(node_value(operands[0])));
    if (operands[0]->weak && operands[1]->weak && function->of_numbers)
        return build_real(builder,
                          function->of_numbers(node_value(operands[0]), node_value(operands[1])));
    return build_real_map(builder, &function->primitive, rules_real_type(builder, operands, count),
                          operands, count);
}

static fragma_node *change_angle(struct call *call)
{
    const double degree = atan(1) / 45;
    fragma_node *factor = build_real(call->builder, call->function->variant ? 1 / degree : degree);
    return build_function(call->builder, "multiply", NODES(argument_operand(call, 0), factor));
}

#define UNARY(name, cost)                                                                          \
    real_function, &(const struct real_function)                                                   \
    {                                                                                              \
        {#name, "fg_" #name "($0)", cost}, name                                                    \
    }
#define BINARY(name, cost, of_numbers)                                                             \
    real_function, &(const struct real_function)                                                   \
    {                                                                                              \
        {#name, "fg_" #name "($0, $1)", cost}, NULL, of_numbers                                    \
    }

static const struct function functions[] = {
    {"sqrt", "", "x", "The square root.", real_function,
     &(const struct real_function){{"sqrt", "map_sqrt($0)", 35}, sqrt}},
    {"cbrt", "", "x", "The cube root.", UNARY(cbrt, 80)},
    {"exp", "", "x", "e ** x.", UNARY(exp, 40)},
    {"exp2", "", "x", "2 ** x.", UNARY(exp2, 40)},
    {"expm1", "", "x", "exp(x) - 1, accurate near 0.", UNARY(expm1, 60)},
    {"log", "", "x", "The natural logarithm.", UNARY(log, 50)},
    {"log2", "", "x", "The logarithm to base 2.", UNARY(log2, 60)},
    {"log10", "", "x", "The logarithm to base 10.", UNARY(log10, 60)},
    {"log1p", "", "x", "log(1 + x), accurate near 0.", UNARY(log1p, 70)},
    {"logaddexp", "", "x1, x2", "log(exp(x1) + exp(x2)).", BINARY(logaddexp, 130, NULL)},
    {"sin", "", "x", "The sine of radians.", UNARY(sin, 130)},
    {"cos", "", "x", "The cosine of radians.", UNARY(cos, 130)},
    {"tan", "", "x", "The tangent of radians.", UNARY(tan, 160)},
    {"arcsin", "asin", "x", "The inverse sine.", UNARY(asin, 80)},
    {"arccos", "acos", "x", "The inverse cosine.", UNARY(acos, 80)},
    {"arctan", "atan", "x", "The inverse tangent.", UNARY(atan, 80)},
    {"arctan2", "atan2", "x1, x2", "The angle of the point (x2, x1).", BINARY(atan2, 120, atan2)},
    {"hypot", "", "x1, x2", "sqrt(x1**2 + x2**2), without overflow.", BINARY(hypot, 70, hypot)},
    {"sinh", "", "x", "The hyperbolic sine.", UNARY(sinh, 100)},
    {"cosh", "", "x", "The hyperbolic cosine.", UNARY(cosh, 80)},
    {"tanh", "", "x", "The hyperbolic tangent.", UNARY(tanh, 100)},
    {"arcsinh", "asinh", "x", "The inverse hyperbolic sine.", UNARY(asinh, 130)},
    {"arccosh", "acosh", "x", "The inverse hyperbolic cosine.", UNARY(acosh, 130)},
    {"arctanh", "atanh", "x", "The inverse hyperbolic tangent.", UNARY(atanh, 110)},
    {"deg2rad", "radians", "x", "Degrees as radians.", change_angle, NULL, false},
    {"rad2deg", "degrees", "x", "Radians as degrees.", change_angle, NULL, true},
    {"copysign", "", "x1, x2", "x1 with the sign of x2.", BINARY(copysign, 3, copysign)},
    {"nextafter", "", "x1, x2", "The float next to x1, towards x2.", BINARY(nextafter, 30, NULL)},
    {"heaviside", "", "x1, x2", "0 below zero, x2 at it, and 1 above.",
     BINARY(heaviside, 12, NULL)},
};

const struct family mathematics_family = {"Mathematics", functions, COUNT_OF(functions)};
