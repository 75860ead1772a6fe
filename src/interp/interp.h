/* The reference interpreter: it evaluates the syntax tree, and knows nothing of mappings. */
#ifndef SYSTOLE_INTERP_INTERP_H
#define SYSTOLE_INTERP_INTERP_H

#include "check/check.h"

struct interp;

/*
 * Prepare to run the kernel of "facts", which must outlive the result. All memory is the arena's.
 * A kernel with too many points or elements to run exits with an error, so call this before
 * allocating any data.
 */
struct interp *interp_new(struct arena *arena, const struct facts *facts);

/*
 * Run one problem. "sizes" holds a value for each of kernel->sizes, which kernel_accepts, or is
 * NULL for the maxima. "data" is indexed by array->id: row-major in that problem's shape, densely
 * packed, the low 64 bits of each value. Inputs are read and must be within their types; outputs
 * are written in full. The entries for locals and tables are ignored.
 */
void interp_run(struct interp *interp, const int64_t *sizes, int64_t *const *data);

#endif
