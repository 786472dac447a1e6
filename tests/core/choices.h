/* A sequence of calls draws its choices from a seed (seeded.c) or from a fuzzer (../fuzz). */
#ifndef TESTS_CHOICES_H
#define TESTS_CHOICES_H

#include <stdbool.h>

/* From 0 to count - 1. */
int pick(int count);
bool has_more_steps(void);

/* Each test defines this. */
void run_sequence(void);

#endif
