#include "fuse/passes.h"

#include "base/numbers.h"
#include "fuse/lower.h"
#include "fuse/merge.h"

#include <stdlib.h>

enum {
    MOST_TERMS = 1024, /* Of one run, as shaders/graph/runs.glsl allows. */
    GPU_TERMS = 128,
    /* Neighbouring fragments take turns along a row, so that their fetches lie side by side. */
    SOFTWARE_INTERLEAVE = 4,
    GPU_INTERLEAVE = 16,
    SHORT_ROW = 64,
    RUN_COST = 12,
    LIGHT_WORK = 40 /* Up to this, sharing a fetch among more lanes is worth the longer code. */
};

static const char *const reducer_names[] = {"sum",           "total",  "product",
                                            "whole_product", "lowest", "moments"};

/* How the work is shared out. */
struct split {
    int lanes, steps;
    int64_t row; /* Along the last axis: a divisor of its length. */
};

struct reduce_pass {
    struct op *op;
    struct vertex *const *reductions;
    int count;
    struct reduction axis;
    const struct workload *workload;

    struct lowering lowering;
    struct index index;
    struct value valid, steps;
    int64_t width, height; /* Of the partial results. */
    int64_t rows;          /* That make one row of results. */
    bool across;           /* Whether a whole row makes one result. */
    int series;
    struct text macros;
    bool quick;
};

static struct index atom(enum atom_kind kind)
{
    return index_of_atom((int)kind);
}

static int64_t quotient_up(int64_t count, int64_t step)
{
    return (count + step - 1) / step;
}

static struct indices *begin(struct reduce_pass *pass, int64_t x_count, struct split split,
                             int64_t row)
{
    lowering_begin(&pass->lowering, pass->op,
                   (int64_t[]){x_count, pass->height, split.steps, split.lanes}, row);
    return &pass->lowering.program.indices;
}

/* Steps of `stride` from `first`, which stay below `end`. */
static struct index take_steps(struct reduce_pass *pass, struct index first, int stride,
                               int64_t end, int most)
{
    struct program *program = &pass->lowering.program;
    const struct value start = program_index(program, &first);
    const struct value limit = program_parameter(program, start.holder, (uint64_t)end);
    pass->steps = program_emit(program, HOLDER_INT, "steps_left($0, $1, $2, $3)",
                               VALUES(start, limit, value_literal(stride),
                                      program_parameter(program, HOLDER_INT, (uint64_t)most)));
    return index_limit(&program->indices,
                       index_add(&program->indices, first, stride, atom(ATOM_STEP)), end);
}

/* Each lane goes down its own column. */
static void lay_out_down(struct reduce_pass *pass, struct split split)
{
    const struct reduction axis = pass->axis;
    pass->rows = quotient_up(axis.length, split.steps);
    pass->width = axis.inner;
    pass->height = axis.outer * pass->rows;
    pass->series = split.lanes;
    struct indices *indices = begin(pass, quotient_up(axis.inner, split.lanes), split, axis.inner);
    const struct division y = axis.outer == 1 ? (struct division){.remainder = atom(ATOM_Y)}
                                              : index_divide(indices, atom(ATOM_Y), pass->rows);
    struct index line =
        take_steps(pass, index_add(indices, (struct index){0}, split.steps, y.remainder), 1,
                   axis.length, split.steps);
    line = index_add(indices, line, axis.length, y.quotient);
    pass->valid = lower_column(&pass->lowering, atom(ATOM_X), axis.inner, &pass->index);
    pass->index = index_add(indices, pass->index, axis.inner, line);
}

/* A fragment takes a whole line, and lies where its result does. */
static void lay_out_lines(struct reduce_pass *pass, struct split split)
{
    const int64_t length = pass->axis.length;
    struct shape shape = {1, 1, 1};
    op_check(pass->op, dims_storage(&pass->reductions[0]->node->spec.dims, FRAGMA_U8, &shape));
    pass->width = (int64_t)shape.width * shape.channels;
    pass->height = shape.height;
    split.steps = (int)quotient_up(length, split.lanes);
    struct indices *indices = begin(pass, pass->width, split, length);
    pass->steps = program_parameter(&pass->lowering.program, HOLDER_INT, (uint64_t)split.steps);
    pass->valid = lower_column(&pass->lowering, atom(ATOM_STEP), length, &pass->index);
    const struct index line = index_add(indices, atom(ATOM_X), pass->width, atom(ATOM_Y));
    pass->index = index_add(indices, pass->index, length, line);
}

/* A line is cut into rows, and a row is shared by fragments. */
static void lay_out_along(struct reduce_pass *pass, struct split split)
{
    const int interleave = split.steps == 1            ? 1
                           : pass->op->limits.software ? SOFTWARE_INTERLEAVE
                                                       : GPU_INTERLEAVE;
    const int64_t groups = quotient_up(split.row, split.lanes), bundle = split.steps * interleave;
    pass->rows = pass->axis.length / split.row;
    pass->width = groups / bundle * interleave + MIN(groups % bundle, interleave);
    pass->height = pass->axis.outer * pass->rows;
    pass->across = true;
    /* Narrow rows get the same text as wide ones. */
    struct indices *indices = begin(pass, MAX(pass->width, 2 * interleave), split, split.row);
    const struct division x = index_divide_cells(indices, atom(ATOM_X), interleave);
    const struct index group = take_steps(pass, index_add(indices, x.remainder, bundle, x.quotient),
                                          interleave, groups, split.steps);
    pass->valid = lower_column(&pass->lowering, group, split.row, &pass->index);
    pass->index = index_add(indices, pass->index, split.row, atom(ATOM_Y));
}

static bool has_run(const struct op *op, enum reducer reducer, enum holder holder)
{
    return reducer != REDUCER_PRODUCT && reducer != REDUCER_WHOLE_PRODUCT &&
           holder != HOLDER_REAL && (holder != HOLDER_DOUBLE || device_has_doubles(op));
}

static void add_reduction(struct reduce_pass *pass, int n)
{
    struct lowering *lowering = &pass->lowering;
    const struct vertex *vertex = pass->reductions[n];
    const enum reducer reducer = vertex->node->as.reduction.reducer;
    const struct value value = lower(lowering, vertex->operands[0], &pass->index);
    const bool places = reducer == REDUCER_LOWEST && value.holder != HOLDER_REAL;
    struct value second = places ? value_literal(0) : (struct value){.name = "true"};
    if (vertex->operand_count > 1)
        second = lower(lowering, vertex->operands[1], &pass->index);
    if (places)
        second = program_convert(&lowering->program, second, HOLDER_LONG);
    pass->quick &= has_run(pass->op, reducer, value.holder);
    text_format(&pass->macros, " EACH(%d, %s, %s_%s, %s, %s)", n, reducer_names[reducer],
                reducer_names[reducer], holder_name(value.holder), value.name, second.name);
}

static void write_program(struct reduce_pass *pass, struct split split)
{
    pass->rows = pass->series = 1;
    pass->across = false;
    pass->quick = true;
    if (pass->axis.inner > 1)
        lay_out_down(pass, split);
    else if (pass->axis.outer > 1 && pass->axis.length <= split.lanes * split.steps)
        lay_out_lines(pass, split);
    else
        lay_out_along(pass, split);
    pass->lowering.program.partials = true;
    pass->macros = (struct text){0};
    text_add(&pass->macros, "#define REDUCTIONS(EACH)");
    for (int i = 0; i < pass->count; i++)
        add_reduction(pass, i);
}

static void discard_program(struct reduce_pass *pass)
{
    lowering_end(&pass->lowering);
    free(pass->macros.data);
}

static bool takes_partials(const struct reduce_pass *pass)
{
    return pass->reductions[0]->operands[0]->node->spec.type == TYPE_PARTIAL;
}

static bool is_rolled(const struct reduce_pass *pass, int lanes)
{
    return (pass->workload->cost + RUN_COST * pass->count) * lanes > MOST_UNROLLED;
}

/* The rows that the operand would be stored in, if they divide the line. */
static int64_t natural_row(const struct reduce_pass *pass)
{
    const int64_t length = pass->axis.length;
    struct shape shape;
    if (!dims_storage(&pass->reductions[0]->operands[0]->node->spec.dims, FRAGMA_U8, &shape)) {
        const int64_t row = (int64_t)shape.width * shape.channels;
        if (length % row == 0 && (row >= SHORT_ROW || length > INT32_MAX / 2))
            return row;
    }
    return length;
}

static struct split first_split(const struct reduce_pass *pass)
{
    const struct workload *workload = pass->workload;
    const bool down = pass->axis.inner > 1;
    int lanes = takes_partials(pass) ? 1 : 4, parts = 0;
    for (int i = 0; i < pass->count; i++)
        parts += reducer_parts(pass->reductions[i]->node->as.reduction.reducer);
    while (!down && lanes > 1 && lanes * workload->narrowest < 16 && workload->cost <= LIGHT_WORK &&
           pass->axis.length >= SHORT_ROW)
        lanes *= 2;
    while (
        down && lanes > 1 &&
        (lanes * parts + workload->faults > pass->op->limits.max_outputs || is_rolled(pass, lanes)))
        lanes /= 2;
    /* Each term may be taken twice, and a merge has short loops of its own. */
    const int iterations = 2 * workload->iterations + 3 + 3 * parts;
    const int terms = MIN(pass->op->limits.software ? MOST_TERMS : GPU_TERMS,
                          (MAX_FRAGMENT_ITERATIONS - 64) / iterations);
    const int64_t length = pass->axis.length;
    return (struct split){lanes, MAX(terms / lanes, 1),
                          length > INT32_MAX / 2 ? natural_row(pass) : length};
}

/* Prefers long rows and long runs, and gives up as much of each as the inputs' windows demand. */
static struct split choose_split(struct reduce_pass *pass)
{
    struct split split = first_split(pass);
    for (;; discard_program(pass)) {
        write_program(pass, split);
        const struct program *program = &pass->lowering.program;
        if (pass->op->status || (split.lanes == 1 && split.steps == 1))
            return split;
        if (pass->across && program->indices.divisions && split.row != natural_row(pass))
            split.row = natural_row(pass);
        else if (program_fits(program, pass->axis.inner > 1 && split.steps > 1))
            return split;
        else if (split.steps > 1)
            split.steps /= 2;
        else
            split.lanes = 1;
    }
}

static int add_outputs(struct reduce_pass *pass, struct pass_desc *desc)
{
    int count = 0;
    text_add(&pass->macros, "\n#define PARTS(EACH)");
    for (int i = 0; i < pass->count; i++) {
        struct vertex *vertex = pass->reductions[i];
        for (int part = 0; part < reducer_parts(vertex->node->as.reduction.reducer); part++) {
            vertex->stores[part] = merge_scratch(pass->op, pass->width, pass->height);
            text_format(&pass->lowering.program.declarations, "out uvec4 part%d[%d];\n", count,
                        pass->series);
            text_format(&pass->macros, " EACH(%d, %s, part%d)", i, part ? "second" : "first",
                        count);
            desc->outputs[count++] =
                (struct pass_output){vertex->stores[part], LAYOUT_PACKED, .block_x = pass->series};
        }
    }
    return count;
}

void reduce_record(struct op *op, struct vertex *const *reductions, int count,
                   const struct workload *workload)
{
    struct reduce_pass pass = {op, reductions, count, reductions[0]->node->as.reduction, workload};
    const struct split split = choose_split(&pass);
    struct program *program = &pass.lowering.program;
    const double terms = (double)MIN(split.steps * split.lanes, pass.axis.length * pass.series);
    struct pass_desc desc = {.work = terms * (workload->cost + (pass.quick ? RUN_COST : 200)) / 32};
    const int outputs = add_outputs(&pass, &desc);
    struct store *report =
        workload->faults ? merge_scratch(op, quotient_up(pass.width, pass.series), pass.height)
                         : NULL;
    if (report) {
        text_add(&program->declarations, "out uvec4 report;\n");
        desc.outputs[outputs] = (struct pass_output){report, LAYOUT_PACKED};
    }
    text_format(&pass.macros,
                "\n#define LANES %d\n#define ROLLED %d\n#define VALID %s\n#define FAULTS %d\n"
                "#define STEPS %s\n#define SERIES %d\n#define QUICK %d\n#define MERGES %d\n",
                split.lanes, is_rolled(&pass, split.lanes), pass.valid.name, workload->faults,
                pass.steps.name, pass.series, pass.quick, takes_partials(&pass));
    program_record(program, "graph/reduce.glsl", &pass.macros, &desc);
    discard_program(&pass);
    for (int i = 0; i < count; i++) {
        const enum reducer reducer = reductions[i]->node->as.reduction.reducer;
        merge_partials(op, reducer_names[reducer], reductions[i]->stores, reducer_parts(reducer),
                       (int)pass.rows, pass.across);
    }
    if (report)
        merge_faults(op, report);
}
