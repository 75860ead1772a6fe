#include "front/check/quota.h"

#include <isl/options.h>

void quota_renew(isl_ctx *isl, unsigned long operations)
{
    isl_ctx_reset_error(isl);
    isl_ctx_reset_operations(isl);
    isl_ctx_set_max_operations(isl, operations);
}

int quota_begin(isl_ctx *isl, unsigned long operations)
{
    int on_error = isl_options_get_on_error(isl);

    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    quota_renew(isl, operations);
    return on_error;
}

void quota_end(isl_ctx *isl, int on_error)
{
    quota_renew(isl, 0);
    isl_options_set_on_error(isl, on_error);
}
