/* Usage: TEST [first seed] [seeds] */
#include "check.h"
#include "choices.h"

#include <stdlib.h>

enum { DEFAULT_SEEDS = 150, STEPS = 1500 };

static unsigned long seed = 1;
static unsigned long seeds_left = DEFAULT_SEEDS;
static uint64_t random_state;
static int steps_left;

/* Knuth's MMIX generator: the same sequence on every platform. */
int pick(int count)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random_state >> 33) % (unsigned)count);
}

bool has_more_steps(void)
{
    return steps_left-- > 0;
}

TEST(every_sequence_holds)
{
    for (; seeds_left; seeds_left--, seed++) {
        random_state = seed;
        steps_left = STEPS;
        run_sequence();
    }
}

int main(int argc, char **argv)
{
    seed = argc > 1 ? strtoul(argv[1], NULL, 10) : seed;
    seeds_left = argc > 2 ? strtoul(argv[2], NULL, 10) : seeds_left;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_sequence_holds)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures) {
        print_error("Failed with seed %lu\n", seed);
    }
    return failures;
}
