#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_decode(data, size, FORMAT_BIT(PNM) | FORMAT_BIT(PFM), FRAGMA_DECIMAL_AUTO);
    return 0;
}
