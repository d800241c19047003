/* host PNG BMP: prints the mean pixel of the PNG, then the sum of the BMP's first channel, then the
 * message for a missing file. */
#include "own.h"

#include <fragma/fragma.h>
#include <fragma/gl.h>
#include <fragma/io.h>
#include <stdio.h>

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    own_start();
    fragma_context *context;
    fragma_array *picture, *mean, *loaded;
    fragma_stats stats = {.size = sizeof stats};
    uint32_t texture = own_load_png(words[1]);
    if (fragma_context_adopt(FRAGMA_DESC(adopt, .loader = own_load_function), NULL, &context) ||
        fragma_array_wrap_texture(context, FRAGMA_DESC(texture, .texture = texture), &picture) ||
        fragma_resize(picture,
                      FRAGMA_DESC(resize, .width = 1, .height = 1, .filter = FRAGMA_FILTER_BOX),
                      &mean) ||
        fragma_array_get_texture(mean, &texture) || fragma_load(context, words[2], NULL, &loaded) ||
        fragma_reduce(loaded, FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_SUM), &stats)) {
        fprintf(stderr, "%s\n", fragma_last_error());
        return 1;
    }
    own_print_texel(texture);
    printf("%g\n", stats.sum[0]);
    if (fragma_load(context, "missing.png", NULL, &loaded) == FRAGMA_ERROR_FILE)
        puts(fragma_last_error());
    fragma_context_destroy(context);
    return 0;
}
