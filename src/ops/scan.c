/* A scan totals each block of a line, scans those totals in a tree, and runs through the blocks
 * again. Sums are 64-bit integers, doubles or compensated pairs until they are written. */
#include <fragma/scan.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/cast.h"
#include "ops/lines.h"
#include "ops/reduce.h"

#include <stdio.h>

enum {
    FAN_IN = 8, /* Of the tree. */
    /* More totals than this are scanned in blocks, which is faster but has more to compile. */
    MAX_TREE_BYTES = 1 << 20
};

/* How a sum that does not fit the target is found. */
enum check {
    CHECK_NONE,
    CHECK_RANGE, /* By its 64 bits, for terms of fewer. */
    CHECK_STEPS  /* By the addition that wraps. */
};

struct scan_axis {
    struct lines lines;
    bool exclusive;
    bool flat; /* Each row starts from the total of those above. */
    enum check checks;
};

/* One element for each fragment of the pass. */
static struct store *flag_store(const struct lines *lines, const struct line_pass *pass)
{
    const struct pass_output output = line_output(lines, pass);
    const struct rect grid = layout_grid(store_shape(pass->target), LAYOUT_PACKED);
    return op_scratch(lines->op,
                      (struct shape){divide_up(grid.width, output.block_x),
                                     divide_up(grid.height, output.block_y), 1, FRAGMA_U32});
}

static void check_flags(struct op *op, struct store *flags, fragma_type type)
{
    char message[64];
    (void)snprintf(message, sizeof message, "the sums overflow %s; ask for the type %s",
                   fragma_type_name(type), type_is_wide(type) ? "f64" : "i64");
    op_require_zeros(op, flags, FRAGMA_ERROR_OVERFLOW, message);
}

static void add_pass(const struct scan_axis *sweep, const struct line_pass *pass)
{
    const struct lines *lines = &sweep->lines;
    const struct shape target = store_shape(pass->target);
    const enum check checks = pass->totals ? CHECK_NONE : sweep->checks;
    /* Keeping 64-bit sums well inside their range also catches those that wrap. */
    const int32_t limit = type_is_wide(target.type) ? 1 << 30 : 0;
    const int lanes = line_lanes(lines, pass);
    const int64_t values = (int64_t)target.width * target.channels;
    struct pass_desc desc = {
        .shader = line_shader(lines, pass, "lines/scan.glsl",
                              "#define TOTALS %d\n#define CHECKS %d\n", pass->totals, (int)checks),
        .inputs = {line_input(lines, pass, "source", pass->source, pass->block, 0, pass->block)},
        .outputs = {line_output(lines, pass)},
        .uniforms = {UNIFORM_INTS("length_of_source", line_length(lines, pass->source)),
                     UNIFORM_INTS("exclusive", sweep->exclusive), UNIFORM_FLOATS("gain", 1),
                     UNIFORM_UINTS("bias", target.type == FRAGMA_I32 ? 0x80000000U : 0),
                     UNIFORM_INTS("high_words", type_is_signed_integer(target.type) ? -limit : 0,
                                  MAX(limit - 1, 0)),
                     UNIFORM_INTS("continued_rows", sweep->flat ? target.height - 1 : 0),
                     UNIFORM_INTS("row_end", (int32_t)(values / lanes), (int32_t)(values % lanes))},
        .any_storage = true,
        .work = 2.0 * pass->block};
    if (pass->coarse)
        desc.inputs[1] = line_input(lines, pass, "coarse", pass->coarse, 1, 0, 1);
    if (checks)
        desc.outputs[1] = (struct pass_output){.store = flag_store(lines, pass)};
    op_pass(lines->op, &desc);
    if (checks)
        check_flags(lines->op, desc.outputs[1].store, target.type);
}

/* Writes `target` from a level of totals: `upwards` the next level, and otherwise the sums
 * before each total, on top of those of `parents`, which may be NULL. */
static void add_carry(const struct lines *lines, struct store *source, struct store *parents,
                      struct store *target, bool upwards)
{
    const int cells = lines->vertical ? 1 : (int)shape_pixel_bytes(store_shape(source)) / 16;
    const int spill = cells - 1; /* An item's second cell lies between its first and the next. */
    const enum follows follows = lines->vertical ? FOLLOWS_Y : FOLLOWS_X;
    const struct span items = upwards
                                  ? (struct span){follows, FAN_IN, spill * FAN_IN, spill * FAN_IN}
                                  : (struct span){follows, 1, cells * FAN_IN, 0};
    struct footprint of_source = footprint_blocks(1, 1), of_parents = of_source;
    *(lines->vertical ? &of_source.y : &of_source.x) = items;
    *(lines->vertical ? &of_parents.y : &of_parents.x) =
        (struct span){follows, 1.0 / FAN_IN, spill, spill};

    /* The shader sees any level as columns of single cells. */
    const struct lines columns = {lines->op, true, lines->combiner, .channels = 1};
    const struct line_pass pass = {source, target, .block = 1, .fetched = 1};
    op_pass(
        lines->op,
        &(struct pass_desc){
            .shader =
                line_shader(&columns, &pass, "lines/carry.glsl", "#define FAN_IN %d\n", FAN_IN),
            /* The source stands in for missing parents, which spares a variant of the shader. */
            .inputs = {{"source", source, LAYOUT_PACKED, of_source},
                       {"parents", parents ? parents : source, LAYOUT_PACKED,
                        parents ? of_parents : of_source}},
            .outputs = {{target, LAYOUT_PACKED}},
            .uniforms = {UNIFORM_INTS("length_of_source", line_length(lines, source)),
                         UNIFORM_INTS("along", lines->vertical ? 0 : cells, lines->vertical),
                         UNIFORM_INTS("upwards", upwards),
                         UNIFORM_INTS("has_parent", parents != NULL)},
            .any_storage = true,
            .work = FAN_IN});
}

/* The sum before each total. Each level is shorter than the last, which bounds the recursion. */
static struct store *add_tree(struct lines lines, bool flat, struct store *totals)
{
    if (flat && line_length(&lines, totals) == 1) {
        lines.vertical = true;
        flat = false;
    }
    const int length = line_length(&lines, totals);
    struct store *parents = NULL;
    if (length > FAN_IN || (flat && store_shape(totals).height > 1)) {
        struct store *coarser = line_totals(&lines, totals, divide_up(length, FAN_IN));
        add_carry(&lines, totals, NULL, coarser, true);
        parents = add_tree(lines, flat, coarser);
    }
    struct store *sums = line_totals(&lines, totals, length);
    add_carry(&lines, totals, parents, sums, false);
    return sums;
}

/* Each level is coarser than the last, which bounds the recursion. */
static void add_sweep(struct scan_axis sweep, struct store *source, struct store *target)
{
    const struct lines *lines = &sweep.lines;
    if (lines->op->status)
        return;
    const int block =
        line_block(lines, target, lines->op->limits.max_outputs - (sweep.checks != CHECK_NONE));
    const int blocks = divide_up(line_length(lines, source), block);
    struct line_pass pass = {source, target, .block = block,
                             .fetched = lines->vertical ? 1 : block};
    if (blocks > 1 || (sweep.flat && store_shape(source).height > 1)) {
        struct line_pass totals = pass;
        totals.target = line_totals(lines, source, blocks);
        totals.totals = true;
        add_pass(&sweep, &totals);
        if (shape_bytes(store_shape(totals.target)) <= MAX_TREE_BYTES) {
            pass.coarse = add_tree(*lines, sweep.flat, totals.target);
        } else {
            struct scan_axis coarser = {*lines, .exclusive = true,
                                        .flat = sweep.flat && blocks > 1};
            coarser.lines.vertical = lines->vertical || blocks == 1;
            pass.coarse = line_totals(lines, source, blocks);
            add_sweep(coarser, totals.target, pass.coarse);
        }
    }
    add_pass(&sweep, &pass);
}

static enum combiner choose_combiner(fragma_type sums, enum check checks, fragma_type source)
{
    if (type_is_float(source))
        return source == FRAGMA_F64 ? COMBINE_DOUBLES : COMBINE_PAIRS;
    return checks == CHECK_NONE && !type_is_wide(sums) ? COMBINE_INTS : COMBINE_LONGS;
}

static enum check choose_check(fragma_type sums, double terms, fragma_type source)
{
    if (type_is_float(source) || type_holds_sums(sums, terms, source))
        return CHECK_NONE;
    return type_is_wide(source) ? CHECK_STEPS : CHECK_RANGE;
}

/* The type that carries the sums of rows on to the columns of a summed-area table. */
static fragma_type type_of_rows(struct shape shape)
{
    if (type_is_wide(shape.type))
        return shape.type;
    if (type_is_float(shape.type))
        return FRAGMA_F32;
    return type_holds_sums(FRAGMA_I32, shape.width, shape.type) ? FRAGMA_I32 : FRAGMA_I64;
}

static void add_scan(struct op *op, struct store *source, struct store *target,
                     const fragma_scan_desc *desc)
{
    const struct shape shape = store_shape(source);
    const bool flat = desc->axis == FRAGMA_SCAN_FLAT;
    const double terms = (desc->axis == FRAGMA_SCAN_Y ? 1.0 : shape.width) *
                         (desc->axis == FRAGMA_SCAN_X ? 1.0 : shape.height);
    struct scan_axis sweep = {{op, .channels = shape.channels}, .exclusive = desc->exclusive};
    if (desc->axis == FRAGMA_SCAN_XY) {
        struct shape rows = shape;
        rows.type = type_of_rows(shape);
        struct store *row_sums = op_scratch(op, rows);
        sweep.checks = choose_check(rows.type, shape.width, shape.type);
        sweep.lines.combiner = choose_combiner(rows.type, sweep.checks, shape.type);
        add_sweep(sweep, source, row_sums);
        source = row_sums;
    }
    sweep.lines.vertical = flat ? shape.width == 1 : desc->axis != FRAGMA_SCAN_X;
    sweep.flat = flat && !sweep.lines.vertical;
    sweep.checks = choose_check(store_shape(target).type, terms, shape.type);
    sweep.lines.combiner = choose_combiner(store_shape(target).type, sweep.checks, shape.type);
    add_sweep(sweep, source, target);
}

/* Sums that cannot be made in the target's own type are made in another, and rounded. */
static void add_typed_scan(struct op *op, struct store *source, struct store *target,
                           const fragma_scan_desc *desc)
{
    struct shape shape = store_shape(target);
    const fragma_type type = shape.type, given = store_shape(source).type;
    if (type == FRAGMA_F64)
        source = op_cast_to(op, source, type);
    else if (type_is_float(type) && type_is_wide(given))
        source = op_narrow(op, source, "scan");
    if (type_is_float(type) && type != FRAGMA_F64)
        shape.type = type_is_float(store_shape(source).type) ? FRAGMA_F32 : FRAGMA_I64;
    struct store *sums = shape.type == type ? target : op_scratch(op, shape);
    if (op->status)
        return;
    add_scan(op, source, sums, desc);
    if (sums != target)
        op_cast(op, sums, target);
}

static fragma_status choose_type(fragma_type source, const fragma_scan_desc *desc,
                                 fragma_type *type)
{
    const bool small_integers = !type_is_float(source) && !type_is_wide(source);
    *type = desc->type             ? desc->type
            : desc->into           ? array_shape(desc->into).type
            : source == FRAGMA_I64 ? FRAGMA_I64
            : !small_integers      ? FRAGMA_F32
                                   : (type_is_signed_integer(source) ? FRAGMA_I32 : FRAGMA_U32);
    if (type_is_float(*type) || (small_integers ? fragma_type_size(*type) >= 4 : *type == source))
        return FRAGMA_OK;
    const char *integers = small_integers         ? "u32, i32, u64, i64, "
                           : source == FRAGMA_I64 ? "i64, "
                           : source == FRAGMA_U64 ? "u64, "
                                                  : "";
    return FAIL(FRAGMA_ERROR_ARGUMENT, "sums of %s are %sf16, f32 or f64, not %s",
                fragma_type_name(source), integers, fragma_type_name(*type));
}

fragma_status fragma_scan(fragma_array *input, const fragma_scan_desc *desc, fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(input);
    fragma_scan_desc options;
    TRY(READ_DESC(options, desc));
    if ((unsigned)options.axis > FRAGMA_SCAN_XY)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_scan_axis", (int)options.axis);
    struct shape shape = array_shape(input);
    TRY(choose_type(shape.type, &options, &shape.type));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(input), options.job));
    struct store *source = op_input(&op, input);
    struct store *target = op_result(&op, shape, FRAGMA_ALPHA_NONE, options.into, result);
    if (target)
        add_typed_scan(&op, source, target, &options);
    return op_end(&op);
}
