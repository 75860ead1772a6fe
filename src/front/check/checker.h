/* The state that the checks share, and their quota of work in isl. */
#ifndef SYSTOLE_FRONT_CHECK_CHECKER_H
#define SYSTOLE_FRONT_CHECK_CHECKER_H

#include "front/check/convert.h"
#include "front/check/quota.h"

struct guard;

struct checker {
    struct arena *arena;
    struct facts *facts;
    const struct guard *requirements; /* the end of every chain of guards */
    const struct stage *stage;        /* the one being checked, or NULL */
    struct span at;                   /* what is being checked */
    int64_t trials;                   /* points left to try one by one */
};

/* Allow isl the work for one stage, starting now. */
void checker_renew_quota(const struct checker *checker);

/* Report that isl has used up its quota. */
_Noreturn void checker_give_up(const struct checker *checker);

/* Give up if isl has, since any of its results may then be missing. */
void checker_require_results(const struct checker *checker);

bool checker_is_empty(const struct checker *checker, __isl_keep isl_set *set);

#endif
