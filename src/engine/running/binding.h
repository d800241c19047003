/* A pass bound to its surfaces: the variant that suits how they are stored, and what each of its
 * draws is given. */
#ifndef ENGINE_BINDING_H
#define ENGINE_BINDING_H

#include "engine/running/task.h"
#include "gl/draw.h"

struct bound_pass {
    const struct task *task;
    struct compiled *compiled; /* It may have yet to be compiled. */
    struct draw_bindings bindings;
    struct surface *surfaces[MAX_INPUTS + MAX_OUTPUTS]; /* By use. */
    const struct surface *inputs[MAX_INPUTS];           /* By the shader's inputs. */
    struct rect window;                                 /* Of the outputs, in fragments. */
    struct rect texels; /* The size of their textures, or in place that of the window. */
    int fold_shift;
};

/* `surfaces` has one for each use of the task, and must stay as long as the pass is used. */
fragma_status pass_bind(fragma_context *context, const struct task *task,
                        struct surface *const *surfaces, bool guard_reach, struct bound_pass *pass);

/* For a variant that the driver refused. Whether the pass can be bound again, to be drawn. */
bool pass_fall_back(const struct bound_pass *pass);

/* Whether the program has been drawn with bindings like these. Drivers compile again for each. */
bool pass_is_warm(const struct bound_pass *pass);
void pass_mark_warm(const struct bound_pass *pass);

#endif
