/* TIFF, whose samples are unpacked here, and the containers of WebP and AVIF. */
#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_decode(data, size, FORMAT_BIT(TIFF) | FORMAT_BIT(WEBP) | FORMAT_BIT(AVIF),
                FRAGMA_DECIMAL_AUTO);
    return 0;
}
