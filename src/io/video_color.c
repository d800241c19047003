/* The colour of a picture that is to become frames. */
#include "base/sized.h"
#include "base/status.h"
#include "io/metadata.h"

fragma_status fragma_metadata_get_color(const fragma_metadata *metadata, fragma_color_desc *color)
{
    REQUIRE(metadata);
    const struct colour_tags *tags = &metadata->tags;
    fragma_color_desc found = {.size = sizeof found};
    if (metadata->info.content == FRAGMA_CONTENT_LINEAR)
        found.transfer = FRAGMA_TRANSFER_LINEAR;
    else if (!tags_have_srgb_curve(tags))
        found.transfer = tags->coded && tags->full_range ? tags->transfer : FRAGMA_TRANSFER_OTHER;
    if (!tags_have_srgb_primaries(tags))
        found.primaries = tags->coded ? tags->primaries : FRAGMA_PRIMARIES_OTHER;
    if (!tags->coded && metadata_find(metadata, NOTE_ICC)) {
        found.transfer = FRAGMA_TRANSFER_OTHER;
        found.primaries = FRAGMA_PRIMARIES_OTHER;
    }
    return WRITE_SIZED(color, found);
}
