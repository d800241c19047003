/* How deep a shader's branches may come to nest once a driver has compiled it. llvmpipe and
 * softpipe keep a stack of branches, and give wrong values without a word when it overflows.
 *
 * The figures are upper bounds for what Mesa does. It inlines every call. It turns `?:`, `&&` and
 * `||` into branches. It puts what follows a return, a break or a continue into a branch, and so
 * each case of a switch nests in the one before. It unrolls short loops, and where one can end
 * early, each round then nests in the one before. */
#ifndef GLSL_NESTING_H
#define GLSL_NESTING_H

#include "glsl/reading.h"
#include "glsl/statements.h"

enum { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4, JUMP_CONTINUE_FROM_SWITCH = 8 };

struct nesting {
    int levels;           /* Of the statement, with the functions that it calls. */
    struct token deepest; /* Where it has that many. */
    unsigned jumps;       /* Those that leave it. */
    int tail;             /* The levels that they add to the statements after it. */
    bool has_unknown_loop;
    bool is_constant; /* A declaration that the compiler works out. */
    /* It holds a switch that goes wrong as it is written, however shallow. One jumps past the
     * declaration of a variable, which then lacks its zero. Or a `continue` leaves two switches,
     * which Mesa takes as an order to run the outer one again. */
    bool has_unsound_switch;
};

struct nestings {
    struct statements tree;
    struct nesting *items; /* By a statement's number. */
    struct nesting whole;
};

/* Lasts as long as the unit. The tree is empty once that has failed. */
struct nestings nestings_measure(const struct reading *reading, struct span all);

/* Whether an expression calls one of the shader's own functions, or changes a variable. */
bool has_effects(struct span expression);

#endif
