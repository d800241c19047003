#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_decode(data, size, FORMAT_BIT(CSV), FRAGMA_DECIMAL_AUTO);
    fuzz_decode(data, size, FORMAT_BIT(CSV),
                size % 2 ? FRAGMA_DECIMAL_POINT : FRAGMA_DECIMAL_COMMA);
    return 0;
}
