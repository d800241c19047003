#include "dialects/mpv/shaders.h"

#include "base/sized.h"
#include "base/text.h"
#include "engine/op.h"

#include <stdlib.h>
#include <string.h>

static fragma_status read_shader(struct mpv_file *file, struct file_snapshot *snapshot,
                                 const fragma_mpv_shader *shader)
{
    if (shader->source)
        return mpv_file_parse(file, shader->path ? shader->path : "shader", shader->source,
                              strlen(shader->source));
    const struct text *text = NULL;
    TRY(snapshot_read(snapshot, shader->path, &text));
    return mpv_file_parse(file, shader->path, text->data, text->length);
}

static fragma_status make_storage(struct mpv_file *file)
{
    for (struct mpv_table *table = file->tables; table < file->tables + file->table_count;
         table++) {
        const struct mpv_texels *given = table->texels;
        if (!table->is_buffer && !table->is_storage)
            continue;
        table->storage =
            table->is_buffer
                ? storage_create(given->bytes, (size_t)given->length)
                : storage_create_image(given->length ? given->bytes : NULL, table->size,
                                       table->shape.channels, table->shape.type);
        if (!table->storage)
            return FAIL_MEMORY();
    }
    return FRAGMA_OK;
}

static fragma_status fill(fragma_mpv *mpv, const fragma_mpv_desc *desc)
{
    size_t count = 0;
    while (desc->shaders && (desc->shaders[count].path || desc->shaders[count].source))
        count++;
    if (count == 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "fragma_mpv_create: there are no shaders");
    mpv->files = calloc(count, sizeof *mpv->files);
    if (!mpv->files)
        return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        TRY(read_shader(&mpv->files[mpv->file_count++], &mpv->snapshot, &desc->shaders[i]));
        TRY(make_storage(&mpv->files[i]));
        mpv->pass_count += mpv->files[i].pass_count;
    }
    if (mpv->pass_count == 0)
        return MPV_FAIL(((struct mpv_place){mpv->files[0].path, 1}),
                        "no //!HOOK line: there is no pass to run");
    for (size_t i = 0; desc->params && desc->params[i]; i++)
        TRY(mpv_set_param(mpv->files, mpv->file_count, desc->params[i]));

    mpv->logged = calloc((size_t)mpv->pass_count, sizeof *mpv->logged);
    if (!mpv->logged)
        return FAIL_MEMORY();
    for (int i = 0; i < mpv->pass_count; i++)
        mpv->logged[i] = MPV_RAN;
    return FRAGMA_OK;
}

fragma_status fragma_mpv_create(const fragma_mpv_desc *desc, fragma_mpv **mpv)
{
    REQUIRE(mpv);
    *mpv = NULL;
    fragma_mpv_desc local;
    TRY(READ_DESC(local, desc));
    fragma_mpv *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL_MEMORY();
    const fragma_status status = fill(created, &local);
    if (status == FRAGMA_OK)
        *mpv = created;
    else
        fragma_mpv_destroy(created);
    return status;
}

void fragma_mpv_destroy(fragma_mpv *mpv)
{
    if (!mpv)
        return;
    for (int i = 0; i < mpv->file_count; i++) {
        for (int t = 0; t < mpv->files[i].table_count; t++)
            storage_release(mpv->files[i].tables[t].storage);
        mpv_file_free(&mpv->files[i]);
    }
    free(mpv->files);
    free(mpv->logged);
    snapshot_free(&mpv->snapshot);
    free(mpv);
}
