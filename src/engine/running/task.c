#include "engine/running/task.h"

fragma_status task_call_host(const struct task *task, int step)
{
    struct host_call call = {.data = task->host.data, .step = step};
    for (int i = 0; i < task->input_count; i++)
        call.inputs[i] = task->host.copies[i].data;
    for (int i = task->input_count; i < task->use_count; i++)
        call.outputs[i - task->input_count] = task->host.copies[i].data;
    return task->host.function(&call);
}

void task_restart(struct task *task)
{
    task->done = task->interrupted = false;
    if (task->kind == TASK_READ)
        task->read.rows_done = 0;
    if (task->kind == TASK_HOST)
        task->host.copied = 0;
}

bool task_reads_mipmaps(const struct task *task)
{
    for (int i = 0; i < task->input_count; i++)
        if (task->uses[i].levels >= LEVELS_NAMED)
            return true;
    return false;
}

const char *task_guarded_input(const struct task *task)
{
    for (int i = 0; i < task->input_count; i++)
        if (task->uses[i].levels == LEVELS_GUARDED)
            return task->pass.shader->source->inputs[task->uses[i].input].name;
    return NULL;
}
