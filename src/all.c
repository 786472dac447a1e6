/* The whole library as one translation unit: `cc -c src/all.c` needs no other option. */
#define SCOPE_INTERNAL_EXPORTS

// NOLINTBEGIN(bugprone-suspicious-include)
#include "allocator.c"
#include "cells.c"
#include "checker.c"
#include "exports.c"
#include "finalize.c"
#include "member.c"
#include "move.c"
#include "parcel.c"
#include "registry.c"
#include "runtime.c"
#include "scope.c"
#include "snapshot.c"
#include "stack.c"
#include "state.c"
#include "status.c"
#include "storage.c"
#include "store.c"
#include "tables.c"
#include "thread.c"
#include "trace.c"
// NOLINTEND(bugprone-suspicious-include)
