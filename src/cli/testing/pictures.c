#include "cli/testing/pictures.h"

#include "cli/elements.h"
#include "cli/testing/files.h"

#include <cli_shaders.h>
#include <fragma/kernel.h>

#include <stdlib.h>

/* Browsers labour over a page that is much larger. */
enum { MOST_PICTURE_BYTES = 64 << 20 };

static fragma_status run_stretch(fragma_kernel *kernel, const struct item *item,
                                 fragma_array *array, const double range[2], fragma_array **picture)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    const double unit = type_unit(info.type);
    const int32_t grey = info.channels == 1 || (info.channels == 2 && info.alpha);
    const int32_t linear = item_content(item) == FRAGMA_CONTENT_LINEAR;
    TRY(fragma_kernel_set_numbers(kernel, "range", 2,
                                  (double[]){range[0] / unit, range[1] / unit}));
    TRY(fragma_kernel_set_ints(kernel, "grey", 1, &grey));
    TRY(fragma_kernel_set_ints(kernel, "linear", 1, &linear));
    TRY(fragma_kernel_set_output_type(kernel, NULL, FRAGMA_U8));
    return fragma_run(kernel, FRAGMA_DESC(run, .inputs = (fragma_input[]){{"values", array}, {0}}),
                      picture);
}

static fragma_status stretch(const struct item *item, fragma_array *array, const double range[2],
                             fragma_array **picture)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    char *sampler = format_text("SAMPLER=%ssampler2D", type_prefix_in_glsl(info.type));
    fragma_kernel *kernel;
    fragma_status status = fragma_kernel_create(
        item->context,
        FRAGMA_DESC(kernel, .path = "stretch.frag.glsl", .source = stretch_frag_glsl,
                    .defines = (const char *[]){sampler, NULL}),
        &kernel);
    free(sampler);
    if (!status)
        status = run_stretch(kernel, item, array, range, picture);
    fragma_kernel_destroy(kernel);
    return status;
}

static bool is_picture(const struct item *item)
{
    return item->video || item_content(item) == FRAGMA_CONTENT_PICTURE;
}

static fragma_status encode(struct session *session, const char *scratch, const struct item *item,
                            const double range[2], struct bytes *png)
{
    fragma_array *array, *stretched = NULL;
    TRY(item_array(item, &array));
    if (!is_picture(item))
        TRY(stretch(item, array, range, &stretched));
    char *path = format_text("%s/picture.png", scratch);
    fragma_status status =
        output_save(session, path, stretched ? NULL : item, NULL, stretched ? stretched : array);
    if (!status)
        status = read_whole_file(path, png);
    fragma_array_destroy(stretched);
    free(path);
    return status;
}

/* Both pictures get the range of one array, so that the same value has the same colour. */
static fragma_status choose_range(const struct item *item, double range[2], char **note)
{
    fragma_array *array;
    if (is_picture(item))
        return FRAGMA_OK;
    TRY(item_array(item, &array));
    if (item_content(item) != FRAGMA_CONTENT_LINEAR)
        TRY(measure_range(array, &range[0], &range[1]));
    *note = format_text("Black is %.6g and white is %.6g. NaN is magenta, and infinities are cyan.",
                        range[0], range[1]);
    return FRAGMA_OK;
}

fragma_status take_pictures(struct tester *tester, const char *scratch, const struct item *expected,
                            const struct item *actual, struct evidence *evidence)
{
    const struct item *const items[] = {[PICTURE_EXPECTED] = expected, [PICTURE_ACTUAL] = actual};
    double range[2] = {0, 1};
    if (tester->picture_bytes > MOST_PICTURE_BYTES) {
        evidence->note = format_text("This page is full, so see the files for these pictures.");
        return FRAGMA_OK;
    }
    if (expected || actual)
        TRY(choose_range(expected ? expected : actual, range, &evidence->note));
    for (size_t role = 0; role < COUNT_OF(items); role++)
        if (items[role])
            TRY(encode(tester->session, scratch, items[role], range, &evidence->pictures[role]));
    if (evidence->paths[PICTURE_DIFFERENCE])
        TRY(read_whole_file(evidence->paths[PICTURE_DIFFERENCE],
                            &evidence->pictures[PICTURE_DIFFERENCE]));
    for (int role = 0; role < PICTURE_ROLES; role++)
        tester->picture_bytes += evidence->pictures[role].size;
    return FRAGMA_OK;
}
