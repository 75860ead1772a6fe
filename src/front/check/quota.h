/* Limits on isl's work, which can otherwise run for hours. */
#ifndef SYSTOLE_FRONT_CHECK_QUOTA_H
#define SYSTOLE_FRONT_CHECK_QUOTA_H

#include <isl/ctx.h>

/* isl counts allocations and pivots; this many take it most of a second. */
enum { USUAL_QUOTA = 4000000 };

/* Between these, isl's work is limited and it gives up silently. Pass on what the first returns. */
int quota_begin(isl_ctx *isl, unsigned long operations);
void quota_end(isl_ctx *isl, int on_error);

/* Forget that isl has given up, and allow it "operations" from now on. */
void quota_renew(isl_ctx *isl, unsigned long operations);

#endif
