/* Runs a program's instructions, which makes nodes and computes nothing. */
#include "language/build.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "base/text.h"
#include "language/calls.h"

#include <inttypes.h>

struct binding {
    struct value value;
    bool is_bound;
};

struct machine {
    const struct program *program;
    const fragma_eval_desc *desc;
    struct caller caller;
    struct binding *bindings; /* For each variable. */
    struct value *stack;
    size_t depth, capacity;
};

static bool is_function(const char *name)
{
    fragma_function_info info = {sizeof info};
    for (int32_t i = 0; i < fragma_function_count(); i++)
        if (!fragma_function_get_info(i, &info) && strcmp(info.name, name) == 0)
            return true;
    return false;
}

static void consider(const char *name, const char *candidate, const char **nearest)
{
    if (strlen(name) < 64 && string_distance(name, candidate) <= (strlen(name) + 1) / 3 &&
        (!*nearest || string_distance(name, candidate) < string_distance(name, *nearest)))
        *nearest = candidate;
}

static fragma_status fail_unknown(const struct machine *machine, const char *name)
{
    if (is_function(name))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s is a function: write %s(...)", name, name);
    const fragma_eval_desc *desc = machine->desc;
    const char *nearest = NULL;
    struct text given = {0};
    for (const fragma_input *input = desc->inputs; input && input->array; input++) {
        consider(name, input->name, &nearest);
        text_format(&given, "%s%s", given.length ? ", " : "; the inputs are ", input->name);
    }
    for (int i = 0; i < desc->count; i++) {
        consider(name, desc->arguments[i].name, &nearest);
        text_format(&given, "%s%s", given.length ? ", " : "; the inputs are ",
                    desc->arguments[i].name);
    }
    for (int i = 0; i < machine->program->variable_count; i++)
        if (machine->bindings[i].is_bound)
            consider(name, machine->program->variables[i].name, &nearest);
    for (size_t i = 0; constant_name(i); i++)
        consider(name, constant_name(i), &nearest);
    if (nearest)
        fragma_fail(FRAGMA_ERROR_ARGUMENT, "unknown name '%s'; did you mean '%s'?", name, nearest);
    else
        fragma_fail(FRAGMA_ERROR_ARGUMENT, "unknown name '%.64s'%s", name,
                    given.data ? given.data : "; no input was given");
    free(given.data);
    return FRAGMA_ERROR_ARGUMENT;
}

static fragma_status bind(struct machine *machine, fragma_argument argument)
{
    if (!argument.name)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "each input of an expression needs a name");
    const int number = program_find(machine->program, argument.name, strlen(argument.name));
    if (number < 0)
        return FRAGMA_OK;
    if (machine->bindings[number].is_bound)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the input '%s' is given twice", argument.name);
    if (argument.kind == FRAGMA_ARGUMENT_LIST && (argument.count < 0 || !argument.as.items))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the list '%s' has no items", argument.name);
    argument.name = NULL;
    machine->bindings[number] = (struct binding){{argument}, true};
    return FRAGMA_OK;
}

static fragma_status bind_inputs(struct machine *machine)
{
    const fragma_eval_desc *desc = machine->desc;
    for (const fragma_input *input = desc->inputs; input && (input->name || input->array);
         input++) {
        fragma_node *node = NULL;
        TRY(fragma_node_from_array(input->array, &node));
        TRY(heap_keep(&machine->caller.heap, node));
        TRY(bind(machine, (fragma_argument)FRAGMA_NODE(node, .name = input->name)));
    }
    for (int i = 0; i < desc->count; i++)
        TRY(bind(machine, desc->arguments[i]));
    return FRAGMA_OK;
}

/* One input that f32 cannot hold makes all the floating-point work f64. */
static fragma_status choose_precision(struct machine *machine)
{
    fragma_call_desc *rules = &machine->caller.rules;
    for (int i = 0; i < machine->program->variable_count; i++) {
        const fragma_argument *input = &machine->bindings[i].value.argument;
        fragma_node_info info = {sizeof info};
        if (rules->precision || rules->rules != FRAGMA_RULES_EVAL ||
            input->kind != FRAGMA_ARGUMENT_NODE || !machine->program->variables[i].is_read)
            continue;
        TRY(fragma_node_get_info(input->as.node, &info));
        if (!info.is_number && info.type != FRAGMA_F32 && fragma_type_size(info.type) > 2)
            rules->precision = FRAGMA_F64;
    }
    return FRAGMA_OK;
}

static fragma_status load(const struct machine *machine, int number, struct value *value)
{
    const char *name = machine->program->variables[number].name;
    *value = machine->bindings[number].value;
    if (machine->bindings[number].is_bound || constant_find(name, &value->argument))
        return FRAGMA_OK;
    return fail_unknown(machine, name);
}

/* Puts the items of `values[0]` after it, the last one first. */
static fragma_status unpack(struct caller *caller, struct value *values, int count)
{
    struct value length = values[0];
    TRY(call_function(caller, "len", &length, 1));
    if (length.argument.as.integer != count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d names cannot take %" PRId64 " values", count,
                    length.argument.as.integer);
    for (int i = 0; i < count; i++) {
        struct value pair[] = {values[0], {FRAGMA_INTEGER(i), caller->place}};
        TRY(call_index(caller, pair));
        values[count - i] = pair[0];
    }
    return FRAGMA_OK;
}

/* Turns the operands, which start at `values`, into one result. */
static fragma_status combine(struct machine *machine, const struct instruction *instruction,
                             struct value *values)
{
    struct caller *caller = &machine->caller;
    const int count = instruction->count;
    switch (instruction->opcode) {
    case DO_LIST:
    case DO_TUPLE:
        return call_list(caller, values, count, instruction->opcode == DO_TUPLE);
    case DO_SLICE:
        TRY(call_list(caller, values, count, false));
        values->argument.kind = FRAGMA_ARGUMENT_SLICE;
        return FRAGMA_OK;
    case DO_CALL:
        return call_function(caller, instruction->word, values, count);
    case DO_METHOD:
        return call_method(caller, instruction->word, values, count);
    case DO_ATTRIBUTE:
        return call_attribute(caller, instruction->word, values);
    case DO_INDEX:
        return call_index(caller, values);
    default:
        return call_operator(caller, instruction->word, values, count);
    }
}

static fragma_status execute(struct machine *machine, const struct instruction *instruction)
{
    const size_t count = (size_t)instruction->count;
    TRY(RESERVE(machine->stack, machine->capacity,
                machine->depth + (instruction->opcode == DO_UNPACK ? count : 1)));
    struct value *end = machine->stack + machine->depth;
    machine->caller.place = instruction->place;
    /* Where the text of a combined value starts. */
    const size_t start = instruction->opcode >= DO_LIST && count
                             ? MIN(instruction->place, (end - count)->place)
                             : instruction->place;
    switch (instruction->opcode) {
    case DO_CONSTANT:
        *end = (struct value){instruction->constant, instruction->place};
        machine->depth++;
        return FRAGMA_OK;
    case DO_LOAD:
        TRY(load(machine, instruction->count, end));
        end->place = instruction->place;
        machine->depth++;
        return FRAGMA_OK;
    case DO_STORE:
        machine->bindings[count] = (struct binding){end[-1], true};
        return FRAGMA_OK;
    case DO_DROP:
        machine->depth--;
        return FRAGMA_OK;
    case DO_UNPACK:
        machine->depth += count;
        return unpack(&machine->caller, end - 1, instruction->count);
    case DO_KEYWORD:
        end[-1].argument.name = instruction->word;
        end[-1].place = instruction->place;
        return FRAGMA_OK;
    default:
        TRY(combine(machine, instruction, end - count));
        (end - count)->place = start;
        machine->depth = machine->depth - count + (instruction->opcode == DO_CHAIN ? 2 : 1);
        return FRAGMA_OK;
    }
}

static fragma_status hand_out(struct machine *machine, const char *name, fragma_node **node)
{
    const struct program *program = machine->program;
    const int number = name ? program_find(program, name, strlen(name)) : -1;
    if (name && (number < 0 || !machine->bindings[number].is_bound))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the text assigns nothing to '%s'", name);
    struct value value = name ? machine->bindings[number].value : machine->stack[0];
    machine->caller.place = value.place;
    const fragma_status status = call_as_node(&machine->caller, &value);
    TRY(program_blame(program, machine->caller.place, status));
    *node = fragma_node_retain(value.argument.as.node);
    return FRAGMA_OK;
}

static fragma_status run(struct machine *machine, const char *const *names, int count,
                         fragma_node **nodes)
{
    const struct program *program = machine->program;
    TRY(bind_inputs(machine));
    TRY(choose_precision(machine));
    TRY(RESERVE(machine->stack, machine->capacity, 16));
    for (size_t i = 0; i < program->count; i++) {
        const fragma_status status = execute(machine, &program->instructions[i]);
        TRY(program_blame(program, machine->caller.place, status));
    }
    for (int i = 0; i < count; i++)
        TRY(hand_out(machine, names ? names[i] : NULL, &nodes[i]));
    return FRAGMA_OK;
}

fragma_status program_build(const struct program *program, fragma_context *context,
                            const fragma_eval_desc *desc, const char *const *names, int count,
                            fragma_node **nodes)
{
    struct machine machine = {
        .program = program,
        .desc = desc,
        .caller = {context, *FRAGMA_DESC(call, .rules = desc->rules, .precision = desc->precision),
                   program->path},
        .bindings = calloc((size_t)program->variable_count + 1, sizeof *machine.bindings)};
    const fragma_status status =
        machine.bindings ? run(&machine, names, count, nodes) : FAIL_MEMORY();
    heap_free(&machine.caller.heap);
    free(machine.bindings);
    free(machine.stack);
    return status;
}
