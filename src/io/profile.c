/* ICC profiles that say what colour tags do, through lcms2. */
#include "io/profile.h"

#include "base/status.h"

#include <math.h>
#include <stdlib.h>

enum { CURVE_POINTS = 1021, DATE_OFFSET = 24, SRGB_CURVE_TYPE = 4, CICP_TAG = 0x63696370 };

static cmsToneCurve *make_curve(const struct colour_tags *tags)
{
    const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    if (!tags->coded && !tags->srgb && tags->gamma > 0)
        return tags->gamma > 1e-3 ? cmsBuildGamma(NULL, 1 / tags->gamma) : NULL;
    if (tags_have_srgb_curve(tags))
        return cmsBuildParametricToneCurve(NULL, SRGB_CURVE_TYPE, srgb);
    if (isnan(tags_coded_light(tags, 0)))
        return NULL;
    /* Every 8-bit level falls on a point. */
    cmsUInt16Number table[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++)
        table[i] =
            (cmsUInt16Number)lround(65535 * tags_coded_light(tags, i / (CURVE_POINTS - 1.0)));
    return cmsBuildTabulatedToneCurve16(NULL, CURVE_POINTS, table);
}

cmsHPROFILE profile_from_tags(const struct colour_tags *tags, bool grey)
{
    const struct chromaticities own = tags_chromaticities(tags);
    const cmsCIExyY white = {own.xy[0][0], own.xy[0][1], 1};
    const cmsCIExyYTRIPLE primaries = {{own.xy[1][0], own.xy[1][1], 1},
                                       {own.xy[2][0], own.xy[2][1], 1},
                                       {own.xy[3][0], own.xy[3][1], 1}};
    cmsToneCurve *curve = white.y > 0 ? make_curve(tags) : NULL;
    if (!curve)
        return NULL;
    cmsToneCurve *const curves[] = {curve, curve, curve};
    cmsHPROFILE profile = grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
                               : cmsCreateRGBProfile(&white, &primaries, curves);
    cmsFreeToneCurve(curve);
    return profile;
}

static bool label_profile(cmsHPROFILE profile, const struct colour_tags *tags, bool grey)
{
    /* As bytes, since lcms2 2.14 writes this tag with four too many. */
    const uint8_t codes[] = {
        'c', 'i', 'c', 'p', [8] = tags->primaries, tags->transfer, 0, tags->full_range};
    cmsMLU *description = cmsMLUalloc(NULL, 1);
    const bool labelled = description &&
                          cmsMLUsetASCII(description, "en", "US", tags_name(tags).text) &&
                          cmsWriteTag(profile, cmsSigProfileDescriptionTag, description);
    cmsMLUfree(description);
    return labelled && (!tags->coded || grey ||
                        cmsWriteRawTag(profile, (cmsTagSignature)CICP_TAG, codes, sizeof codes));
}

fragma_status metadata_add_equal_profile(fragma_metadata *metadata, const struct colour_tags *tags,
                                         bool grey)
{
    /* In place of the clock's, so that the same input gives the same file: 1 January 2000. */
    static const uint8_t date[12] = {2000 >> 8, 2000 & 255, 0, 1, 0, 1};
    cmsHPROFILE profile = profile_from_tags(tags, grey);
    if (!profile)
        return FRAGMA_OK;
    cmsUInt32Number size = 0;
    uint8_t *saved = label_profile(profile, tags, grey) && cmsSaveProfileToMem(profile, NULL, &size)
                         ? malloc(size)
                         : NULL;
    fragma_status status = FRAGMA_OK;
    if (saved && cmsSaveProfileToMem(profile, saved, &size)) {
        memcpy(saved + DATE_OFFSET, date, sizeof date);
        status = metadata_add(metadata, NOTE_ICC, "", (struct bytes){saved, size});
    }
    free(saved);
    cmsCloseProfile(profile);
    return status;
}
