#include "fuse/lower.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "graph/types.h"

#include <stdio.h>

enum { CELL_BYTES = 16, LONG_ROW_BYTES = 1024 };

void lowering_begin(struct lowering *lowering, struct op *op, const int64_t counts[4], int64_t row)
{
    program_begin(&lowering->program, op, counts);
    lowering->row = row;
    lowering->lowered = NULL;
    lowering->count = lowering->capacity = 0;
}

void lowering_end(struct lowering *lowering)
{
    program_end(&lowering->program);
    free(lowering->lowered);
}

static enum holder holder_of(fragma_type type, struct range range)
{
    if (!type_is_integer(type))
        return type == FRAGMA_BOOL   ? HOLDER_BOOL
               : type == FRAGMA_F64  ? HOLDER_DOUBLE
               : type_is_float(type) ? HOLDER_FLOAT
                                     : HOLDER_REAL;
    if (range.low >= INT32_MIN && range.high <= INT32_MAX)
        return HOLDER_INT;
    return type == FRAGMA_U64 && range.high >= 0x1p63 ? HOLDER_ULONG : HOLDER_LONG;
}

static enum holder holder_of_node(const fragma_node *node)
{
    return holder_of(node->spec.type, node->range);
}

static enum holder holder_of_type(fragma_type type)
{
    struct range range;
    type_bounds(type, &range.low, &range.high);
    return holder_of(type, range);
}

static bool holds_integers(enum holder holder)
{
    return holder >= HOLDER_INT && holder <= HOLDER_ULONG;
}

static int64_t row_of(const struct store *store)
{
    const struct shape shape = store_shape(store);
    return (int64_t)shape.width * shape.channels;
}

/* The caller's memory or stream can be taken in rows of any length. Those that the pass runs along
 * save a division, and keep windows small. A GPU would lose the copy that it already has. */
static struct store *choose_store(struct lowering *lowering, struct vertex *vertex,
                                  const struct index *index)
{
    struct op *op = lowering->program.op;
    const struct indices *indices = &lowering->program.indices;
    struct store *store = vertex->stores[0];
    const int64_t row = lowering->row, count = node_count(vertex->node);
    if (vertex->node->kind != NODE_INPUT || count % row || row > INT32_MAX ||
        count / row > INT32_MAX || index_divides_freely(indices, *index, row_of(store)) ||
        !index_divides_freely(indices, *index, row))
        return store;
    const struct shape shape = {(int)row, (int)(count / row), 1, store_shape(store).type};
    const bool aligned = shape.height == 1 || shape_row_bytes(shape) % CELL_BYTES == 0;
    const bool paged = (int64_t)shape_bytes(shape) / CELL_BYTES > op->limits.max_window;
    if (!(aligned && op->limits.software) &&
        !(paged && (aligned || shape_row_bytes(shape) >= LONG_ROW_BYTES)))
        return store;
    if (row_of(vertex->reshaped) != row)
        vertex->reshaped = op_reshape(op, store, shape);
    return vertex->reshaped ? vertex->reshaped : store;
}

static struct value element_of(struct program *program, fragma_type type, bool pixels,
                               struct value cell, struct value place)
{
    /* A pixel has a word for each channel. */
    const fragma_type word = !pixels || type == FRAGMA_U32 ? type
                             : type_is_float(type)         ? FRAGMA_F32
                                                           : FRAGMA_I32;
    char glsl[48];
    (void)snprintf(glsl, sizeof glsl, "element_%s($0, $1)%s", fragma_type_name(word),
                   type == FRAGMA_BOOL && pixels ? " != 0" : "");
    return program_emit(program, holder_of_type(type), glsl, VALUES(cell, place));
}

struct value lower_load(struct lowering *lowering, struct store *store, fragma_type type,
                        int per_cell, const struct index *index)
{
    struct program *program = &lowering->program;
    struct indices *indices = &program->indices;
    const struct shape shape = store_shape(store);
    const bool pixels = op_prefers_pixels(program->op, store);
    const bool packed = (size_t)per_cell * fragma_type_size(type) == CELL_BYTES;
    const struct division place =
        index_divide(indices, *index, packed ? row_of(store) : shape.width);
    per_cell = pixels ? shape.channels : per_cell;
    const struct division cell = index_divide_cells(indices, place.remainder, per_cell);
    const struct binding binding = {store, pixels ? LAYOUT_PIXELS : LAYOUT_PACKED,
                                    per_cell < indices->lanes, place.remainder};
    const struct value fetched =
        program_fetch(program, binding, &(struct read){cell.quotient, place.quotient});
    if (type == TYPE_PARTIAL)
        return fetched;
    return element_of(program, type, pixels, fetched, program_index(program, &cell.remainder));
}

static struct value gather(struct lowering *lowering, const struct vertex *vertex,
                           const struct index *index)
{
    struct program *program = &lowering->program;
    const fragma_type type = vertex->node->spec.type;
    struct store *table = vertex->operands[0]->stores[0];
    const bool pixels = op_prefers_pixels(program->op, table);
    const struct value per_cell = value_literal(pixels ? store_shape(table).channels
                                                       : CELL_BYTES / (int)fragma_type_size(type));
    const struct value row = lower(lowering, vertex->operands[1], index);
    const struct value column = lower(lowering, vertex->operands[2], index);
    const struct value x =
        program_emit(program, HOLDER_INT, "int(uint($0) / uint($1))", VALUES(column, per_cell));
    const struct value place =
        program_emit(program, HOLDER_INT, "$0 - $1 * $2", VALUES(column, x, per_cell));
    const struct value cell =
        program_fetch_anywhere(program, table, pixels ? LAYOUT_PIXELS : LAYOUT_PACKED, x, row);
    return element_of(program, type, pixels, cell, place);
}

static struct value load(struct lowering *lowering, struct vertex *vertex,
                         const struct index *index)
{
    const fragma_type type = vertex->node->spec.type;
    const int per_cell = type == TYPE_PARTIAL ? 1 : CELL_BYTES / (int)fragma_type_size(type);
    lowering->program.partials |= type == TYPE_PARTIAL;
    return lower_load(lowering, choose_store(lowering, vertex, index), type, per_cell, index);
}

static struct value constant(struct program *program, const fragma_node *node)
{
    const enum holder holder = holder_of_node(node);
    uint64_t bits = node->as.constant.bits;
    if (holder == HOLDER_FLOAT) {
        const float real = (float)node->as.constant.real;
        uint32_t word;
        memcpy(&word, &real, sizeof word);
        bits = word;
    }
    return program_parameter(program, holder, bits);
}

static void use_doubles(struct program *program, const char *function)
{
    program->double_math = true;
    require_doubles(program->op, function);
}

static struct value map(struct lowering *lowering, const struct vertex *vertex,
                        const struct index *index)
{
    struct program *program = &lowering->program;
    const fragma_node *node = vertex->node;
    const bool whole = type_is_integer(node->spec.type);
    struct value operands[3];
    enum holder work = whole ? holder_of_node(node) : HOLDER_INT;
    bool takes_integers = false;
    for (int i = 0; i < vertex->operand_count; i++) {
        operands[i] = lower(lowering, vertex->operands[i], index);
        takes_integers |= holds_integers(operands[i].holder);
        if (holds_integers(operands[i].holder))
            work = MAX(work, operands[i].holder);
        if (operands[i].holder == HOLDER_DOUBLE && !node->as.primitive->by_bits)
            use_doubles(program, node->as.primitive->name);
    }
    for (int i = 0; i < vertex->operand_count; i++)
        if (holds_integers(operands[i].holder))
            operands[i] = program_convert(program, operands[i], work);
    return program_emit(program, whole && takes_integers ? work : holder_of_type(node->spec.type),
                        node->as.primitive->glsl, operands, vertex->operand_count);
}

static struct value cast_to_integer(struct program *program, const fragma_node *node,
                                    struct value value)
{
    const struct range from = node->operands[0]->range;
    const fragma_type type = node->spec.type;
    const bool same = value.holder <= HOLDER_ULONG && from.low == node->range.low &&
                      from.high == node->range.high;
    if (same || type_is_wide(type))
        return holds_integers(value.holder)
                   ? value
                   : program_convert(program, value, MIN(holder_of_node(node), HOLDER_LONG));
    char glsl[24];
    (void)snprintf(glsl, sizeof glsl, "wrap_%s($0)", fragma_type_name(type));
    value = program_convert(program, value, holder_of_type(type));
    return program_emit(program, value.holder, glsl, &value, 1);
}

static struct value cast(struct program *program, const fragma_node *node, struct value value)
{
    static const char *const conversions[] = {[HOLDER_BOOL] = "to_bool($0)",
                                              [HOLDER_FLOAT] = "to_float($0)",
                                              [HOLDER_DOUBLE] = "to_double($0)"};
    const fragma_type type = node->spec.type;
    if (type == node->operands[0]->spec.type)
        return value;
    if (type_is_integer(type))
        return cast_to_integer(program, node, value);
    const enum holder holder = holder_of_node(node);
    const bool rounds_itself = type == FRAGMA_F16 && value.holder >= HOLDER_FLOAT;
    if (value.holder != holder && !rounds_itself)
        value = program_emit(program, holder, conversions[holder], &value, 1);
    return type == FRAGMA_F16 ? program_emit(program, holder, "to_half($0)", &value, 1) : value;
}

static struct value in_own_holder(struct program *program, const fragma_node *node,
                                  struct value value)
{
    return holds_integers(value.holder) ? program_convert(program, value, holder_of_node(node))
                                        : value;
}

struct value lower_computing(struct lowering *lowering, struct vertex *vertex,
                             const struct index *index)
{
    struct program *program = &lowering->program;
    const fragma_node *node = vertex->node;
    struct value value;
    struct index inner;
    switch (node->kind) {
    case NODE_CONSTANT:
        return constant(program, node);
    case NODE_INDEX:
        value = program_index(program, index);
        break;
    case NODE_MAP:
        value = map(lowering, vertex, index);
        break;
    case NODE_CAST:
        value = cast(program, node, lower(lowering, vertex->operands[0], index));
        break;
    case NODE_GATHER:
        value = gather(lowering, vertex, index);
        break;
    case NODE_RESHAPE:
        value = lower(lowering, vertex->operands[0], index);
        break;
    case NODE_VIEW:
        if (node_count(node->operands[0]) > 1)
            inner = index_through_view(&program->indices, node, index);
        value = lower(lowering, vertex->operands[0],
                      node_count(node->operands[0]) > 1 ? &inner : index);
        break;
    default:
        value = load(lowering, vertex, index);
    }
    return in_own_holder(program, node, value);
}

struct value lower(struct lowering *lowering, struct vertex *vertex, const struct index *index)
{
    static const struct index first;
    struct program *program = &lowering->program;
    if (!op_check(program->op, program->indices.status))
        return value_literal(0);
    /* Each use has its own uniform, so that the text is the same whether or not two are equal. */
    if (vertex->node->kind == NODE_CONSTANT)
        return constant(program, vertex->node);
    index = node_count(vertex->node) == 1 ? &first : index;
    for (size_t i = 0; i < lowering->count; i++)
        if (lowering->lowered[i].vertex == vertex &&
            index_equal(&lowering->lowered[i].index, index))
            return lowering->lowered[i].value;
    const struct value value =
        vertex->stored ? in_own_holder(program, vertex->node, load(lowering, vertex, index))
                       : lower_computing(lowering, vertex, index);
    if (op_check(program->op,
                 RESERVE(lowering->lowered, lowering->capacity, lowering->count + 1))) {
        struct lowered *lowered = &lowering->lowered[lowering->count++];
        lowered->vertex = vertex;
        lowered->index = *index;
        lowered->value = value;
    }
    return value;
}

struct value lower_column(struct lowering *lowering, struct index group, int64_t row,
                          struct index *column)
{
    struct program *program = &lowering->program;
    struct indices *indices = &program->indices;
    *column = group;
    if (indices->lanes == 1)
        return (struct value){HOLDER_BOOL, LEVEL_PASS, "true"};
    const struct index unlimited =
        index_add(indices, index_of_atom(ATOM_LANE), indices->lanes, group);
    *column = index_limit(indices, unlimited, row);
    const struct value place = program_index(program, &unlimited);
    return program_emit(program, HOLDER_BOOL, "map_less($0, $1)",
                        VALUES(place, program_parameter(program, place.holder, (uint64_t)row)));
}
