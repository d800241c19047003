/* From what files say of their colours to a transform. */
#include "base/sized.h"
#include "io/codec.h"
#include "io/color_space.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { ICC_SIGNATURE = 36, ICC_HEADER_BYTES = 128, LARGEST_PROFILE = 64 << 20 };

#define NO_LCMS "colour profiles need lcms2, and this build is without it"

/* As in PNG, codes outrank a profile, and that outranks the other tags. */
static struct color_space space_of(const fragma_metadata *metadata)
{
    struct color_space space = {metadata_find(metadata, NOTE_ICC), metadata->tags};
    if (space.tags.coded && space.tags.transfer != CODE_UNSPECIFIED &&
        !isnan(tags_coded_light(&space.tags, 0)) && tags_chromaticities(&space.tags).xy[0][1] > 0)
        space.icc = NULL;
    space.is_light = metadata->info.content == FRAGMA_CONTENT_LINEAR;
    if (space.is_light)
        space.tags = (struct colour_tags){.gamma = 1,
                                          .chromaticities = tags_chromaticities(&metadata->tags)};
    return space;
}

static bool has_srgb_curve(const struct color_space *space)
{
    return !space->icc && tags_have_srgb_curve(&space->tags);
}

static bool is_srgb(const struct color_space *space)
{
    return has_srgb_curve(space) && tags_have_srgb_primaries(&space->tags);
}

static bool are_equal(const struct color_space *a, const struct color_space *b)
{
    if (a->icc && b->icc)
        return a->icc->size == b->icc->size && !memcmp(a->icc->data, b->icc->data, a->icc->size);
    if (a->is_light && b->is_light)
        return tags_have_srgb_primaries(&a->tags) && tags_have_srgb_primaries(&b->tags);
    return is_srgb(a) && is_srgb(b);
}

static fragma_status make_transform(const fragma_metadata *metadata, const struct color_space *to,
                                    bool linear, fragma_color_transform **transform, int *colours)
{
    const struct color_space from = space_of(metadata);
    *colours = metadata->info.colors;
    if (metadata->has_damaged_profile && (to || linear))
        return FAIL_FORMAT("the colour profile is damaged, so the picture's colours are unknown");
    if (to && are_equal(&from, to))
        to = NULL;
    linear &= !from.is_light && !has_srgb_curve(&from);
    if (!to && !linear)
        return fragma_color_transform_create(
            FRAGMA_DESC(color_transform, .is_light = from.is_light), transform);
    if (!*colours || (*colours == 4 && !to))
        return FAIL_FORMAT(
            "the values are not the grey or RGB of one picture, and have no colours");
#if HAVE_LCMS
    return profile_make_transform(&from, to, *colours, linear, transform, colours);
#else
    return FAIL_FORMAT(NO_LCMS);
#endif
}

static fragma_status describe_result(const fragma_metadata *from, const struct color_space *to,
                                     int colours, fragma_metadata *result)
{
    if (!to)
        return metadata_copy(result, from, 0);
    const struct note *exif = metadata_find(from, NOTE_EXIF);
    TRY(metadata_copy(result, from, BIT(NOTE_ICC) | BIT(NOTE_EXIF)));
    result->info.colors = colours;
    result->bands = colours == from->info.colors ? from->bands : 0;
    result->tags = to->tags;
    if (to->is_light)
        result->tags.gamma = 0;
    if (to->is_light || from->info.content != FRAGMA_CONTENT_NUMBERS || from->info.colors == 4)
        result->info.content = to->is_light ? FRAGMA_CONTENT_LINEAR : FRAGMA_CONTENT_PICTURE;
    if (to->icc)
        TRY(metadata_add(result, NOTE_ICC, "", note_bytes(to->icc)));
    return exif ? metadata_add_recoloured_exif(result, note_bytes(exif), is_srgb(to)) : FRAGMA_OK;
}

fragma_status fragma_metadata_get_transform(const fragma_metadata *metadata,
                                            const fragma_profile_desc *desc,
                                            fragma_color_transform **transform)
{
    REQUIRE(transform);
    *transform = NULL;
    fragma_profile_desc options;
    TRY(READ_DESC(options, desc));
    if (options.metadata)
        *options.metadata = NULL;
    REQUIRE(metadata);
    struct color_space target = options.to ? space_of(options.to) : (struct color_space){0};
    /* Light keeps its range, and gets the sRGB curve as it is saved in a picture. */
    if (options.to && !options.to->info.format && is_srgb(&target) && space_of(metadata).is_light)
        target = (struct color_space){.tags = {.gamma = 1}, .is_light = true};
    const struct color_space *to = options.to ? &target : NULL;
    int colours = 0;
    TRY(make_transform(metadata, to, options.linear, transform, &colours));
    if (!options.metadata)
        return FRAGMA_OK;
    fragma_metadata *result = calloc(1, sizeof *result);
    const fragma_status status =
        result ? describe_result(metadata, to, colours, result) : FAIL_MEMORY();
    if (status) {
        fragma_metadata_destroy(result);
        fragma_color_transform_destroy(*transform);
        *transform = NULL;
    } else {
        *options.metadata = result;
    }
    return status;
}

static fragma_status read_profile(fragma_source *source, fragma_metadata *profile)
{
    uint8_t header[ICC_HEADER_BYTES];
    size_t got = 0;
    TRY(fragma_source_read(source, header, sizeof header, &got));
    const struct bytes start = {header, got};
    if (got < sizeof header || !bytes_start_with(bytes_from(start, ICC_SIGNATURE), LITERAL("acsp")))
        return FAIL_FORMAT("this is not an ICC profile");
    const size_t size = bytes_big_number(start, 0, 4);
    if (size < sizeof header || size > LARGEST_PROFILE)
        return FAIL_FORMAT("the colour profile is damaged: it claims %zu bytes", size);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return FAIL_MEMORY();
    memcpy(bytes, header, sizeof header);
    fragma_status status =
        fragma_source_read(source, bytes + sizeof header, size - sizeof header, &got);
    if (!status)
        status = metadata_add(profile, NOTE_ICC, "", (struct bytes){bytes, sizeof header + got});
    free(bytes);
    TRY(status);
#if HAVE_LCMS
    const struct color_space space = space_of(profile);
    return profile_check_target(&space, &profile->info.colors);
#else
    return FAIL_FORMAT(NO_LCMS);
#endif
}

static bool names_srgb(const char *path)
{
    const char *word = "srgb";
    while (*word && tolower((unsigned char)*path) == *word) {
        path++;
        word++;
    }
    return !*word && !*path;
}

fragma_status fragma_profile_load(const char *path, fragma_metadata **profile)
{
    REQUIRE(profile);
    *profile = NULL;
    REQUIRE(path);
    fragma_metadata *made = calloc(1, sizeof *made);
    fragma_source *source = NULL;
    fragma_status status = made ? FRAGMA_OK : FAIL_MEMORY();
    if (made && !names_srgb(path))
        status = fragma_source_open(path, &source);
    if (source)
        status = name_failure(read_profile(source, made), fragma_source_name(source));
    fragma_source_destroy(source);
    if (status)
        fragma_metadata_destroy(made);
    else
        *profile = made;
    return status;
}
