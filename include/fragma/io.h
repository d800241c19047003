/* libfragma-io: still images and tables of numbers in files. docs/formats.md lists the formats.
 *
 * fragma_load() and fragma_save() do everything in one call. The rest of this header splits them
 * into steps, so that decoding and encoding can run on other threads, with no context:
 *
 *     source -> fragma_image_decode -> fragma_image_to_array -> ... -> fragma_writer_put -> commit
 *               (any thread)           (the context's thread)                          (any thread)
 *
 * The path "-" is standard input or output. Messages and notices start with the file's name.
 * Sources, images, metadata, writers and sinks belong to the caller and not to a context. Each
 * serves one thread at a time, and their destroy functions accept NULL. See <fragma/base.h> for
 * the common errors.
 */
#ifndef FRAGMA_IO_H
#define FRAGMA_IO_H

#include <fragma/effect.h>
#include <fragma/photo.h>

FRAGMA_BEGIN_DECLARATIONS

typedef struct fragma_source fragma_source;     /* Bytes on their way in. */
typedef struct fragma_image fragma_image;       /* A decoded file, not yet in any context. */
typedef struct fragma_metadata fragma_metadata; /* What a file says besides its values. */
typedef struct fragma_writer fragma_writer;     /* An array on its way into a file. */
typedef struct fragma_sink fragma_sink;         /* Bytes on their way out, whole or not at all. */

/* ---- Formats ---- */

typedef enum fragma_format {
    FRAGMA_FORMAT_AUTO = 0, /* As a result: none that fragma knows. */
    FRAGMA_FORMAT_PNG = 1,
    FRAGMA_FORMAT_JPEG = 2,
    FRAGMA_FORMAT_NPY = 3,
    FRAGMA_FORMAT_CSV = 4,
    FRAGMA_FORMAT_TSV = 5,
    FRAGMA_FORMAT_PNM = 6, /* Grey or colour, as the array is. All of P1-P6 are read as this. */
    FRAGMA_FORMAT_PGM = 7,
    FRAGMA_FORMAT_PPM = 8,
    FRAGMA_FORMAT_PFM = 9,
    FRAGMA_FORMAT_EXR = 10,
    FRAGMA_FORMAT_BMP = 11, /* BMP, TGA, GIF and HDR are only read. */
    FRAGMA_FORMAT_TGA = 12,
    FRAGMA_FORMAT_GIF = 13,
    FRAGMA_FORMAT_HDR = 14,
    FRAGMA_FORMAT_Y4M = 15, /* Y4M and RAW are streams of frames, for <fragma/video.h>. */
    FRAGMA_FORMAT_RAW = 16,
    FRAGMA_FORMAT_TIFF = 17,
    FRAGMA_FORMAT_WEBP = 18,
    FRAGMA_FORMAT_AVIF = 19
} fragma_format;

/* The format that a name ("png", "JPG") or a path's extension stands for, or FRAGMA_FORMAT_AUTO.
 * Any thread. */
fragma_format fragma_format_from_name(const char *name);
fragma_format fragma_format_from_path(const char *path);

/* A format's usual extension without the dot, such as "jpg". NULL for FRAGMA_FORMAT_AUTO and past
 * the last format. Static; any thread. */
const char *fragma_format_name(fragma_format format);

/* Nonzero where fragma_save() writes the format, given its codec. A build that lacks the codec says
 * so when a file needs it. Any thread. */
int fragma_format_is_writable(fragma_format format);

/* ---- Metadata ---- */

typedef enum fragma_content {
    FRAGMA_CONTENT_DEFAULT = 0,
    FRAGMA_CONTENT_NUMBERS = 1, /* Plain numbers: .npy, CSV, PFM. No curve is ever applied. */
    FRAGMA_CONTENT_PICTURE = 2, /* A picture with the sRGB curve, or its profile's. */
    FRAGMA_CONTENT_LINEAR = 3   /* A picture in linear light: HDR, EXR. */
} fragma_content;

/* The pointers live as long as the metadata. */
typedef struct fragma_metadata_info {
    size_t size;
    fragma_format format;
    fragma_content content;
    fragma_type type;      /* Of the decoded values. */
    int32_t rank;          /* 0 to 8: the dimensions of a .npy or a stack in a TIFF; else 2. */
    int32_t width, height; /* Upright and at full scale. 0 for what is no picture. */
    /* The part of the decoded array, in its own pixels, that the picture covers. It is all of the
     * array, unless that was decoded at a reduced scale: resize from this window. */
    double window_x, window_y, window_width, window_height;
    const void *icc; /* The colour profile, or NULL. */
    size_t icc_bytes;
    const void *exif; /* From the TIFF header on, with the orientation reset; or NULL. */
    size_t exif_bytes;
    const int64_t *shape; /* `rank` sides of what is no picture, and otherwise NULL. */
    int32_t colors;       /* The channels besides alpha: 1, 3, or 4 inks. 0 for any others. */
    int32_t reserved;
} fragma_metadata_info;

/* Fails only on a bad argument. Metadata never changes, so any threads may read it at once. */
fragma_status fragma_metadata_get_info(const fragma_metadata *metadata, fragma_metadata_info *info);
void fragma_metadata_destroy(fragma_metadata *metadata);

/* ---- Colour profiles ---- */

typedef struct fragma_profile_desc {
    size_t size;
    /* The colours to convert to: a profile's, or another picture's. By default they stay. */
    const fragma_metadata *to;
    /* Receives the metadata to save the results with, which the caller destroys. May be NULL. */
    fragma_metadata **metadata;
    int32_t linear; /* Nonzero adds the picture's own curve, for fragma_photo_desc's `linear`. */
    int32_t reserved;
} fragma_profile_desc;

/* Reads an ICC profile of RGB or grey, or takes the word "srgb", as metadata that states nothing
 * else. The caller destroys it. Errors: FRAGMA_ERROR_FILE, FRAGMA_ERROR_FORMAT. Any thread. */
fragma_status fragma_profile_load(const char *path, fragma_metadata **profile);

/* Makes the transform that fragma_photo() needs for the picture that has this metadata, for the
 * caller to destroy. It converts as lcms2 does with the perceptual intent, and tone-maps PQ and
 * HLG. A picture that says nothing of its colours is sRGB. Errors: FRAGMA_ERROR_FORMAT for a
 * damaged profile, and where lcms2 is needed and the build lacks it. Any thread. */
fragma_status fragma_metadata_get_transform(const fragma_metadata *metadata,
                                            const fragma_profile_desc *desc,
                                            fragma_color_transform **transform);

/* ---- Reading ---- */

/* Given the upright size of a picture, says which size it is about to be scaled to. Leaving zeros
 * asks for full scale. */
typedef void (*fragma_target_callback)(void *user, int32_t width, int32_t height,
                                       int32_t *target_width, int32_t *target_height);

typedef enum fragma_decimal {
    FRAGMA_DECIMAL_AUTO = 0, /* Told from the file, which is refused where it is ambiguous. */
    FRAGMA_DECIMAL_POINT = 1,
    FRAGMA_DECIMAL_COMMA = 2
} fragma_decimal;

/* Callbacks run on the calling thread, during the call. */
typedef struct fragma_load_desc {
    size_t size;
    fragma_metadata **metadata; /* Receives the file's metadata, which the caller destroys. */
    /* Compressed images with more pixels are refused from their header. Default 2^30. */
    uint64_t max_pixels;
    /* A .npy file over a quarter of this, or of 1 GiB by default, stays on disk and is read in
     * bands. Other formats may take this much to decode, and always 64 MiB; by default, the host's
     * memory. A picture over a quarter of that goes to a scratch file where its format decodes in
     * bands, and a file that would still take more is refused from its header. */
    uint64_t max_memory;
    /* Lets a JPEG decode at a reduced scale that keeps 1.5 times the target size or more. Of a
     * TIFF's pages, only the first is then read. */
    fragma_target_callback target;
    fragma_log_callback log; /* Receives notices, such as that a GIF has more frames. */
    void *user;
    fragma_decimal decimal; /* The decimal mark of CSV. */
    /* Nonzero gives CMYK that has a profile as its four inks, which are plain numbers until the
     * transform of fragma_metadata_get_transform() makes them RGB. By default it becomes RGB
     * without its profile. */
    int32_t keep_inks;
    /* Nonzero gives a .npy the shape and type that NumPy would: up to 8 dimensions, empty, or bool.
     * By default it has to be a picture, which gets two dimensions or three, and bool is I8. */
    int32_t as_numpy;
    /* Otherwise, nonzero takes one that is neither a picture nor empty as rows of one channel, in
     * C order, and likewise a TIFF, which by default has its own shape. The metadata has that. */
    int32_t flatten;
    /* Otherwise, nonzero gives a .npy that is neither a picture nor empty its own shape. */
    int32_t volumes;
    int32_t reserved;
} fragma_load_desc;

/* Reads a file into a new array that the context owns, upright, telling the format from the
 * content. Errors: FRAGMA_ERROR_FILE, FRAGMA_ERROR_FORMAT. One thread at a time per context. */
fragma_status fragma_load(fragma_context *context, const char *path, const fragma_load_desc *desc,
                          fragma_array **array);

/* Open a file, a pipe or standard input; or memory, which must stay until the source is destroyed
 * and goes by `name` in messages. The caller destroys the source. Errors: FRAGMA_ERROR_FILE. Any
 * thread. */
fragma_status fragma_source_open(const char *path, fragma_source **source);
fragma_status fragma_source_open_memory(const char *name, const void *bytes, size_t size,
                                        fragma_source **source);
void fragma_source_destroy(fragma_source *source);

/* The path, or "standard input". Lives as long as the source. One thread at a time. */
const char *fragma_source_name(const fragma_source *source);

/* Tells the format from the first bytes, without consuming them. For Y4M it waits for no more than
 * the signature. Text counts as CSV. Errors: FRAGMA_ERROR_FILE. One thread at a time. */
fragma_status fragma_source_get_format(fragma_source *source, fragma_format *format);

/* Waits for `size` bytes; `*got` is less only at the end. Errors: FRAGMA_ERROR_FILE. One thread at
 * a time. */
fragma_status fragma_source_read(fragma_source *source, void *to, size_t size, size_t *got);

/* Decodes a source that has not been read from. The caller destroys the image, and may destroy the
 * source first. Errors: FRAGMA_ERROR_FILE, FRAGMA_ERROR_FORMAT. Needs no context. One thread at a
 * time. */
fragma_status fragma_image_decode(fragma_source *source, const fragma_load_desc *desc,
                                  fragma_image **image);
void fragma_image_destroy(fragma_image *image);

/* In place of fragma_image_decode(): gives the upright size of the first picture, or zeros. Of a
 * JPEG or a TIFF only the header is read. Of `desc` only the limits count. Errors and threads as
 * for fragma_image_decode(). */
fragma_status fragma_image_measure(fragma_source *source, const fragma_load_desc *desc,
                                   int32_t *width, int32_t *height);

/* Gives an image's shape, alpha, `data` and `stride`; or, for one that stays on disk, `read` and
 * `user`. They last until the image is destroyed. Fails only on a bad argument. One thread at a
 * time. */
fragma_status fragma_image_get_pixels(const fragma_image *image, fragma_array_desc *pixels);

/* Turns an image into an array that the context owns, without copying. The image is gone
 * afterwards, also after a failure. Errors: only the common ones. One thread at a time per
 * context. */
fragma_status fragma_image_to_array(fragma_image *image, fragma_context *context,
                                    fragma_array **array);

/* Adds a shader to an effect, telling its dialect from the content: ISF, a gl-transition, an export
 * from Shadertoy, or a kernel. ISF's vertex shader and the pictures that a header names are read
 * from beside `path`, and pictures also from `include_dirs`. A picture that is missing fails only a
 * run that needs it. Errors: those of fragma_effect_add_shader() and fragma_load(), and
 * FRAGMA_ERROR_UNSUPPORTED for a cube map or a volume. One thread at a time per context. */
fragma_status fragma_effect_load(fragma_effect *effect, const fragma_kernel_desc *desc);

/* Reads an OBJ file into a mesh that the context owns. Errors: FRAGMA_ERROR_FILE,
 * FRAGMA_ERROR_FORMAT. One thread at a time in the whole process, since Assimp keeps one message.
 */
fragma_status fragma_mesh_load(fragma_context *context, const char *path, fragma_array **mesh);

/* ---- Writing ---- */

/* Told just before a temporary file is made (`exists` is 1), and after it has been renamed or
 * removed (0), so that a program can remove it when interrupted. Both calls pass the same pointer,
 * which is valid in between. Runs on the thread that opens, commits or destroys. */
typedef void (*fragma_temporary_callback)(void *user, const char *path, int exists);

/* A writer keeps the callbacks and `user` until it is destroyed, and copies the rest. */
typedef struct fragma_save_desc {
    size_t size;
    const fragma_metadata *metadata; /* Of the file that the array came from. */
    fragma_format format;            /* Default: from the path's extension. */
    /* What to store. Default: the array's type, or the nearest one that the format has. */
    fragma_type type;
    /* What the array holds. Default: as the metadata says, or else plain numbers. */
    fragma_content content;
    /* The fewest dimensions that a picture gets in a .npy, 1 to 3. Default: the metadata's rank,
     * unless that was loaded `as_numpy`; or else the array keeps its own shape. */
    int32_t rank;
    int32_t quality;         /* 1 to 100. Default: 90 for JPEG, 80 for WebP and 60 for AVIF. */
    int32_t compression;     /* Of a PNG or TIFF, from 1 (fastest) to 9 (smallest). Default 2. */
    int32_t keep_metadata;   /* Write EXIF, XMP and comments too, not only the colour profile. */
    int32_t strip_profile;   /* Write no colour profile or tags. The values stay as they are. */
    fragma_log_callback log; /* Receives a notice of each loss that the format forces. */
    fragma_temporary_callback temporary;
    void *user;
    /* Encoding may take this much, and always 64 MiB. A PNG, JPEG or TIFF over a quarter of it
     * waits in a scratch file, and is encoded in bands. Default: the host's memory. */
    uint64_t max_memory;
    int32_t lossless;    /* Keep every value in a WebP or an AVIF. A JPEG is refused. */
    int32_t progressive; /* Write a JPEG in several scans. */
    /* Red, green and blue from 0 to 1, over which a format without alpha lays the picture. Default:
     * white. */
    const float *background;
} fragma_save_desc;

/* Writes an array to a file, whole or not at all, converting it where the format requires. Only a
 * .npy holds an array that is no picture, and in a picture bool is black and white. Errors:
 * FRAGMA_ERROR_ARGUMENT for an unknown format or one that cannot hold the array, FRAGMA_ERROR_FILE,
 * FRAGMA_ERROR_NOT_READY and device errors. One thread at a time per context. */
fragma_status fragma_save(fragma_array *array, const char *path, const fragma_save_desc *desc);

/* Checks the options and opens the output, so that a bad path fails before the work. The caller
 * destroys the writer. Errors: FRAGMA_ERROR_ARGUMENT for the format, FRAGMA_ERROR_FILE. Any
 * thread. */
fragma_status fragma_writer_open(const char *path, const fragma_save_desc *desc,
                                 fragma_writer **writer);

/* Optional: creates an array to pass as an operation's `into`, and then to fragma_writer_put(). It
 * has the size, channels, type and alpha of `shape`, and undefined contents. A .npy then goes to
 * disk in bands, and other formats skip a copy. The context owns the array, which is of no use
 * after the put. Errors: FRAGMA_ERROR_ARGUMENT as for fragma_save(), FRAGMA_ERROR_FILE. One thread
 * at a time per context. */
fragma_status fragma_writer_create_array(fragma_writer *writer, fragma_context *context,
                                         const fragma_array_desc *shape, fragma_array **array);

/* Takes the values of an array, once, converting them where the format requires. The array and its
 * context may be destroyed afterwards. Errors and threads as for fragma_save(). */
fragma_status fragma_writer_put(fragma_writer *writer, fragma_array *array);

/* In place of fragma_writer_put(): copies `pixels->data`, with no context. Errors:
 * FRAGMA_ERROR_ARGUMENT where the values would need converting, FRAGMA_ERROR_FILE. One thread at a
 * time. */
fragma_status fragma_writer_put_pixels(fragma_writer *writer, const fragma_array_desc *pixels);

/* Encodes what was put and moves the file into place. Errors: FRAGMA_ERROR_FILE. Needs no context.
 * One thread at a time. */
fragma_status fragma_writer_commit(fragma_writer *writer);

/* In place of fragma_writer_commit(): encodes what was put, and leaves the file for
 * fragma_sink_commit_all() to move into place. The writer owns `*sink`. Errors:
 * FRAGMA_ERROR_FILE. Needs no context. One thread at a time. */
fragma_status fragma_writer_encode(fragma_writer *writer, fragma_sink **sink);

/* Frees a writer. Without a commit, the path stays as it was. One thread at a time. */
void fragma_writer_destroy(fragma_writer *writer);

typedef struct fragma_sink_desc {
    size_t size;
    fragma_temporary_callback temporary; /* Kept, with `user`, until the sink is destroyed. */
    void *user;
} fragma_sink_desc;

/* Opens an output for any bytes, creating its folders. A regular file is written beside its place
 * and moved there by the commit; it keeps its permissions, and symbolic links to it stay. Standard
 * output, devices and pipes are written directly. The caller destroys the sink. Errors:
 * FRAGMA_ERROR_FILE. Any thread. */
fragma_status fragma_sink_open(const char *path, const fragma_sink_desc *desc, fragma_sink **sink);

/* The path, or "standard output". Lives as long as the sink. One thread at a time. */
const char *fragma_sink_name(const fragma_sink *sink);

/* Append bytes; pass on what is buffered; finish the file. Errors: FRAGMA_ERROR_FILE, such as for a
 * full disk. After one failure every later call fails too, so checking the commit is enough. One
 * thread at a time. */
fragma_status fragma_sink_write(fragma_sink *sink, const void *bytes, size_t size);
fragma_status fragma_sink_flush(fragma_sink *sink);
fragma_status fragma_sink_commit(fragma_sink *sink);

/* Commits sinks of different files together: after a failure every regular file is as it was. What
 * has gone into a pipe or a device cannot be taken back. Errors: FRAGMA_ERROR_FILE. One thread at a
 * time. */
fragma_status fragma_sink_commit_all(fragma_sink *const *sinks, size_t count);

/* Frees a sink. Without a commit, a regular file stays as it was. One thread at a time. */
void fragma_sink_destroy(fragma_sink *sink);

FRAGMA_END_DECLARATIONS

#endif
