/* Describing the stages and parameters of mpv shaders. */
#include "base/sized.h"
#include "dialects/mpv/shaders.h"

#include <math.h>

static fragma_effect_variable_desc describe_param(const struct mpv_param *param)
{
    const fragma_type type = param->type == MPV_FLOAT  ? FRAGMA_F32
                             : param->type == MPV_UINT ? FRAGMA_U32
                                                       : FRAGMA_I32;
    return (fragma_effect_variable_desc){
        .name = param->name,
        .glsl_type = vector_name(type, 1),
        .defaults = &param->value,
        .minimum = isfinite(param->minimum) ? &param->minimum : NULL,
        .maximum = isfinite(param->maximum) ? &param->maximum : NULL,
        .choice_labels = param->choices,
        .choice_count = param->choice_count,
        .line = param->place.line,
        .type = type,
        .components = 1,
        .is_set = param->is_set};
}

static bool hooks(const struct mpv_file *file, int stage)
{
    for (int i = 0; i < file->pass_count; i++)
        if (file->passes[i].stages >> stage & 1)
            return true;
    return false;
}

/* Returns the count, and describes the variable of this index if there is one. */
static int32_t list(const fragma_mpv *mpv, fragma_role role, int32_t index,
                    fragma_effect_variable_desc *found)
{
    int32_t count = 0;
    for (int f = 0; mpv && f < mpv->file_count; f++) {
        const struct mpv_file *file = &mpv->files[f];
        for (int i = 0; role == FRAGMA_ROLE_UNIFORM && i < file->param_count; i++)
            if (count++ == index)
                *found = describe_param(&file->params[i]);
        for (int stage = 0; role == FRAGMA_ROLE_INPUT && stage < MPV_STAGE_COUNT; stage++)
            if (hooks(file, stage) && count++ == index)
                *found = (fragma_effect_variable_desc){.name = mpv_stage_names[stage],
                                                       .glsl_type = "sampler2D",
                                                       .type = FRAGMA_F32,
                                                       .components = 4};
        if (found->name && !found->shader)
            found->shader = f + 1;
    }
    found->used = 1;
    return count;
}

int32_t fragma_mpv_variable_count(const fragma_mpv *mpv, fragma_role role)
{
    return list(mpv, role, -1, &(fragma_effect_variable_desc){0});
}

fragma_status fragma_mpv_get_variable(const fragma_mpv *mpv, fragma_role role, int32_t index,
                                      fragma_effect_variable_desc *variable)
{
    REQUIRE(mpv);
    REQUIRE(variable);
    fragma_effect_variable_desc found = {0};
    const int32_t count = list(mpv, role, index, &found);
    if (!found.name)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the shaders have %d variables of role %d, so no number %d", count, (int)role,
                    index);
    return WRITE_SIZED(variable, found);
}
