// The same as host.c, with a headless context of fragma's own beside the adopted one.
#include "own.h"

#include <fragma/fragma.h>
#include <fragma/gl.h>
#include <fragma/io.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

using Context = std::unique_ptr<fragma_context, decltype(&fragma_context_destroy)>;

static void check(fragma_status status)
{
    if (status != FRAGMA_OK)
        throw std::runtime_error(fragma_last_error());
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    own_start();
    fragma_context *made;
    check(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = own_load_function), nullptr, &made));
    const Context adopted(made, fragma_context_destroy);
    check(fragma_context_create(nullptr, &made));
    const Context headless(made, fragma_context_destroy);

    fragma_array *picture, *mean, *loaded;
    fragma_stats stats{};
    stats.size = sizeof stats;
    check(fragma_load(headless.get(), words[2], nullptr, &loaded));
    check(fragma_reduce(loaded, FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_SUM), &stats));

    uint32_t texture = own_load_png(words[1]);
    check(fragma_array_wrap_texture(adopted.get(), FRAGMA_DESC(texture, .texture = texture),
                                    &picture));
    check(fragma_resize(
        picture, FRAGMA_DESC(resize, .width = 1, .height = 1, .filter = FRAGMA_FILTER_BOX), &mean));
    check(fragma_array_get_texture(mean, &texture));
    own_print_texel(texture);
    std::printf("%g\n", stats.sum[0]);
    if (fragma_load(headless.get(), "missing.png", nullptr, &loaded) == FRAGMA_ERROR_FILE)
        std::puts(fragma_last_error());
}
