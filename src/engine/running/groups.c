#include "engine/running/groups.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gl/dispatch.h"

struct rect groups_covering(const struct work_groups *groups, struct rect fragments)
{
    const int across = groups->block_width, down = groups->block_height;
    if (!across)
        return (struct rect){0, 0, groups->counts[0], groups->counts[1] * groups->counts[2]};
    const int x = fragments.x / across, y = fragments.y / down;
    return (struct rect){x, y, divide_up(fragments.x + fragments.width, across) - x,
                         divide_up(fragments.y + fragments.height, down) - y};
}

fragma_status groups_upload(fragma_context *context, const struct bound_pass *pass,
                            struct group_buffers *buffers)
{
    const struct dispatch *dispatch = pass->task->pass.dispatch;
    buffers->context = context;
    for (int i = 0; i < MAX_STORAGE && dispatch->groups.storage[i]; i++) {
        const struct storage *from =
            dispatch->before[i] ? dispatch->before[i] : dispatch->groups.storage[i];
        buffers->sizes[i] = from->size;
        TRY(storage_buffer_fill(&context->device, &pass->compiled->program, i + 1, from->bytes,
                                &buffers->sizes[i], &buffers->names[i]));
        if (from->sets_length && from->size && round_up(from->size, 16) >= buffers->sizes[i])
            buffers->sizes[i] = from->size;
    }
    return FRAGMA_OK;
}

void groups_bind(const struct group_buffers *buffers)
{
    for (int i = 0; i < MAX_STORAGE && buffers->names[i]; i++)
        state_bind_storage(&buffers->context->device.state, i + 1, buffers->names[i], 0,
                           (int64_t)buffers->sizes[i]);
}

fragma_status groups_download(const struct bound_pass *pass, const struct group_buffers *buffers)
{
    struct dispatch *dispatch = pass->task->pass.dispatch;
    struct storage *read[MAX_STORAGE] = {0};
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < MAX_STORAGE && buffers->names[i] && !dispatch->before[0] && !status; i++) {
        read[i] = storage_create(NULL, buffers->sizes[i]);
        status = read[i] ? storage_buffer_read(&buffers->context->device, buffers->names[i],
                                               read[i]->bytes, read[i]->size)
                         : FAIL_MEMORY();
    }
    for (int i = 0; i < MAX_STORAGE && read[i]; i++) {
        struct storage *own = dispatch->groups.storage[i];
        const struct storage fresh = {own->references, read[i]->size, read[i]->bytes,
                                      own->sets_length};
        if (status) {
            storage_release(read[i]);
            continue;
        }
        *read[i] = (struct storage){1, own->size, own->bytes, own->sets_length};
        dispatch->before[i] = read[i];
        *own = fresh;
    }
    return status;
}

void groups_release(struct group_buffers *buffers)
{
    for (int i = 0; buffers->context && buffers->context->depth && i < MAX_STORAGE; i++)
        state_delete(&buffers->context->device.state, OBJECT_BUFFER, &buffers->names[i]);
    *buffers = (struct group_buffers){0};
}
