/* The core, as part of this module: phpize cannot build sources from outside its folder. */
#define SCOPE_API __attribute__((visibility("hidden")))

// NOLINTBEGIN(bugprone-suspicious-include)
#include "../../src/allocator.c"
#include "../../src/cells.c"
#include "../../src/finalize.c"
#include "../../src/member.c"
#include "../../src/move.c"
#include "../../src/registry.c"
#include "../../src/runtime.c"
#include "../../src/scope.c"
#include "../../src/stack.c"
#include "../../src/state.c"
#include "../../src/status.c"
#include "../../src/storage.c"
#include "../../src/tables.c"
// NOLINTEND(bugprone-suspicious-include)
