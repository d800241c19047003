/* Probes for what a driver does that is allowed, or that fragma works around. */
#include "check/trial.h"

#include "engine/context.h"
#include "gl/nesting_probe.h"

#include <limits.h>

/* The columns of quirks.glsl. */
enum {
    DENORMAL,
    LEAST_OF_NAN,
    NEGATIVE_POWER,
    PLAIN_ERROR,
    KEPT_ERROR,
    ARCSINE,
    LOGARITHM,
    COLUMNS
};

/* From an array, so that no compiler foresees them. */
static double operand(int x, int y, int channel)
{
    (void)y;
    static const double operands[COLUMNS][2] = {
        [DENORMAL] = {0x1p-120, 0x1p-10}, [LEAST_OF_NAN] = {NAN, 1},   [NEGATIVE_POWER] = {-2, 3},
        [PLAIN_ERROR] = {1, 0x1p-26},     [KEPT_ERROR] = {1, 0x1p-26}, [ARCSINE] = {0.625},
        [LOGARITHM] = {1 + 0x1p-12}};
    return operands[x][channel];
}

static fragma_status measure(struct trial *trial, double values[COLUMNS])
{
    const fragma_input inputs[] = {
        {NULL, trial_array(trial, (struct shape){COLUMNS, 1, 2, FRAGMA_F32}, operand)}, {0}};
    fragma_array **result = trial_result(trial);
    TRY(fragma_run(trial_kernel(trial, "quirks", NULL), FRAGMA_DESC(run, .inputs = inputs),
                   result));
    return trial_read(*result, (struct shape){COLUMNS, 1, 1, FRAGMA_F32}, values);
}

static fragma_status probe_denormals(struct trial *trial)
{
    double values[COLUMNS];
    TRY(measure(trial, values));
    return values[DENORMAL] == 0 ? trial_note(trial, "floats below 1.2e-38 become zero")
                                 : FRAGMA_OK;
}

static fragma_status probe_nan(struct trial *trial)
{
    double values[COLUMNS];
    TRY(measure(trial, values));
    return isnan(values[LEAST_OF_NAN])
               ? FRAGMA_OK
               : trial_note(trial, "GLSL's min() drops NaN; fg_minimum() keeps it");
}

static fragma_status probe_powers(struct trial *trial)
{
    double values[COLUMNS];
    TRY(measure(trial, values));
    return values[NEGATIVE_POWER] == -8
               ? FRAGMA_OK
               : trial_note(trial, "GLSL's pow(-2, 3) is %g; fg_pow() gives -8",
                            fabs(values[NEGATIVE_POWER]));
}

static fragma_status probe_functions(struct trial *trial)
{
    double values[COLUMNS];
    TRY(measure(trial, values));
    const double arcsine = fabs(values[ARCSINE] / asin(operand(ARCSINE, 0, 0)) - 1);
    const double logarithm = fabs(values[LOGARITHM] / log(operand(LOGARITHM, 0, 0)) - 1);
    if (arcsine < 1e-6 && logarithm < 1e-6)
        return FRAGMA_OK;
    return trial_note(
        trial, "GLSL's asin() errs by %.1e and its log() by %.1e; <fragma/math.glsl> is accurate",
        arcsine, logarithm);
}

static fragma_status probe_rounding(struct trial *trial)
{
    double values[COLUMNS];
    TRY(measure(trial, values));
    if (values[KEPT_ERROR] != 0x1p-26)
        return trial_note(trial, "sums are regrouped despite `precise`; fragma notices, and keeps "
                                 "their errors by other means");
    return values[PLAIN_ERROR] == 0x1p-26
               ? FRAGMA_OK
               : trial_note(trial, "sums are regrouped; <fragma/compensated.glsl> prevents it");
}

static fragma_status probe_nesting(struct trial *trial)
{
    int levels;
    TRY(context_enter(trial->context));
    const fragma_status status = nesting_probe(&trial->context->device, &levels);
    context_leave(trial->context);
    if (status || levels == INT_MAX)
        return status;
    return trial_note(trial, "branches are right to %d levels; fragma rewrites deeper ones",
                      levels);
}

static fragma_status probe_resets(struct trial *trial)
{
    const struct abilities *can = &trial->context->device.can;
    return can->tells_resets || can->software
               ? FRAGMA_OK
               : trial_note(trial, "resets go unreported; fragma distrusts work that lasts as long "
                                   "as the watchdog allows");
}

static fragma_status probe_formats(struct trial *trial)
{
    const struct abilities *can = &trial->context->device.can;
    if (can->stores_u16 && can->filters_f32)
        return FRAGMA_OK;
    return trial_note(trial, "%s%s%s; fragma does that in shaders",
                      can->stores_u16 ? "" : "textures hold no u16",
                      can->stores_u16 || can->filters_f32 ? "" : ", and ",
                      can->filters_f32 ? "" : "textures of f32 are not filtered");
}

const struct check_case quirk_cases[] = {{"quirk-denormals", probe_denormals, IS_PROBE},
                                         {"quirk-nan", probe_nan, IS_PROBE},
                                         {"quirk-powers", probe_powers, IS_PROBE},
                                         {"quirk-functions", probe_functions, IS_PROBE},
                                         {"quirk-rounding", probe_rounding, IS_PROBE},
                                         {"quirk-nesting", probe_nesting, IS_PROBE},
                                         {"quirk-resets", probe_resets, IS_PROBE},
                                         {"quirk-formats", probe_formats, IS_PROBE},
                                         {0}};
