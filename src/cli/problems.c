#include "cli/problems.h"

#include "cli/load.h"
#include "data/format.h"
#include "files/staging.h"

#include <inttypes.h>
#include <string.h>

/* The interpreter's effort that may go into problems that nobody asked for. */
enum { SPARE_EFFORT = 1 << 21 };

static bool is_stdout(const struct setting *output)
{
    return strcmp(output->value, "-") == 0;
}

bool problems_use_stdout(const struct request *request)
{
    vec_each (output, request->outputs)
        if (is_stdout(output))
            return true;
    return false;
}

static void check_outputs(const struct request *request, const struct kernel *kernel)
{
    if (request->json && problems_use_stdout(request))
        request_fail(request, "--json and --out NAME=- cannot share standard output");
    vec_each (output, request->outputs) {
        load_array(request, kernel, "--out", output->name, true);
        if (is_stdout(output))
            continue;
        staging_check(request->arena, output->value);
        for (const struct setting *other = request->outputs.at; other < output; other++)
            if (strcmp(other->value, output->value) == 0)
                request_fail(request, "--out names the file %s twice", output->value);
    }
}

/* Return the inputs' files, by array->id. */
static const char **input_paths(const struct request *request, const struct kernel *kernel)
{
    const char **paths = arena_array(request->arena, const char *, (size_t)kernel->arrays.len);

    vec_each (input, request->inputs) {
        int id = load_array(request, kernel, "--in", input->name, false)->id;

        if (paths[id])
            request_fail(request, "--in names %s twice", input->name);
        paths[id] = input->value;
    }
    return paths;
}

wide problems_cost(const struct facts *facts)
{
    wide cost = workload_elements(facts->kernel);

    for (int id = 0; id < facts->kernel->stages.len; id++)
        cost += facts->stages[id].points;
    return cost;
}

struct problems problems_solve(const struct request *request, const struct facts *facts,
                               int64_t wanted)
{
    check_outputs(request, facts->kernel);

    struct workload *workload =
        workload_read(request->arena, facts, input_paths(request, facts->kernel));
    int64_t given = workload->given ? workload->given : MAX(request->repeat, 1);
    int64_t count = request->repeat ? request->repeat : MAX(given, wanted);
    int64_t affordable = (int64_t)(SPARE_EFFORT / problems_cost(facts));

    if (count < given)
        diag_fail(EXIT_BAD_INPUT, "the files hold %" PRId64 " problems, but --repeat is %" PRId64,
                  given, count);
    workload_solve(request->arena, workload,
                   workload->has_random ? MAX(given, MIN(count, affordable)) : given,
                   (uint64_t)request->seed);
    return (struct problems){workload, given, count};
}

void problems_write(const struct request *request, const struct kernel *kernel,
                    const struct batch *batches, int64_t count)
{
    struct staging staging = {.arena = request->arena};

    vec_each (output, request->outputs) {
        struct batch batch = batches[load_array(request, kernel, "--out", output->name, true)->id];

        batch.problems = count;
        data_write(request->arena,
                   is_stdout(output) ? stdout : staging_open(&staging, output->value),
                   output->value, &batch);
    }
    staging_commit(&staging);
}
