/* The simple picture formats, which are parsed here, in part or whole. */
#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_decode(data, size, FORMAT_BIT(BMP) | FORMAT_BIT(GIF) | FORMAT_BIT(HDR) | FORMAT_BIT(TGA),
                FRAGMA_DECIMAL_AUTO);
    return 0;
}
