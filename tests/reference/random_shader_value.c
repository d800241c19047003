/* Interprets a random shader. */
#include "reference/random_shader.h"

#include "support/testing.h"

#include <stdlib.h>

#define OPERATOR(name, expression)                                                                 \
    static uint32_t name(uint32_t a, uint32_t b)                                                   \
    {                                                                                              \
        return (uint32_t)(expression);                                                             \
    }
OPERATOR(equal, a == b)
OPERATOR(below, a < b)
OPERATOR(at_least_signed, (int32_t)a >= (int32_t)b)
OPERATOR(same_low_bits, (a & 3) == (b & 3))
OPERATOR(share_no_bit, (a & b & 5) == 0)
OPERATOR(mix, a * 31 + b)
OPERATOR(add, a + b)
OPERATOR(subtract, a - b)
OPERATOR(multiply, (a * b))
OPERATOR(exclusive_or, a ^ b)
OPERATOR(both, (a & b))
OPERATOR(either_not, a | ~b)
OPERATOR(shift_left, a << (b & 31))
OPERATOR(shift_right, a >> (b & 31))
OPERATOR(shift_signed, (int32_t)a >> (b & 31))
OPERATOR(divide, a / (b | 1))
OPERATOR(modulo, a % (b | 1))
OPERATOR(divide_signed, (int32_t)a / (int32_t)((b & 255) + 1))
OPERATOR(least, MIN(a, b))
OPERATOR(greatest_signed, MAX((int32_t)a, (int32_t)b))
OPERATOR(distance, abs((int)(a & 65535) - (int)(b & 65535)))
OPERATOR(component, (b & 3) == 1 ? 7 : ((b & 3) == 2 ? 9 : a + (b & 3)))

const struct random_operator random_operators[RANDOM_OPERATORS] = {
    {"(", " == ", ")", equal},
    {"(", " < ", ")", below},
    {"(int(", ") >= int(", "))", at_least_signed},
    {"((", " & 3u) == (", " & 3u))", same_low_bits},
    {"!bool(", " & ", " & 5u)", share_no_bit},
    {"(", " * 31u + ", ")", mix},
    {"(", " + ", ")", add},
    {"(", " - ", ")", subtract},
    {"(", " * ", ")", multiply},
    {"(", " ^ ", ")", exclusive_or},
    {"(", " & ", ")", both},
    {"(", " | ~", ")", either_not},
    {"(", " << (", " & 31u))", shift_left},
    {"(", " >> (", " & 31u))", shift_right},
    {"uint(int(", ") >> (", " & 31u))", shift_signed},
    {"(", " / (", " | 1u))", divide},
    {"(", " % (", " | 1u))", modulo},
    {"uint(int(", ") / int((", " & 255u) + 1u))", divide_signed},
    {"min(", ", ", ")", least},
    {"uint(max(int(", "), int(", ")))", greatest_signed},
    {"uint(abs(int(", " & 65535u) - int(", " & 65535u)))", distance},
    {"(uvec4(1, 0, 0, 1) * ", " + uvec4(0, 7, 9, 3))[", " & 3u]", component},
};

struct machine {
    uint32_t *variables;
    uint32_t returned;
    bool discarded;
};

/* The jump that a list of statements ended with, or NULL where it ran to its end. */
static const struct construct *run(struct machine *machine, const struct construct *statement);
static uint32_t evaluate(struct machine *machine, const struct construct *expression);

static uint32_t *locate(struct machine *machine, const struct construct *variable)
{
    const uint32_t element = variable->a ? evaluate(machine, variable->a) % variable->value : 0;
    return machine->variables + variable->variable + element;
}

static uint32_t call(struct machine *machine, const struct construct *call)
{
    uint32_t *parameters = machine->variables + call->c->variable;
    parameters[0] = evaluate(machine, call->a);
    parameters[1] = machine->variables[call->variable];
    run(machine, call->c->a);
    machine->variables[call->variable] = parameters[1];
    return machine->returned;
}

static uint32_t evaluate(struct machine *machine, const struct construct *expression)
{
    const struct construct *a = expression->a, *b = expression->b;
    switch (expression->kind) {
    case CONSTRUCT_VARIABLE:
        return *locate(machine, expression);
    case CONSTRUCT_OPERATOR:
        return random_operators[expression->value].apply(evaluate(machine, a),
                                                         evaluate(machine, b));
    case CONSTRUCT_AND:
        return evaluate(machine, a) && evaluate(machine, b);
    case CONSTRUCT_OR:
        return evaluate(machine, a) || evaluate(machine, b);
    case CONSTRUCT_CHOICE:
        return evaluate(machine, evaluate(machine, a) ? b : expression->c);
    case CONSTRUCT_CALL:
        return call(machine, expression);
    default:
        return expression->value;
    }
}

static const struct construct *run_switch(struct machine *machine, const struct construct *choice)
{
    const uint32_t selector = evaluate(machine, choice->a);
    const struct construct *start = NULL;
    for (const struct construct *label = choice->b; label; label = label->next)
        if (label->kind == CONSTRUCT_CASE ? label->value == selector
                                          : label->kind == CONSTRUCT_DEFAULT && !start)
            start = label;
    const struct construct *jump = run(machine, start);
    return jump && jump->kind == CONSTRUCT_BREAK ? NULL : jump;
}

static const struct construct *run_loop(struct machine *machine, const struct construct *loop)
{
    uint32_t *counter = machine->variables + loop->variable;
    for (*counter = 0; (loop->value && !*counter) || *counter < evaluate(machine, loop->a);
         ++*counter) {
        const struct construct *jump = run(machine, loop->b);
        if (jump && jump->kind != CONSTRUCT_CONTINUE)
            return jump->kind == CONSTRUCT_BREAK ? NULL : jump;
    }
    return NULL;
}

static const struct construct *run_one(struct machine *machine, const struct construct *statement)
{
    switch (statement->kind) {
    case CONSTRUCT_ASSIGN: {
        const uint32_t value = evaluate(machine, statement->b);
        *locate(machine, statement->a) = value;
        return NULL;
    }
    case CONSTRUCT_CLEAR:
        for (uint32_t i = 0; i < statement->value; i++)
            machine->variables[statement->variable + (int)i] = 0;
        return NULL;
    case CONSTRUCT_IF:
        return run(machine, evaluate(machine, statement->a) ? statement->b : statement->c);
    case CONSTRUCT_SWITCH:
        return run_switch(machine, statement);
    case CONSTRUCT_LOOP:
        return run_loop(machine, statement);
    case CONSTRUCT_RETURN:
        machine->returned = statement->a ? evaluate(machine, statement->a) : 0;
        return statement;
    case CONSTRUCT_DISCARD:
        machine->discarded = true;
        return statement;
    case CONSTRUCT_BREAK:
    case CONSTRUCT_CONTINUE:
        return statement;
    default:
        return NULL;
    }
}

static const struct construct *run(struct machine *machine, const struct construct *statement)
{
    const struct construct *jump = NULL;
    for (; statement && !jump; statement = statement->next)
        jump = run_one(machine, statement);
    return jump;
}

uint32_t random_shader_value(const struct random_shader *shader, uint32_t place)
{
    struct machine machine = {calloc((size_t)shader->variable_count, sizeof(uint32_t)), 0, false};
    assert_non_null(machine.variables);
    machine.variables[VARIABLE_PLACE] = place;
    machine.variables[VARIABLE_UNIFORM] = RANDOM_UNIFORM;
    run(&machine, shader->main);
    const uint32_t value = machine.discarded ? 0 : machine.variables[VARIABLE_OUTPUT];
    free(machine.variables);
    return value;
}
