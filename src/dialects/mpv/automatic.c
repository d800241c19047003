#include "dialects/mpv/automatic.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

static bool is_automatic(const struct mpv_param *param)
{
    return !param->is_set && !param->is_enum;
}

/* False where the name is an ordinary one. */
static bool find_value(const char *name, const fragma_mpv_frame_desc *frame, double *value)
{
    /* HDR metadata. mpv gives zero for a frame that has none, and here no frame has. */
    static const char *const light_levels[] = {
        "min_luma",    "max_luma",    "max_cll",   "max_fall", "scene_max_r",
        "scene_max_g", "scene_max_b", "scene_avg", "max_pq_y", "avg_pq_y"};
    if (strcmp(name, "PTS") == 0)
        *value = frame->time;
    else if (strcmp(name, "chroma_offset_x") == 0)
        *value = frame->chroma_x;
    else if (strcmp(name, "chroma_offset_y") == 0)
        *value = frame->chroma_y;
    else if (mpv_find_word(name, light_levels, COUNT_OF(light_levels)) >= 0)
        *value = 0;
    else
        return false;
    return true;
}

void mpv_fill_params(struct mpv_file *file, const fragma_mpv_frame_desc *frame)
{
    for (struct mpv_param *param = file->params; param < file->params + file->param_count;
         param++) {
        if (!is_automatic(param) || !find_value(param->name, frame, &param->value))
            continue;
        if (param->type == MPV_INT || param->type == MPV_UINT)
            param->value = fmax(rint(param->value), param->type == MPV_INT ? -INT32_MAX : 0);
    }
}

const struct mpv_param *mpv_find_clock(const struct mpv_file *file)
{
    for (int i = 0; i < file->param_count; i++) {
        const struct mpv_param *param = &file->params[i];
        if (strcmp(param->name, "PTS") == 0 && is_automatic(param) && !param->is_constant)
            return param;
    }
    return NULL;
}
