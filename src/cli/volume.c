#include "cli/volume.h"

#include <inttypes.h>

static fragma_metadata_info info_of(const struct item *item)
{
    fragma_metadata_info info = {.size = sizeof info};
    if (item->metadata)
        (void)fragma_metadata_get_info(item->metadata, &info);
    return info;
}

bool item_is_volume(const struct item *item)
{
    return info_of(item).shape;
}

char *shape_text(int rank, const int64_t *shape)
{
    char *text = format_text("(");
    for (int axis = 0; axis < rank; axis++)
        append_text(&text, "%s%" PRId64, axis ? ", " : "", shape[axis]);
    append_text(&text, rank == 1 ? ",)" : ")");
    return text;
}

char *item_shape_text(const struct item *item)
{
    const fragma_metadata_info about = info_of(item);
    if (about.shape)
        return shape_text(about.rank, about.shape);
    fragma_array_info info = {.size = sizeof info};
    (void)fragma_array_get_info(item->planes.arrays[0], &info);
    return shape_text(info.rank, info.shape);
}

cJSON *item_position(const struct item *item, const int32_t position[2])
{
    const fragma_metadata_info info = info_of(item);
    if (!info.shape)
        return json_position(position[0], position[1]);
    int64_t index[FRAGMA_MAX_RANK] = {0}, rest = (int64_t)position[1] * item->width + position[0];
    for (int axis = info.rank - 1; axis >= 0; rest /= info.shape[axis--])
        index[axis] = rest % info.shape[axis];
    cJSON *list = cJSON_CreateArray();
    for (int axis = 0; axis < info.rank; axis++)
        cJSON_AddItemToArray(list, json_integer(index[axis]));
    return list;
}
