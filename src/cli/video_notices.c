#include "cli/video_notices.h"

#include "cli/console.h"

#include <stdlib.h>

static const char *matrix_for_ffmpeg(fragma_matrix matrix)
{
    if (matrix == FRAGMA_MATRIX_BT601)
        return "smpte170m";
    return matrix == FRAGMA_MATRIX_BT709 ? "bt709" : "bt2020nc";
}

static bool has_surprising_matrix(const fragma_video_desc *video)
{
    return video_is_ycbcr(video) &&
           video_matrix(video) != fragma_matrix_for_size(video->width, video->height);
}

/* ffmpeg takes transfer functions and primaries by H.273's numbers too. */
static void add_colour_flags(char **flags, const fragma_video_desc *video, bool matrix, bool siting)
{
    if (matrix)
        append_text(flags, " -colorspace %s", matrix_for_ffmpeg(video_matrix(video)));
    if (video->transfer)
        append_text(flags, " -color_trc %d", (int)video->transfer);
    if (video->primaries)
        append_text(flags, " -color_primaries %d", (int)video->primaries);
    if (siting && layout_of(video).subsample_x > 1 && video->siting > FRAGMA_SITING_LEFT)
        append_text(flags, " -chroma_sample_location %s",
                    video->siting == FRAGMA_SITING_CENTER ? "center" : "topleft");
}

static void note_y4m(const char *name, const fragma_video_desc *video,
                     const fragma_video_desc *written)
{
    const fragma_layout_info from = layout_of(video), to = layout_of(written);
    const bool names_siting = to.subsample_y == 2 && to.bits == 8;
    char *flags = NULL;
    add_colour_flags(&flags, written, layout_has(&from, 'R') || has_surprising_matrix(written),
                     !names_siting);
    if (from.name != to.name)
        print_notice("%s: %s %s, so the frames become %s%s%s%s", name,
                     to.plane_count == 1 && from.bits == 14 ? "ffmpeg misreads Y4M of"
                                                            : "Y4M cannot hold",
                     from.name, to.name, layout_has(&from, 'A') ? ", without alpha" : "",
                     flags ? "; give ffmpeg" : "", flags ? flags : "");
    else if (flags)
        print_notice("%s: the frames' colour is in X tags that ffmpeg does not read; give it%s",
                     name, flags);
    free(flags);
}

static void note_raw(const char *name, const fragma_video_desc *video)
{
    char *flags = format_text("-f rawvideo -pixel_format %s -video_size %dx%d",
                              layout_of(video).name, video->width, video->height);
    if (video->rate_numerator && video->rate_denominator)
        append_text(&flags, " -framerate %d/%d", video->rate_numerator, video->rate_denominator);
    append_text(&flags, " -i FILE");
    add_colour_flags(&flags, video, video_is_ycbcr(video), true);
    if (video->range)
        append_text(&flags, " -color_range %s", video->range == FRAGMA_RANGE_FULL ? "pc" : "tv");
    if (video->fields > FRAGMA_FIELDS_PROGRESSIVE)
        append_text(&flags, " -field_order %s",
                    video->fields == FRAGMA_FIELDS_TOP_FIRST ? "tt" : "bb");
    if (video->aspect_numerator != video->aspect_denominator)
        append_text(&flags, " -vf setsar=%d/%d", video->aspect_numerator,
                    video->aspect_denominator);
    print_notice("%s: raw frames have no header; give ffmpeg %s", name, flags);
    free(flags);
}

void note_stream_losses(const char *name, fragma_format format, const struct item *like,
                        const fragma_video_desc *video, const fragma_video_desc *written)
{
    const fragma_color_desc own = item_color(like);
    if (own.transfer == FRAGMA_TRANSFER_OTHER || own.primaries == FRAGMA_PRIMARIES_OTHER)
        print_notice("%s: video cannot hold the colour profile or gamma of %s, so the values are "
                     "written without it",
                     name, like->path);
    if (format == FRAGMA_FORMAT_Y4M)
        note_y4m(name, video, written);
    else if (like->format == FRAGMA_FORMAT_Y4M || video->transfer || video->primaries ||
             (like->video && written->matrix != like->video->matrix))
        note_raw(name, written);
}

void note_picture_losses(const char *name, const fragma_video_desc *video)
{
    const bool wide = video->primaries ? video->primaries > FRAGMA_PRIMARIES_BT601_525
                                       : video->matrix == FRAGMA_MATRIX_BT2020;
    const bool hdr =
        video->transfer == FRAGMA_TRANSFER_PQ || video->transfer == FRAGMA_TRANSFER_HLG;
    if (wide || hdr)
        print_notice("%s: the frames' %s are neither converted nor recorded, so viewers will show "
                     "the picture as sRGB",
                     name, hdr ? "HDR curve and primaries" : "wide primaries");
}
