/* See yield_from.c. */
#ifndef PHP_SCOPE_ENGINE_YIELD_FROM_H
#define PHP_SCOPE_ENGINE_YIELD_FROM_H

/* The function that every operand of `yield from` is passed through. Another feature declares it.
 */
#define PHP_SCOPE_YIELD_FROM "Scope\\{yield from}"

#endif
