/* Problems for a kernel: their inputs, from files or random, and the interpreter's outputs. */
#ifndef SYSTOLE_DATA_WORKLOAD_H
#define SYSTOLE_DATA_WORKLOAD_H

#include "check/check.h"
#include "data/batch.h"

struct workload {
    const struct facts *facts;
    struct interp *interp;
    int64_t given;         /* the problems in the files; 0 if there is no file */
    bool has_random;       /* some input has no file */
    struct batch *batches; /* by array->id; empty for locals and tables */
};

/*
 * Read the inputs that have a file in "paths", which is indexed by array->id. All must hold the
 * same number of problems, but for those that hold one, which serves them all.
 */
struct workload *workload_read(struct arena *arena, const struct facts *facts,
                               const char *const *paths);

/* Make every batch "problems" long: cycle the files, draw the other inputs, compute the outputs. */
void workload_solve(struct arena *arena, struct workload *workload, int64_t problems,
                    uint64_t seed);

/* Return the elements in the inputs and outputs of one problem. */
wide workload_elements(const struct kernel *kernel);

#endif
