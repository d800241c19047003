#include "fuse/passes.h"

#include "base/numbers.h"
#include "fuse/lower.h"
#include "fuse/merge.h"

#include <stdlib.h>

enum { CELL_BYTES = 16, FEWEST_LANES = 4 };

struct map_pass {
    struct lowering lowering;
    struct index index;
    struct value valid;
    int lanes, width, height;
    struct text macros;
    struct pass_desc desc;
    int output_count;
};

static int element_bytes(const struct map_target *target)
{
    return (int)fragma_type_size(target->vertex->node->spec.type);
}

static int lanes_for(const struct map_target *targets, int count)
{
    int lanes = FEWEST_LANES;
    for (int i = 0; i < count; i++)
        lanes = MAX(lanes, CELL_BYTES / element_bytes(&targets[i]));
    return targets->is_texture ? store_shape(targets->store).channels : lanes;
}

int map_outputs(const struct map_target *targets, int count)
{
    int bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += element_bytes(&targets[i]);
    return targets->is_texture ? 1 : bytes * lanes_for(targets, count) / CELL_BYTES;
}

static void begin(struct map_pass *pass, struct op *op, const struct store *store, int lanes)
{
    const struct shape shape = store_shape(store);
    const int64_t row = (int64_t)shape.width * shape.channels;
    *pass = (struct map_pass){
        .lanes = lanes, .width = (int)((row + lanes - 1) / lanes), .height = shape.height};
    lowering_begin(&pass->lowering, op, (int64_t[]){pass->width, pass->height, 1, lanes}, row);
    struct index column;
    pass->valid = lower_column(&pass->lowering, index_of_atom(ATOM_X), row, &column);
    pass->index = index_add(&pass->lowering.program.indices, column, row, index_of_atom(ATOM_Y));
    text_add(&pass->macros, "#define OUTPUTS(EACH)");
}

/* `bytes` is what an element takes in the store. */
static void add_output(struct map_pass *pass, const struct map_target *target, int bytes,
                       struct value value)
{
    const fragma_type type = target->vertex->node->spec.type;
    const fragma_type stored = store_shape(target->store).type;
    const int n = pass->output_count++;
    const int cells = target->is_texture ? 1 : pass->lanes * bytes / CELL_BYTES;
    text_format(&pass->lowering.program.declarations, "out %s result%d[%d];\n",
                vector_name(target->is_texture ? stored : FRAGMA_U32, 4), n, cells);
    text_format(&pass->macros, " EACH(%d, bits_of%s(%s), STORE_", n,
                type == FRAGMA_F16 && !target->is_texture ? "_half" : "", value.name);
    if (target->is_texture)
        text_add(&pass->macros,
                 fragma_type_name(type_unit(stored) > 1 ? stored : type_in_shader(stored)));
    else
        text_format(&pass->macros, "%d", bytes);
    text_format(&pass->macros, ", %d)", cells);
    pass->desc.outputs[n] = (struct pass_output){
        target->store, target->is_texture ? LAYOUT_PIXELS : LAYOUT_PACKED, .block_x = cells};
}

static void record(struct map_pass *pass, const struct workload *workload)
{
    struct program *program = &pass->lowering.program;
    struct store *report =
        workload->faults ? merge_scratch(program->op, pass->width, pass->height) : NULL;
    if (report) {
        text_add(&program->declarations, "out uvec4 report;\n");
        pass->desc.outputs[pass->output_count] = (struct pass_output){report, LAYOUT_PACKED};
    }
    text_format(&pass->macros,
                "\n#define LANES %d\n#define ROLLED %d\n#define VALID %s\n#define FAULTS %d\n",
                pass->lanes, workload->cost * pass->lanes > MOST_UNROLLED, pass->valid.name,
                workload->faults);
    pass->desc.work = 1 + workload->cost * pass->lanes / 32.0;
    program_record(program, "graph/map.glsl", &pass->macros, &pass->desc);
    if (report)
        merge_faults(program->op, report);
}

static void end(struct map_pass *pass)
{
    lowering_end(&pass->lowering);
    free(pass->macros.data);
}

/* Where neighbouring results come from far apart in an input that has to be paged, each gets a
 * fragment and a cell of its own, and a second pass packs those. */
static void record_singly(struct op *op, const struct map_target *target,
                          const struct workload *workload)
{
    const struct shape shape = store_shape(target->store);
    const struct map_target cells = {
        target->vertex, merge_scratch(op, (int64_t)shape.width * shape.channels, shape.height)};
    if (op->status)
        return;
    struct map_pass pass;
    begin(&pass, op, target->store, 1);
    add_output(&pass, &cells, CELL_BYTES,
               lower_computing(&pass.lowering, target->vertex, &pass.index));
    record(&pass, workload);
    end(&pass);
    if (op->status)
        return;
    begin(&pass, op, target->store, lanes_for(target, 1));
    add_output(
        &pass, target, element_bytes(target),
        lower_load(&pass.lowering, cells.store, target->vertex->node->spec.type, 1, &pass.index));
    record(&pass, &(struct workload){.cost = 8});
    end(&pass);
}

void map_record(struct op *op, const struct map_target *targets, int count,
                const struct workload *workload)
{
    struct map_pass pass;
    begin(&pass, op, targets->store, lanes_for(targets, count));
    for (int i = 0; i < count; i++) {
        struct vertex *vertex = targets[i].vertex;
        add_output(&pass, &targets[i], element_bytes(&targets[i]),
                   vertex->stored ? lower_computing(&pass.lowering, vertex, &pass.index)
                                  : lower(&pass.lowering, vertex, &pass.index));
    }
    const bool fits = program_fits(&pass.lowering.program, false);
    if (fits)
        record(&pass, workload);
    end(&pass);
    for (int i = 0; i < count && !fits; i++)
        record_singly(op, &targets[i], workload);
}
