/* libFuzzer's entry: each byte of the input is one choice. */
#include "../core/choices.h"

#include <stddef.h>
#include <stdint.h>

static const uint8_t *next_byte;
static size_t bytes_left;

int pick(int count)
{
    if (!bytes_left) {
        return 0;
    }
    bytes_left--;
    return *next_byte++ % count;
}

bool has_more_steps(void)
{
    return bytes_left;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    next_byte = data;
    bytes_left = size;
    run_sequence();
    return 0;
}
