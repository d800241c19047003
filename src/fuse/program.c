#include "fuse/program.h"

#include "base/grow.h"
#include "base/numbers.h"

#include <stdio.h>

void program_begin(struct program *program, struct op *op, const int64_t counts[4])
{
    *program = (struct program){.op = op};
    indices_begin(&program->indices, counts);
}

void program_end(struct program *program)
{
    op_check(program->op, program->indices.status);
    indices_end(&program->indices);
    free(program->atom_values);
    free(program->declarations.data);
    for (int i = 0; i < LEVELS; i++)
        free(program->code[i].data);
    for (int i = 0; i < program->binding_count; i++)
        free(program->bindings[i].reads);
}

const char *holder_name(enum holder holder)
{
    static const char *const names[] = {"bool", "int", "Long", "Ulong", "float", "Double", "Real"};
    return names[holder];
}

static struct value emit_at(struct program *program, enum holder holder, enum level level,
                            const char *glsl, const struct value *operands)
{
    struct value value = {holder, level};
    (void)snprintf(value.name, sizeof value.name, "v%d", program->value_count++);
    text_format(&program->declarations, "%s %s;\n", holder_name(holder), value.name);
    struct text *code = &program->code[level];
    text_format(code, "    %s = %s(", value.name,
                holder == HOLDER_LONG || holder == HOLDER_ULONG ? holder_name(holder) : "");
    for (const char *mark; (mark = strchr(glsl, '$')); glsl = mark + 2) {
        text_append(code, glsl, (size_t)(mark - glsl));
        text_add(code, operands[mark[1] - '0'].name);
    }
    text_add(code, glsl);
    text_add(code, ");\n");
    return value;
}

struct value program_emit(struct program *program, enum holder holder, const char *glsl,
                          const struct value *operands, int count)
{
    enum level level = LEVEL_PASS;
    for (int i = 0; i < count; i++)
        level = MAX(level, operands[i].level);
    return emit_at(program, holder, level, glsl, operands);
}

struct value value_literal(int number)
{
    struct value value = {HOLDER_INT};
    (void)snprintf(value.name, sizeof value.name, "%d", number);
    return value;
}

struct value program_parameter(struct program *program, enum holder holder, uint64_t bits)
{
    static const char *const readings[] = {
        [HOLDER_BOOL] = "PARAMETER($0) != 0",
        [HOLDER_INT] = "PARAMETER($0)",
        [HOLDER_LONG] = "PARAMETER($0), PARAMETER($0 + 1)",
        [HOLDER_ULONG] = "PARAMETER($0), PARAMETER($0 + 1)",
        [HOLDER_FLOAT] = "intBitsToFloat(PARAMETER($0))",
        [HOLDER_DOUBLE] = "double_of_bits(uvec2(PARAMETER($0), PARAMETER($0 + 1)))"};
    if (program->word_count + 2 > MAX_WORDS && !program->op->status)
        op_check(program->op, FAIL(FRAGMA_ERROR_UNSUPPORTED, "one pass has too many constants"));
    const int first = MIN(program->word_count, MAX_WORDS - 2);
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    memcpy(&program->words[first], words, sizeof words);
    program->word_count =
        first +
        (holder == HOLDER_LONG || holder == HOLDER_ULONG || holder == HOLDER_DOUBLE ? 2 : 1);
    return program_emit(program, holder, readings[holder], VALUES(value_literal(first)));
}

struct value program_convert(struct program *program, struct value value, enum holder holder)
{
    if (value.holder == holder)
        return value;
    const char *glsl = holder == HOLDER_INT          ? "to_int($0)"
                       : value.holder == HOLDER_LONG ? "$0"
                                                     : "to_long($0)";
    return program_emit(program, holder, glsl, &value, 1);
}

static bool is_narrow(struct interval range)
{
    return range.low > -INT32_MAX + 256 && range.high < INT32_MAX - 256;
}

/* The few factors that come from lanes, cells and channels are part of the text. */
static struct value number(struct program *program, enum holder holder, int64_t number, bool factor)
{
    const bool common = (number >= -1 && number <= 4) || number == 8 || number == 16;
    if (holder == HOLDER_INT && (!number || (factor && common)))
        return value_literal((int)number);
    return program_parameter(program, holder, (uint64_t)number);
}

static struct value atom_value(struct program *program, int atom);

/* In an int, the terms may wrap on the way. */
static struct value index_in(struct program *program, const struct index *index, enum holder holder)
{
    struct value terms[MAX_TERMS], sum = number(program, holder, index->offset, false);
    for (int i = 0; i < index->count; i++)
        terms[i] = program_convert(program, atom_value(program, index->terms[i].atom), holder);
    if (!index->offset && index->count == 1 && index->terms->factor == 1)
        return terms[0];
    const char *glsl = holder == HOLDER_INT ? "$0 + $1 * $2" : "map_add($0, map_multiply($1, $2))";
    for (enum level level = LEVEL_PASS; level < LEVELS; level++)
        for (int i = 0; i < index->count; i++)
            if (terms[i].level == level)
                sum = program_emit(
                    program, holder, glsl,
                    VALUES(sum, terms[i], number(program, holder, index->terms[i].factor, true)));
    return sum;
}

struct value program_index(struct program *program, const struct index *index)
{
    return index_in(program, index,
                    is_narrow(index_range(&program->indices, index)) ? HOLDER_INT : HOLDER_LONG);
}

static struct value compute_atom(struct program *program, int atom)
{
    const struct atom *at = &program->indices.atoms[atom];
    const bool narrow = is_narrow(index_range(&program->indices, &at->of)) &&
                        is_narrow((struct interval){0, at->number}) && is_narrow(at->range);
    const enum holder holder = narrow ? HOLDER_INT : HOLDER_LONG;
    const bool divides = at->kind >= ATOM_QUOTIENT;
    const bool shifts = narrow && at->number <= 16 && !(at->number & (at->number - 1));
    struct value operands[3] = {index_in(program, &at->of, holder)};
    operands[1] = divides && shifts ? value_literal((int)at->number)
                                    : program_parameter(program, holder, (uint64_t)at->number);
    const char *glsl;
    switch (at->kind) {
    case ATOM_LIMIT:
        glsl = narrow ? "min($0, $1)" : "map_minimum($0, $1)";
        break;
    case ATOM_CLAMP:
        glsl = narrow ? "clamp($0, 0, $1)" : "map_maximum(map_minimum($0, $1), Long(0))";
        break;
    case ATOM_REFLECT:
        glsl = "map_maximum($0, map_subtract($1, $0))";
        break;
    case ATOM_QUOTIENT:
        glsl = shifts ? "int(uint($0) / uint($1))" : "index_quotient($0, $1)";
        break;
    default:
        if (!shifts)
            operands[2] = program_convert(program, atom_value(program, atom - 1), holder);
        glsl = shifts ? "$0 & ($1 - 1)" : "map_subtract($0, map_multiply($1, $2))";
    }
    const struct value value = program_emit(program, holder, glsl, operands, 3);
    return is_narrow(at->range) ? program_convert(program, value, HOLDER_INT) : value;
}

static struct value atom_value(struct program *program, int atom)
{
    static const struct value roots[] = {{HOLDER_INT, LEVEL_FRAGMENT, "fg_pos().x"},
                                         {HOLDER_INT, LEVEL_FRAGMENT, "fg_pos().y"},
                                         {HOLDER_INT, LEVEL_STEP, "present_step"},
                                         {HOLDER_INT, LEVEL_LANE, "lane"}};
    const size_t count = program->indices.count;
    if (atom <= ATOM_LANE || !op_check(program->op, program->indices.status) ||
        !op_check(program->op, RESERVE(program->atom_values, program->atom_value_capacity, count)))
        return roots[MIN(atom, ATOM_LANE)];
    while (program->atom_value_count < count)
        program->atom_values[program->atom_value_count++] = (struct value){0};
    if (!program->atom_values[atom].name[0]) {
        const struct value value = compute_atom(program, atom);
        program->atom_values[atom] = value;
    }
    return program->atom_values[atom];
}

static bool is_near(const struct index *a, const struct index *b, int64_t reach)
{
    return index_parallel(a, b) && a->offset - b->offset <= reach && b->offset - a->offset <= reach;
}

/* Neighbouring reads share an input. Any others have their own, and so their own window. `read` is
 * NULL for one that may lie anywhere. */
static int bind(struct program *program, struct binding wanted, const struct read *read)
{
    for (int i = 0; i < program->binding_count; i++) {
        const struct binding *binding = &program->bindings[i];
        if (binding->store != wanted.store || !read != !binding->read_count)
            continue;
        if (!read || (is_near(&binding->column, &wanted.column, SHARED_REACH) &&
                      is_near(&binding->reads->y, &read->y, SHARED_REACH)))
            return i;
    }
    if (program->binding_count < MAX_INPUTS)
        program->bindings[program->binding_count++] = wanted;
    else if (!program->op->status)
        op_check(program->op, FAIL(FRAGMA_ERROR_UNSUPPORTED, "one pass has too many inputs"));
    return program->binding_count - 1;
}

static struct value fetch(struct program *program, int slot, struct value x, struct value y)
{
    const struct binding *binding = &program->bindings[slot];
    const fragma_type type = store_shape(binding->store).type;
    const char *glsl = binding->layout == LAYOUT_PACKED ? "fg_at(source$0, ivec2($1, $2))"
                       : type == FRAGMA_U8  ? "channels_u8(fg_at(source$0, ivec2($1, $2)))"
                       : type == FRAGMA_U16 ? "channels_u16(fg_at(source$0, ivec2($1, $2)))"
                                            : "channels_of(fg_at(source$0, ivec2($1, $2)))";
    return program_emit(program, HOLDER_REAL, glsl, VALUES(value_literal(slot), x, y));
}

struct value program_fetch(struct program *program, struct binding wanted, const struct read *read)
{
    const int slot = bind(program, wanted, read);
    struct binding *binding = &program->bindings[slot];
    if (op_check(program->op,
                 RESERVE(binding->reads, binding->read_capacity, binding->read_count + 1)))
        binding->reads[binding->read_count++] = *read;
    const struct value x = index_in(program, &read->x, HOLDER_INT);
    return fetch(program, slot, x, index_in(program, &read->y, HOLDER_INT));
}

struct value program_fetch_anywhere(struct program *program, struct store *store,
                                    enum layout layout, struct value x, struct value y)
{
    return fetch(program, bind(program, (struct binding){store, layout, true}, NULL), x, y);
}

bool program_fits(const struct program *program, bool densely)
{
    const int64_t most = program->op->limits.max_window;
    for (int i = 0; i < program->binding_count && !program->op->status; i++) {
        const struct binding *binding = &program->bindings[i];
        const struct rect grid = layout_grid(store_shape(binding->store), binding->layout);
        const struct window_size size =
            windows_largest(&program->indices, binding->reads, (int)binding->read_count);
        const int64_t steps = program->indices.atoms[ATOM_STEP].range.high + 1;
        const int64_t rows = MIN(size.height, grid.height);
        if (MIN(size.width, grid.width) * rows > most ||
            (densely && rows > 4 * steps + 2 * SHARED_REACH && rows * grid.width > 2 * most))
            return false;
    }
    return true;
}

static void write_text(const struct program *program, struct text *text)
{
    static const char *const headings[] = {
        "void begin_pass()\n{\n", "void begin_fragment()\n{\n",
        "void begin_step(int turn)\n{\n    present_step = turn;\n", "void compute(int lane)\n{\n"};
    text_format(text,
                "#define DOUBLES %d\n#define DOUBLE_MATH %d\n#define SOFTWARE %d\n"
                "#define PARAMETER_VECTORS %d\n#define PARTIALS %d\n"
                "#include <fragma/graph/program.glsl>\n",
                device_has_doubles(program->op), program->double_math, program->op->limits.software,
                program->word_count / 4 + 1, program->partials);
    for (int i = 0; i < program->binding_count; i++) {
        const struct binding *binding = &program->bindings[i];
        const fragma_type type = store_shape(binding->store).type;
        text_format(text, "uniform %s source%d;\n",
                    sampler_name(binding->layout == LAYOUT_PACKED ? FRAGMA_U32 : type), i);
        if (!binding->overruns)
            text_format(text, "#pragma fragma border(source%d, none)\n", i);
    }
    text_append(text, program->declarations.data, program->declarations.length);
    text->failed |= program->declarations.failed;
    for (int level = 0; level < LEVELS; level++) {
        text_add(text, headings[level]);
        if (program->code[level].length)
            text_add(text, program->code[level].data);
        text_add(text, "}\n");
        text->failed |= program->code[level].failed;
    }
}

void program_record(struct program *program, const char *file, const struct text *macros,
                    struct pass_desc *pass)
{
    static const char *const names[MAX_INPUTS] = {"source0",  "source1",  "source2",  "source3",
                                                  "source4",  "source5",  "source6",  "source7",
                                                  "source8",  "source9",  "source10", "source11",
                                                  "source12", "source13", "source14", "source15"};
    struct op *op = program->op;
    if (!op_check(op, program->indices.status))
        return;
    struct text text = {0};
    write_text(program, &text);
    if (op_check(op, text.failed || macros->failed ? FAIL_MEMORY() : FRAGMA_OK))
        pass->shader = op_shader(op, file, "%s%s", text.data, macros->data);
    free(text.data);
    const struct indices *kept = windows_keep(op, &program->indices);
    for (int i = 0; i < program->binding_count; i++) {
        const struct binding *binding = &program->bindings[i];
        pass->inputs[i] =
            (struct pass_input){names[i], binding->store, binding->layout,
                                binding->read_count ? windows_footprint(op, kept, binding->reads,
                                                                        (int)binding->read_count)
                                                    : (struct footprint){.window = NULL}};
    }
    pass->uniforms[0] = (struct pass_uniform){"parameters", program->words,
                                              MIN((program->word_count / 4 + 1) * 4, MAX_WORDS)};
    pass->any_storage = true;
    op_pass(op, pass);
}
