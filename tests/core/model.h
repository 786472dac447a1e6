/* A naive model of the library: stacks are arrays, and every question is a search.
 * Scopes and members are indexes. Scope 0 is the root, and member 0 the main member. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "fixture.h"

enum { SCOPE_COUNT = 7, MEMBER_COUNT = 6, MAX_FRAMES = 12, NONE = -1 };

/* ---- model_stacks.c ---- */

/* A frame, or the bottom of a member's stack. */
typedef struct level {
    int scope;
    int member;
    scope_frame_t *frame;
    unsigned serial;
} level_t;

typedef struct levels {
    level_t at[MAX_FRAMES + MEMBER_COUNT];
    int depth;
} levels_t;

typedef struct model_member {
    scope_member_t real;
    int scope;       /* NONE unless it has joined */
    levels_t parked; /* empty unless it is suspended */
} model_member_t;

extern levels_t running;
extern model_member_t members[MEMBER_COUNT];
extern int frame_count;

void stacks_start(void);
void push_frame(int scope, scope_frame_t *frame);
/* Frees the frames, so that ASan reports any later read. */
void cut_stack(levels_t *stack, int depth);
/* Moves the levels from `depth` up onto `to`. */
void move_levels(levels_t *from, int depth, levels_t *to);
void park_empty(int member);
int depth_of_member(const levels_t *stack, int member);
bool is_on_a_stack(int member);
bool is_in_use(int scope);
int current(void);

/* ---- model_state.c ---- */

extern probe_t *slots[MAX_PROBES];
extern int slot_count;

void state_start(void);
void state_birth(int scope);
void state_finalize(int scope);
void state_death(int scope);
void state_claim(int scope, int slot);
scope_status_t state_drop(int scope, int slot);
void state_get(int scope, int slot);
void state_load(int scope, int slot);
void state_write(int scope, scope_t *real, int slot, int value);
void state_check_scope(int scope, scope_t *real);
void state_check_totals(void);

#endif
