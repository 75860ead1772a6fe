#include "front/check/checker.h"

void checker_renew_quota(const struct checker *checker)
{
    quota_renew(checker->facts->isl, USUAL_QUOTA);
}

void checker_give_up(const struct checker *checker)
{
    diag_error(checker->at, "this is too intricate to check\nnote: use fewer conditions, or fewer "
                            "and smaller divisors, or split the stage");
}

void checker_require_results(const struct checker *checker)
{
    if (isl_ctx_last_error(checker->facts->isl) != isl_error_none)
        checker_give_up(checker);
}

bool checker_is_empty(const struct checker *checker, isl_set *set)
{
    isl_bool empty = isl_set_is_empty(set);

    if (empty == isl_bool_error)
        checker_give_up(checker);
    return empty == isl_bool_true;
}
