/* The formats that libraries parse: metadata, limits and the paths out of their errors. */
#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_decode(data, size, FORMAT_BIT(PNG) | FORMAT_BIT(JPEG) | FORMAT_BIT(EXR),
                FRAGMA_DECIMAL_AUTO);
    return 0;
}
