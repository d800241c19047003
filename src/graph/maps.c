#include "graph/maps.h"

#include "graph/types.h"
#include "graph/views.h"

#include <math.h>

static double magnitude(struct range a)
{
    return fmax(-a.low, a.high);
}

static struct range hull(struct range a, struct range b)
{
    return (struct range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static struct range sum_range(struct range a, struct range b)
{
    return (struct range){a.low + b.low, a.high + b.high};
}

static struct range difference_range(struct range a, struct range b)
{
    return (struct range){a.low - b.high, a.high - b.low};
}

static struct range product_range(struct range a, struct range b)
{
    const double ends[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return (struct range){fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3])),
                          fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3]))};
}

static struct range quotient_range(struct range a, struct range b)
{
    const double least = fmax(b.low, 1);
    if (b.low < 0)
        return (struct range){-magnitude(a), magnitude(a)};
    return (struct range){fmin(floor(a.low / least), 0), fmax(ceil(a.high / least), 0)};
}

static struct range remainder_range(struct range a, struct range b)
{
    (void)a;
    return (struct range){fmin(b.low + 1, 0), fmax(b.high - 1, 0)};
}

static struct range towards_zero_range(struct range a, struct range b)
{
    (void)b;
    return hull(a, (struct range){0, 0});
}

static struct range minimum_range(struct range a, struct range b)
{
    return (struct range){fmin(a.low, b.low), fmin(a.high, b.high)};
}

static struct range maximum_range(struct range a, struct range b)
{
    return (struct range){fmax(a.low, b.low), fmax(a.high, b.high)};
}

static struct range power_range(struct range a, struct range b)
{
    const double most = fmin(pow(fmax(magnitude(a), 1), fmax(b.high, 0)), 0x1p70);
    return (struct range){a.low < 0 ? -most : 0, most};
}

static struct range left_shift_range(struct range a, struct range b)
{
    return product_range(a, (struct range){0, exp2(fmin(b.high, 70))});
}

/* Any number of as many bits. */
static struct range bits_range(struct range a, struct range b)
{
    const struct range both = hull(a, b);
    int bits;
    (void)frexp(fmax(fmax(-both.low - 1, both.high), 0), &bits);
    return (struct range){both.low < 0 ? -ldexp(1, bits) : 0, ldexp(1, bits) - 1};
}

static struct range and_range(struct range a, struct range b)
{
    if (a.low < 0 && b.low < 0)
        return bits_range(a, b);
    return (struct range){0, fmin(a.low < 0 ? INFINITY : a.high, b.low < 0 ? INFINITY : b.high)};
}

#define CALLS(name) #name, "map_" #name "($0, $1)"
#define CHECKED(name, cost, iterations)                                                            \
    (&(const struct primitive){#name, "checked_" #name "($0, $1)", cost, iterations,               \
                               .faults = true})

const struct primitive map_add = {CALLS(add), 2, 0, sum_range, CHECKED(add, 10, 0)};
const struct primitive map_subtract = {CALLS(subtract), 2, 0, difference_range,
                                       CHECKED(subtract, 10, 0)};
const struct primitive map_multiply = {CALLS(multiply), 3, 0, product_range,
                                       CHECKED(multiply, 80, 0)};
const struct primitive map_floor_divide = {CALLS(floor_divide), 200, 90, quotient_range,
                                           CHECKED(floor_divide, 200, 0)};
const struct primitive map_remainder = {CALLS(remainder), 200, 90, remainder_range};
const struct primitive map_fmod = {CALLS(fmod), 200, 90, towards_zero_range};
const struct primitive map_minimum = {CALLS(minimum), 8, 0, minimum_range};
const struct primitive map_maximum = {CALLS(maximum), 8, 0, maximum_range};
const struct primitive map_less = {CALLS(less), 6};
const struct primitive map_less_equal = {CALLS(less_equal), 6};
const struct primitive map_equal = {CALLS(equal), 6};
const struct primitive map_power = {CALLS(power), 100, 65, power_range, CHECKED(power, 200, 65)};
const struct primitive map_left_shift = {CALLS(left_shift), 10, 0, left_shift_range,
                                         CHECKED(left_shift, 40, 0)};
const struct primitive map_right_shift = {CALLS(right_shift), 10, 0, towards_zero_range};
const struct primitive map_and = {CALLS(and), 1, 0, and_range};
const struct primitive map_or = {CALLS(or), 1, 0, bits_range};
const struct primitive map_xor = {CALLS(xor), 1, 0, bits_range};
const struct primitive map_isnan = {"isnan", "map_isnan($0)", 3, .by_bits = true};
const struct primitive map_order_key = {"order_key", "order_key($0, $1)", 8, .by_bits = true};
const struct primitive map_float_of_key = {"float_of_key", "float_of_key($0)", 4};
const struct primitive map_double_of_key = {"double_of_key", "double_of_key($0)", 8};

/* Allows for the rounding of bounds that doubles do not hold. */
static struct range widen(struct range range, struct range a, struct range b)
{
    const double largest = fmax(magnitude(range), magnitude(hull(a, b)));
    const double slack = largest > 0x1p52 ? largest * 0x1p-50 : 0;
    const bool natural = range.low == 0 && a.low >= 0 && b.high <= 0x1p52 && a.low <= 0x1p52;
    return (struct range){natural ? 0 : range.low - slack, range.high + slack};
}

fragma_node *build_map(struct builder *builder, const struct primitive *primitive, fragma_type type,
                       bool checked, fragma_node *const *operands, int count)
{
    const struct dims dims = broadcast_dims(builder, operands, count);
    fragma_node *spread[3];
    for (int i = 0; i < count; i++)
        spread[i] = node_count(operands[i]) == 1 ? operands[i]
                                                 : build_broadcast(builder, operands[i], &dims);
    fragma_node *node = build_node(builder, NODE_MAP, type, &dims, spread, count);
    node->as.primitive = primitive;
    if (!type_is_integer(type) || !primitive->range)
        return node;
    const struct range a = operands[0]->range, b = operands[count - 1]->range, all = node->range;
    struct range range = primitive->range(a, b);
    if (primitive->checked)
        range = widen(range, a, b);
    const bool overflows = primitive->checked && (range.low < all.low || range.high >= all.high);
    if (overflows && checked)
        node->as.primitive = primitive->checked;
    if (!overflows || checked)
        node->range = maximum_range(minimum_range(range, (struct range){all.high, all.high}),
                                    (struct range){all.low, all.low});
    return node;
}

fragma_node *build_test(struct builder *builder, const struct primitive *primitive,
                        fragma_node *const *operands, int count)
{
    return build_map(builder, primitive, FRAGMA_BOOL, false, operands, count);
}

fragma_node *build_not(struct builder *builder, fragma_node *truth)
{
    static const struct primitive negation = {"not", "!$0", 1};
    return build_test(builder, &negation, &truth, 1);
}

fragma_node *build_select(struct builder *builder, fragma_node *condition, fragma_node *chosen,
                          fragma_node *otherwise)
{
    static const struct primitive select = {"where", "$0 ? $1 : $2", 1, .by_bits = true};
    fragma_node *node =
        build_map(builder, &select, chosen->spec.type, false, NODES(condition, chosen, otherwise));
    node->range = hull(chosen->range, otherwise->range);
    return node;
}

fragma_node *build_require(struct builder *builder, fragma_node *node, fragma_node *condition,
                           enum fault fault)
{
#define REQUIRES(name)                                                                             \
    {                                                                                              \
        "check", "(require($1, " #name "), $0)", 2, .faults = true, .by_bits = true                \
    }
    static const struct primitive checks[] = {
        REQUIRES(FAULT_OVERFLOW), REQUIRES(FAULT_DIVISION_BY_ZERO), REQUIRES(FAULT_NEGATIVE_POWER),
        REQUIRES(FAULT_CAST), REQUIRES(FAULT_ALL_NAN)};
    const struct primitive *check = checks;
    while (1 << (check - checks) != (int)fault)
        check++;
    fragma_node *made = build_map(builder, check, node->spec.type, false, NODES(node, condition));
    made->range = node->range;
    return made;
}

fragma_node *build_checked_cast(struct builder *builder, fragma_node *node, fragma_type type)
{
    const fragma_type from = node->spec.type;
    if (!type_is_integer(type) || from == type)
        return build_cast(builder, node, type);
    if (type_is_float(from)) {
        static const struct primitive holds = {"fits", "float_fits($0, $1)", 20, .by_bits = true};
        fragma_node *bits =
            build_bits(builder, FRAGMA_I32,
                       (uint64_t)(type_is_signed_integer(type) ? -type_magnitude_bits(type)
                                                               : type_magnitude_bits(type)));
        fragma_node *fits = build_test(builder, &holds, NODES(node, bits));
        return build_cast(builder, build_require(builder, node, fits, FAULT_CAST), type);
    }
    fragma_node *cast = build_cast(builder, node, type);
    if (from != FRAGMA_U64 && node->range.low >= cast->range.low &&
        node->range.high <= cast->range.high)
        return cast;
    if (from == FRAGMA_U64 && node->range.high < cast->range.high)
        return cast;
    /* Between the two 64-bit types the bits always agree, and only a negative value is wrong. */
    fragma_node *zero = build_bits(builder, FRAGMA_I64, 0);
    fragma_node *fits = build_test(builder, &map_equal, NODES(cast, node));
    if (from == FRAGMA_U64 || type == FRAGMA_U64) {
        fragma_node *sign = from == FRAGMA_U64 ? cast : node;
        fits = build_test(builder, &map_and,
                          NODES(fits, build_test(builder, &map_less_equal, NODES(zero, sign))));
    }
    return build_require(builder, cast, fits, FAULT_OVERFLOW);
}

/* Halves are joined, so that a graph that is cut stores each element few times. */
fragma_node *build_concatenate(struct builder *builder, fragma_node *const *nodes, int count,
                               int axis)
{
    if (count == 1)
        return nodes[0];
    fragma_node *first = build_concatenate(builder, nodes, count / 2, axis);
    fragma_node *second = build_concatenate(builder, nodes + count / 2, count - count / 2, axis);
    const int64_t seam = first->spec.dims.sides[axis], side = seam + second->spec.dims.sides[axis];
    if (!seam || seam == side)
        return seam ? first : second;
    first = build_slice(builder, first, axis, 0, side, EDGE_REPEAT);
    second = build_slice(builder, second, axis, -seam, side, EDGE_REPEAT);
    fragma_node *place = build_coordinate(builder, &first->spec.dims, axis);
    fragma_node *end = build_bits(builder, FRAGMA_I64, (uint64_t)seam);
    return build_select(builder, build_test(builder, &map_less, NODES(place, end)), first, second);
}
