#include "io/metadata.h"

#include "base/sized.h"
#include "base/status.h"
#include "io/xmp.h"

#include <stdio.h>
#include <stdlib.h>

fragma_status metadata_add(fragma_metadata *metadata, enum note_kind kind, const char *key,
                           struct bytes bytes)
{
    struct note *note = calloc(1, sizeof *note + bytes.size + 1);
    if (!note)
        return FAIL_MEMORY();
    note->kind = kind;
    (void)snprintf(note->key, sizeof note->key, "%s", key);
    note->size = bytes.size;
    if (bytes.size)
        memcpy(note->data, bytes.data, bytes.size);
    if (kind == NOTE_XMP) {
        xmp_reset_orientation(note->data, note->size);
        note->size = xmp_remove_companions(note->data, note->size);
        note->data[note->size] = 0;
    }
    *(metadata->last_note ? &metadata->last_note->next : &metadata->notes) = note;
    metadata->last_note = note;
    return FRAGMA_OK;
}

struct note *metadata_find(const fragma_metadata *metadata, enum note_kind kind)
{
    struct note *note = metadata->notes;
    while (note && note->kind != kind)
        note = note->next;
    return note;
}

fragma_status metadata_copy(fragma_metadata *to, const fragma_metadata *from, unsigned left_out)
{
    *to = *from;
    to->notes = to->last_note = NULL;
    for (const struct note *note = from->notes; note; note = note->next)
        if (!(left_out >> note->kind & 1))
            TRY(metadata_add(to, note->kind, note->key, note_bytes(note)));
    return FRAGMA_OK;
}

void metadata_clear(fragma_metadata *metadata)
{
    while (metadata->notes) {
        struct note *next = metadata->notes->next;
        free(metadata->notes);
        metadata->notes = next;
    }
    *metadata = (fragma_metadata){0};
}

void fragma_metadata_destroy(fragma_metadata *metadata)
{
    if (metadata)
        metadata_clear(metadata);
    free(metadata);
}

fragma_status fragma_metadata_get_info(const fragma_metadata *metadata, fragma_metadata_info *info)
{
    REQUIRE(metadata);
    fragma_metadata_info whole = metadata->info;
    const struct note *icc = metadata_find(metadata, NOTE_ICC);
    const struct note *exif = metadata_find(metadata, NOTE_EXIF);
    whole.shape = metadata->dims.rank ? metadata->dims.sides : NULL;
    if (icc) {
        whole.icc = icc->data;
        whole.icc_bytes = icc->size;
    }
    if (exif) {
        whole.exif = exif->data;
        whole.exif_bytes = exif->size;
    }
    return WRITE_SIZED(info, whole);
}
