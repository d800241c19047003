#include "io/conform.h"

#include "base/numbers.h"

fragma_status conform_check_type(const struct codec *codec, fragma_type type)
{
    if (type == FRAGMA_TYPE_DEFAULT || (fragma_type_size(type) && (codec->types & BIT(type))))
        return FRAGMA_OK;
    char list[64] = "";
    for (fragma_type other = FRAGMA_U8; fragma_type_size(other); other++)
        if (codec->types & BIT(other)) {
            strncat(list, *list ? ", " : "", sizeof list - strlen(list) - 1);
            strncat(list, fragma_type_name(other), sizeof list - strlen(list) - 1);
        }
    return FAIL(FRAGMA_ERROR_ARGUMENT, "%s cannot hold %s, only %s", codec->title,
                fragma_type_name(type), list);
}

static fragma_type nearest_type(const struct codec *codec, fragma_type type, fragma_type origin)
{
    if (codec->types & BIT(type))
        return type;
    if (codec->types & BIT(FRAGMA_F32))
        return FRAGMA_F32;
    const bool deep = origin == FRAGMA_U16 && type_is_float(type);
    return deep && (codec->types & BIT(FRAGMA_U16)) ? FRAGMA_U16 : FRAGMA_U8;
}

static int nearest_channels(const struct codec *codec, int channels)
{
    if (codec->channels & BIT(channels))
        return channels;
    if (channels == 2 && (codec->channels & BIT(4)))
        return 4;
    if (codec->channels & BIT(channels - 1))
        return channels - 1;
    return codec->channels & BIT(3) ? 3 : 1;
}

static fragma_curve curve_between(fragma_content from, fragma_content to)
{
    if (from == FRAGMA_CONTENT_LINEAR && to == FRAGMA_CONTENT_PICTURE)
        return FRAGMA_CURVE_LINEAR_TO_SRGB;
    if (from == FRAGMA_CONTENT_PICTURE && to == FRAGMA_CONTENT_LINEAR)
        return FRAGMA_CURVE_SRGB_TO_LINEAR;
    return FRAGMA_CURVE_NONE;
}

static bool is_level(fragma_type type)
{
    return type == FRAGMA_U8 || type == FRAGMA_U16;
}

fragma_content conform_content(const struct codec *codec, fragma_type type)
{
    return codec->holds_numbers && !is_level(type) ? FRAGMA_CONTENT_NUMBERS : codec->content;
}

fragma_status conform_plan(const struct codec *codec, const fragma_save_desc *options,
                           fragma_type origin, struct shape shape, fragma_alpha alpha,
                           struct conformance *plan)
{
    TRY(shape_check(shape));
    if (codec->longest_side && MAX(shape.width, shape.height) > codec->longest_side)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%dx%d is too large for %s: a side can be at most %d",
                    shape.width, shape.height, codec->title, codec->longest_side);
    struct shape stored = shape;
    stored.type = options->type ? options->type : nearest_type(codec, shape.type, origin);
    stored.channels = nearest_channels(codec, shape.channels);
    const bool whole = !is_level(shape.type) && !type_is_float(shape.type);
    const fragma_content content = conform_content(codec, stored.type);
    const bool keeps_alpha = !alpha || alpha == codec->alpha || content == FRAGMA_CONTENT_NUMBERS;
    const float *background = options->background ? options->background : (const float[]){1, 1, 1};
    const fragma_convert_desc conversion = {
        .size = sizeof conversion,
        .type = stored.type,
        .channels = stored.channels,
        .alpha = keeps_alpha ? FRAGMA_ALPHA_NONE : codec->alpha,
        .curve = whole ? FRAGMA_CURVE_NONE : curve_between(options->content, content),
        .flatten = alpha && stored.channels % 2,
        .background = {background[0], background[1], background[2]},
    };
    *plan = (struct conformance){
        .given = shape,
        .stored = stored,
        .given_alpha = alpha,
        .stored_alpha = stored.channels % 2 ? FRAGMA_ALPHA_NONE
                        : conversion.alpha  ? conversion.alpha
                                            : alpha,
        .conversion = conversion,
        .converts = !shape_equal(shape, stored) || conversion.alpha || conversion.curve,
        .may_widen =
            whole && !options->type && stored.type == FRAGMA_U8 && (codec->types & BIT(FRAGMA_U16)),
    };
    return FRAGMA_OK;
}

static const char *range_name(const struct conformance *plan)
{
    if (!is_level(plan->stored.type))
        return "the type's range";
    if (type_is_float(plan->given.type))
        return "0-1";
    return plan->stored.type == FRAGMA_U8 ? "0-255" : "0-65535";
}

void conform_report(const struct encoding *encoding, const struct conformance *plan,
                    const fragma_convert_report *report)
{
    const struct notices *notices = &encoding->notices;
    const char *title = codec_of(encoding->options.format)->title;
    const fragma_type given = plan->given.type, stored = plan->stored.type;
    if (report->clipped)
        notify(notices, "values outside %s were clipped to fit %s %s", range_name(plan),
               fragma_type_name(stored), title);
    if (report->nan_lost)
        notify(notices, "%s %s has no NaN, so 0 stands in its place", fragma_type_name(stored),
               title);
    if (report->alpha_lost && !(plan->given_alpha && encoding->options.background))
        notify(notices, "%s has no alpha, so %s", title,
               plan->given_alpha ? "the picture was laid over white"
                                 : "the last channel was dropped");
    if (report->color_lost)
        notify(notices, "%s has no colour, so the picture was turned grey", title);
    const bool coarser = (given == FRAGMA_U16 && stored == FRAGMA_U8) ||
                         (stored == FRAGMA_F32 && given != stored && fragma_type_size(given) >= 4);
    if (coarser && !encoding->options.type)
        notify(notices, "%s cannot hold %s, so the values lose precision as %s", title,
               fragma_type_name(given), fragma_type_name(stored));
}
