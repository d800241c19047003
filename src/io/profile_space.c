/* Opening a colour space, and reading its curves. */
#include "io/codec.h"
#include "io/profile.h"

#include <math.h>
#include <stdio.h>

static void on_complaint(cmsContext context, cmsUInt32Number code, const char *text)
{
    struct space *space = cmsGetContextUserData(context);
    (void)code;
    if (!*space->complaint)
        (void)snprintf(space->complaint, sizeof space->complaint, "%s", text);
    /* It may quote the profile's bytes. */
    for (char *at = space->complaint; *at; at++)
        *at = (char)(*at >= ' ' && *at < 0x7f ? *at : '?');
}

fragma_status space_fail_damaged(const struct space *space)
{
    return FAIL_FORMAT("the colour profile is damaged: %s",
                       *space->complaint ? space->complaint : "it lacks tags that it needs");
}

float curve_input(int point)
{
    const double place = point / (CURVE_SAMPLES - 1.0);
    return (float)(place * place * place * place);
}

cmsUInt32Number pixel_format_of(int channels, bool floats)
{
    if (channels == 4)
        return TYPE_CMYK_16;
    if (channels == 1)
        return floats ? TYPE_GRAY_FLT : TYPE_GRAY_16;
    return floats ? TYPE_RGB_FLT : TYPE_RGB_16;
}

static cmsTagSignature curve_tag(const struct space *space, int channel)
{
    static const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    return space->channels == 1 ? cmsSigGrayTRCTag : tags[channel];
}

/* lcms2 prefers tables where a profile has them too, and lifts or lowers a black that is not 0. */
static bool is_simple(const struct space *space)
{
    static const cmsTagSignature tables[] = {cmsSigAToB0Tag, cmsSigBToA0Tag, cmsSigDToB0Tag,
                                             cmsSigBToD0Tag};
    bool simple = cmsIsMatrixShaper(space->profile) && cmsGetPCS(space->profile) == cmsSigXYZData;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        simple &= !cmsIsTag(space->profile, tables[i]);
    for (int channel = 0; simple && channel < 3; channel++) {
        const cmsToneCurve *curve = cmsReadTag(space->profile, curve_tag(space, channel));
        simple = curve && fabsf(cmsEvalToneCurveFloat(curve, 0)) < 1e-4F &&
                 cmsEvalToneCurveFloat(curve, 1) > 0.5F;
    }
    return simple;
}

static fragma_status open_profile(struct space *space, const struct note *icc)
{
    space->context = cmsCreateContext(NULL, space);
    if (!space->context)
        return FAIL_MEMORY();
    cmsSetLogErrorHandlerTHR(space->context, on_complaint);
    if (icc->size < 4 || bytes_big_number(note_bytes(icc), 0, 4) > icc->size)
        return FAIL_FORMAT("the colour profile is damaged: it is shorter than its header says");
    space->profile =
        cmsOpenProfileFromMemTHR(space->context, icc->data, (cmsUInt32Number)icc->size);
    if (!space->profile)
        return space_fail_damaged(space);
    const cmsColorSpaceSignature model = cmsGetColorSpace(space->profile);
    const cmsProfileClassSignature kind = cmsGetDeviceClass(space->profile);
    if ((model != cmsSigGrayData && model != cmsSigRgbData && model != cmsSigCmykData) ||
        kind == cmsSigLinkClass || kind == cmsSigNamedColorClass)
        return FAIL_FORMAT("the colour profile does not describe grey, RGB or CMYK");
    space->channels = (int)cmsChannelsOf(model);
    return FRAGMA_OK;
}

fragma_status space_open(struct space *space, const struct color_space *stated, int colours)
{
    space->stated = stated;
    space->channels = colours;
    if (stated->icc)
        TRY(open_profile(space, stated->icc));
    else
        space->profile = profile_from_tags(&stated->tags, colours == 1);
    if (!space->profile)
        return FAIL_FORMAT("converting %s is not supported", tags_name(&stated->tags).text);
    space->is_simple = is_simple(space);
    return FRAGMA_OK;
}

void space_close(struct space *space)
{
    if (space->profile)
        cmsCloseProfile(space->profile);
    if (space->context)
        cmsDeleteContext(space->context);
}

static fragma_status sample_greys(const struct space *space, struct curves *light)
{
    cmsHPROFILE xyz = cmsCreateXYZProfileTHR(space->context);
    cmsHTRANSFORM transform =
        xyz ? cmsCreateTransformTHR(space->context, space->profile,
                                    pixel_format_of(space->channels, true), xyz, TYPE_XYZ_FLT,
                                    INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
            : NULL;
    if (xyz)
        cmsCloseProfile(xyz);
    if (!transform)
        return space_fail_damaged(space);
    for (int i = 0; i < CURVE_SAMPLES; i++) {
        const float grey[] = {curve_input(i), curve_input(i), curve_input(i)};
        float found[3];
        cmsDoTransform(transform, grey, found, 1);
        light->at[0][i] = light->at[1][i] = light->at[2][i] = found[1];
    }
    cmsDeleteTransform(transform);
    return FRAGMA_OK;
}

fragma_status space_sample_light(const struct space *space, bool exact, struct curves *light)
{
    const struct color_space *stated = space->stated;
    if (!space->is_simple)
        return sample_greys(space, light);
    for (int channel = 0; channel < 3; channel++) {
        const cmsToneCurve *curve = cmsReadTag(space->profile, curve_tag(space, channel));
        for (int i = 0; i < CURVE_SAMPLES; i++)
            light->at[channel][i] = stated->icc || !stated->tags.coded
                                        ? cmsEvalToneCurveFloat(curve, curve_input(i))
                                        : (float)(exact ? tags_exact_light : tags_coded_light)(
                                              &stated->tags, curve_input(i));
    }
    return FRAGMA_OK;
}

fragma_status space_straighten(const struct space *space)
{
    cmsToneCurve *straight = cmsBuildGamma(space->context, 1);
    bool written = straight;
    for (int channel = 0; written && channel < 3; channel++)
        written = cmsWriteTag(space->profile, curve_tag(space, channel), straight);
    cmsFreeToneCurve(straight);
    return written ? FRAGMA_OK : space_fail_damaged(space);
}
