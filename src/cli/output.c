#include "cli/output.h"

#include "cli/commit.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "cli/video_notices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct output {
    struct session *session;
    fragma_context *context;
    char *path;
    fragma_format format;
    struct output_options options;
    struct item like; /* All zeros for none. */
    int64_t count;    /* Of the results that were put. */

    fragma_array *array;    /* Handed out, and not yet put. */
    fragma_array *prepared; /* Already in the stream's next frame. */
    struct frame_output frames;
    fragma_sink *sink; /* For streams. */

    /* For files. */
    fragma_writer *writer;
    struct commit commit;
};

static void start_encoding(struct output *output, bool is_alone)
{
    if (!output->writer || !output->count || output->commit.writer)
        return;
    commit_start(&output->commit, output->writer, is_alone);
    output->writer = NULL;
}

void output_end(struct output *output)
{
    start_encoding(output, true);
}

void output_encode(struct output *output)
{
    start_encoding(output, false);
}

static void release_output(void *thing)
{
    struct output *output = thing;
    fragma_array_destroy(output->array);
    (void)commit_await(&output->commit);
    fragma_writer_destroy(output->writer);
    frame_output_release(&output->frames);
    fragma_sink_destroy(output->sink);
    free(output->path);
    free(output);
}

fragma_format output_format(const struct output *output)
{
    return output->format;
}

static bool has_frames(const struct output *output)
{
    return output->like.video || output->options.frames;
}

static bool is_numbered(const struct output *output)
{
    return has_frames(output) && strstr(output->path, "{frame}");
}

/* Frames of integers are pictures with the usual curve, which a format in linear light undoes. */
static fragma_content content_of(const struct output *output)
{
    const struct item *like = &output->like;
    if (output->options.content || !like->video)
        return output->options.content ? output->options.content : item_content(like);
    const fragma_type type = layout_of(like->video).type;
    return output->options.kind == RESULT_PICTURE && (type == FRAGMA_U8 || type == FRAGMA_U16)
               ? FRAGMA_CONTENT_PICTURE
               : FRAGMA_CONTENT_DEFAULT;
}

/* Opens the file for the next result, unless it is open. */
static fragma_status open_writer(struct output *output)
{
    if (output->count && !is_numbered(output) && !path_is_channel(output->path))
        return FAIL_USAGE("%s: one file cannot hold several frames; write .y4m or .raw, or put "
                          "{frame} in its name",
                          output->path);
    if (output->writer)
        return FRAGMA_OK;
    const struct shared_options *shared = session_options(output->session);
    char *number = format_text("%06" PRId64, output->count);
    char *path = path_fill(output->path, "{frame}", is_numbered(output) ? number : "{frame}");
    const fragma_save_desc desc = {.size = sizeof desc,
                                   .metadata = output->like.metadata,
                                   .format = output->format,
                                   .type = output->options.type,
                                   .content = content_of(output),
                                   .rank = output->options.rank,
                                   .quality = shared->quality,
                                   .compression = shared->compression,
                                   .keep_metadata = shared->keep_metadata,
                                   .log = console_log,
                                   .temporary = interrupt_track,
                                   .max_memory = shared->max_memory,
                                   .lossless = shared->lossless,
                                   .progressive = shared->progressive,
                                   .background = output->options.background,
                                   .strip_profile = shared->strip};
    fragma_status status = session_claim(output->session, output, path);
    if (!status)
        status = fragma_writer_open(path, &desc, &output->writer);
    free(path);
    free(number);
    return status;
}

static fragma_status open_destination(struct output *output)
{
    const char *pattern = output->options.pattern;
    TRY(choose_format(output->session, output->path, &output->like, output->options.kind,
                      output->options.side_format, &output->format));
    path_note_placeholders(pattern ? pattern : output->path,
                           (pattern ? FILLS_NAME : 0U) |
                               (output->options.fills_size ? FILLS_SIZE : 0U) |
                               (has_frames(output) ? FILLS_FRAME : 0U));
    if (!format_is_stream(output->format))
        return open_writer(output);
    if (is_numbered(output))
        return FAIL_USAGE("%s: {frame} is for pictures and arrays, not for streams", output->path);
    TRY(session_claim(output->session, output, output->path));
    return fragma_sink_open(output->path, FRAGMA_DESC(sink, .temporary = interrupt_track),
                            &output->sink);
}

/* Whether frames become pictures. */
static bool shows_frames(const struct output *output)
{
    return output->like.video && !output->sink && format_holds_pictures(output->format);
}

fragma_status output_open(struct session *session, const char *path, const struct item *like,
                          const struct output_options *options, struct output **output)
{
    fragma_context *context;
    *output = NULL;
    TRY(session_context(session, &context));
    struct output *made = allocate(sizeof *made);
    *made = (struct output){.session = session, .context = context};
    made->path = format_text("%s", path);
    if (like)
        made->like = *like;
    if (options)
        made->options = *options;
    if (made->options.metadata)
        made->like.metadata = made->options.metadata;
    session_defer(session, release_output, made);
    const fragma_status status = open_destination(made);
    if (status) {
        output_discard(made);
        return status;
    }
    made->frames = (struct frame_output){.context = context,
                                         .shared = session_options(session),
                                         .like = &made->like,
                                         .path = made->path,
                                         .format = made->format,
                                         .type = made->options.type,
                                         .linear = content_of(made) == FRAGMA_CONTENT_LINEAR,
                                         .options = made->options.video,
                                         .sink = made->sink};
    if (shows_frames(made))
        note_picture_losses(path, made->like.video);
    *output = made;
    return FRAGMA_OK;
}

static fragma_status shape_of(const fragma_array *array, fragma_array_desc *shape)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    *shape = (fragma_array_desc){.size = sizeof *shape,
                                 .width = info.width,
                                 .height = info.height,
                                 .channels = info.channels,
                                 .type = info.type,
                                 .alpha = info.alpha};
    return FRAGMA_OK;
}

static bool needs_converting(const struct output *output, const fragma_array_desc *shape)
{
    return shows_frames(output) && still_needs_converting(&output->frames, shape);
}

fragma_status output_create_array(struct output *output, const fragma_array_desc *shape,
                                  fragma_array **array)
{
    fragma_array_desc full = *shape;
    full.height += !full.height && !full.shape;
    full.channels += !full.channels && !full.shape;
    full.type = full.type ? full.type : FRAGMA_F32;
    *array = NULL;
    TRY(output->sink ? stream_offer_array(&output->frames, &full, array) : open_writer(output));
    if (*array)
        return FRAGMA_OK;
    TRY(output->sink || needs_converting(output, &full)
            ? fragma_array_create(output->context, &full, &output->array)
            : fragma_writer_create_array(output->writer, output->context, &full, &output->array));
    *array = output->array;
    return FRAGMA_OK;
}

fragma_status output_prepare(struct output *output, fragma_array *array, fragma_job *job)
{
    if (!output->sink || output->prepared == array)
        return FRAGMA_OK;
    fragma_array_desc shape;
    TRY(shape_of(array, &shape));
    TRY(stream_fill(&output->frames, array, &shape, job));
    output->prepared = array;
    return FRAGMA_OK;
}

static fragma_status write_file(struct output *output, fragma_array *array)
{
    TRY(commit_await(&output->commit));
    TRY(open_writer(output));
    return fragma_writer_put(output->writer, array);
}

static fragma_status put_file(struct output *output, fragma_array *array)
{
    fragma_array_desc shape;
    fragma_array *converted = NULL;
    TRY(shape_of(array, &shape));
    if (needs_converting(output, &shape))
        TRY(still_convert(&output->frames, array, &shape, &converted));
    const fragma_status status = write_file(output, converted ? converted : array);
    fragma_array_destroy(converted);
    return status;
}

/* Moves on from a result that was written with this status. */
static fragma_status end_put(struct output *output, fragma_status status)
{
    fragma_array_destroy(output->array);
    output->array = output->prepared = NULL;
    TRY(status);
    output->count++;
    if (output->sink)
        return stream_send(&output->frames);
    if (is_numbered(output) || path_is_channel(output->path))
        output_end(output);
    return FRAGMA_OK;
}

fragma_status output_put(struct output *output, fragma_array *array)
{
    return end_put(output,
                   output->sink ? output_prepare(output, array, NULL) : put_file(output, array));
}

fragma_status output_frame_extent(const struct output *output, struct extent *extent)
{
    *extent = (struct extent){output->like.width, output->like.height};
    return shows_frames(output) ? video_display_width(output->like.video, &extent->width)
                                : FRAGMA_OK;
}

fragma_status output_create_planes(struct output *output, struct extent extent,
                                   fragma_planes_desc *planes, fragma_job **job)
{
    *job = NULL;
    if (output->sink)
        return stream_offer_planes(&output->frames, extent, planes, job);
    fragma_array_desc shape;
    TRY(open_writer(output));
    TRY(still_offer_planes(&output->frames, extent, shows_frames(output), planes, &shape));
    if (planes->arrays[0])
        return FRAGMA_OK;
    TRY(fragma_writer_create_array(output->writer, output->context, &shape, &output->array));
    planes->arrays[0] = output->array;
    return FRAGMA_OK;
}

fragma_status output_put_planes(struct output *output)
{
    if (!output->sink && !output->array)
        TRY(still_join(&output->frames, &output->array));
    return end_put(output, output->sink ? FRAGMA_OK : write_file(output, output->array));
}

fragma_status output_settle(struct output *output)
{
    return output && output->frames.writer ? frame_writer_settle(output->frames.writer) : FRAGMA_OK;
}

/* `*sink` is what remains to be committed, or NULL. */
static fragma_status await_writing(struct output *output, fragma_sink **sink)
{
    if (output->frames.writer) {
        session_note_frames(output->session, output->frames.written.layout);
        TRY(frame_writer_drain(output->frames.writer));
    }
    *sink = output->sink;
    if (*sink)
        return FRAGMA_OK;
    progress_follow("Writing");
    return commit_join(&output->commit, sink);
}

fragma_status output_finish_all(struct output *const *outputs, int count)
{
    fragma_sink **sinks = allocate((size_t)count * sizeof(fragma_sink *));
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < count; i++)
        start_encoding(outputs[i], false);
    for (int i = 0; i < count && !status; i++)
        status = await_writing(outputs[i], &sinks[i]);
    if (!status)
        status = commit_together(sinks, count);
    for (int i = 0; i < count; i++)
        output_discard(outputs[i]);
    free(sinks);
    return status;
}

fragma_status output_finish(struct output *output)
{
    return output_finish_all(&output, 1);
}

void output_discard(struct output *output)
{
    if (output)
        session_release(output->session, output);
}

fragma_status output_save(struct session *session, const char *path, const struct item *like,
                          const struct output_options *options, fragma_array *array)
{
    struct output *output;
    TRY(output_open(session, path, like, options, &output));
    TRY(output_put(output, array));
    return output_finish(output);
}
