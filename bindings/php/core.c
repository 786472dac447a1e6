/* The core, as part of this module: phpize cannot build sources from outside its folder. */
#define SCOPE_API __attribute__((visibility("hidden")))
#define SCOPE_NO_THREAD_RUNTIME

#include "../../src/all.c" // NOLINT(bugprone-suspicious-include)
