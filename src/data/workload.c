#include "data/workload.h"

#include "data/format.h"
#include "data/random.h"
#include "interp/interp.h"

#include <inttypes.h>
#include <string.h>

wide workload_elements(const struct kernel *kernel)
{
    wide elements = 0;

    vec_each (array, kernel->arrays)
        if ((*array)->kind == ARRAY_INPUT || (*array)->kind == ARRAY_OUTPUT)
            elements += (*array)->count;
    return elements;
}

struct workload *workload_read(struct arena *arena, const struct facts *facts,
                               const char *const *paths)
{
    const struct kernel *kernel = facts->kernel;
    struct workload *workload = arena_make(arena, struct workload);
    const char *longest = NULL;

    workload->facts = facts;
    workload->interp = interp_new(arena, facts);
    workload->batches = arena_array(arena, struct batch, (size_t)kernel->arrays.len);
    for (int id = 0; id < kernel->arrays.len; id++) {
        const struct array *array = kernel->arrays.at[id];

        workload->has_random |= array->kind == ARRAY_INPUT && !paths[id];
        if (!paths[id])
            continue;

        struct batch batch = workload->batches[id] = data_read(arena, paths[id], array);

        if (batch.problems > 1 && workload->given > 1 && batch.problems != workload->given)
            diag_fail(EXIT_BAD_INPUT,
                      "%s holds %" PRId64 " problems, but %s holds %" PRId64 "\n"
                      "note: each file must hold them all, or a single one that serves them all",
                      paths[id], batch.problems, longest, workload->given);
        if (batch.problems > workload->given) {
            workload->given = batch.problems;
            longest = paths[id];
        }
    }
    return workload;
}

/* Return "problems" problems of "array": those "given" over and over, or else random inputs. */
static struct batch extend(struct arena *arena, const struct array *array, struct batch given,
                           int64_t problems, uint64_t seed)
{
    if (given.problems == problems)
        return given;

    struct batch batch = batch_new(arena, array, problems);

    if (given.problems > 0)
        for (int64_t p = 0; p < problems; p++)
            memcpy(batch_problem(&batch, p), batch_problem(&given, p % given.problems),
                   (size_t)array->count * sizeof *batch.values);
    else if (array->kind == ARRAY_INPUT)
        random_fill(&batch, seed);
    return batch;
}

void workload_solve(struct arena *arena, struct workload *workload, int64_t problems, uint64_t seed)
{
    const struct kernel *kernel = workload->facts->kernel;
    struct batch *batches = workload->batches;
    int64_t **data = arena_array(arena, int64_t *, (size_t)kernel->arrays.len);
    wide values = wide_mul(workload_elements(kernel), problems);

    if (values > MAX_DATA_VALUES)
        diag_fail(EXIT_BAD_INPUT, "the problems hold %s values in all, but the limit is %d",
                  wide_text(arena, values), MAX_DATA_VALUES);
    vec_each (array, kernel->arrays)
        if ((*array)->kind == ARRAY_INPUT || (*array)->kind == ARRAY_OUTPUT)
            batches[(*array)->id] = extend(arena, *array, batches[(*array)->id], problems, seed);
    for (int64_t p = 0; p < problems; p++) {
        for (int id = 0; id < kernel->arrays.len; id++)
            data[id] = batches[id].array ? batch_problem(&batches[id], p) : NULL;
        interp_run(workload->interp, NULL, data);
    }
}
