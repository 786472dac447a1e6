/* The URL rewriter, which holds a session id under session.use_trans_sid. It moves only while in
 * use: idle, it is all zeroes. */
#include "internal.h"

enum { REWRITER_COUNT = 2 };

/* What follows belongs to an ini entry. */
static const size_t moved_size = offsetof(url_adapt_state_ex_t, tags);

void php_scope_swap_rewriters(php_scope_globals *out, php_scope_globals *in)
{
    url_adapt_state_ex_t *live[REWRITER_COUNT] = {&BG(url_adapt_session_ex),
                                                  &BG(url_adapt_output_ex)};
    if (live[0]->active || live[1]->active) {
        /* Not from the engine's heap: a switch must not meet the memory limit. */
        out->rewriters = pemalloc(REWRITER_COUNT * sizeof(*out->rewriters), true);
        for (int i = 0; i < REWRITER_COUNT; i++) {
            memcpy(&out->rewriters[i], live[i], moved_size);
            memset(live[i], 0, moved_size);
        }
    }
    if (in->rewriters) {
        for (int i = 0; i < REWRITER_COUNT; i++) {
            memcpy(live[i], &in->rewriters[i], moved_size);
        }
        pefree(in->rewriters, true);
        in->rewriters = NULL;
    }
}

void php_scope_free_rewriters(php_scope_globals *parked)
{
    if (!parked->rewriters) {
        return;
    }
    for (int i = 0; i < REWRITER_COUNT; i++) {
        url_adapt_state_ex_t *rewriter = &parked->rewriters[i];
        smart_str *texts[] = {&rewriter->tag,     &rewriter->arg,     &rewriter->val,
                              &rewriter->buf,     &rewriter->result,  &rewriter->form_app,
                              &rewriter->url_app, &rewriter->attr_val};
        for (size_t j = 0; j < sizeof(texts) / sizeof(texts[0]); j++) {
            smart_str_free(texts[j]);
        }
    }
    pefree(parked->rewriters, true);
}
