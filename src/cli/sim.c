#include "bundle/bundle.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/problems.h"
#include "cli/report.h"
#include "cli/trial.h"

#include <inttypes.h>

static double utilization(const struct design *design, int64_t interval)
{
    return (double)design->points / ((double)MAX(design->pes, 1) * (double)interval);
}

/* Return a count of cycles, or null if it was not measured. */
static json_t *cycles_json(int64_t cycles)
{
    return cycles ? json_integer(cycles) : json_null();
}

static void print_json(const struct design *design, const struct simulation *simulation,
                       const struct verdict *verdict)
{
    report_json(json_pack(
        "{ss ss* sI si sI so so so so s{sI sI}}", "status", verdict->failure ? "fail" : "pass",
        "message", verdict->failure, "problems", (json_int_t)simulation->problems, "pes",
        design->pes, "points", (json_int_t)design->points, "cycles", cycles_json(verdict->cycles),
        "latency", cycles_json(verdict->latency), "interval", cycles_json(verdict->interval),
        "utilization",
        verdict->interval ? json_real(utilization(design, verdict->interval)) : json_null(),
        "predicted", "latency", (json_int_t)design->latency, "interval",
        (json_int_t)design->interval));
}

static void print_table(FILE *out, const struct design *design, const struct simulation *simulation,
                        const struct verdict *verdict)
{
    report_design(out, design);
    fprintf(out, "pass: %" PRId64 " problem%s in %" PRId64 " cycles on %s, bit-exact\n\n",
            simulation->problems, plural(simulation->problems), verdict->cycles,
            simulator_name(simulation->simulator));
    fprintf(out, "%-12s %10s %10s\n", "", "measured", "predicted");
    fprintf(out, "%-12s %10" PRId64 " %10" PRId64 "\n", "latency", verdict->latency,
            design->latency);
    if (verdict->interval) {
        fprintf(out, "%-12s %10" PRId64 " %10" PRId64 "\n", "interval", verdict->interval,
                design->interval);
        fprintf(out, "%-12s %9.1f%% %9.1f%%\n", "utilization",
                100 * utilization(design, verdict->interval),
                100 * utilization(design, design->interval));
    }
    if (simulation->stall > 0 || simulation->whole)
        fprintf(out, "\nThe measured cycles include the testbench's stalls.\n");
}

/* Write the arrays that --out names, with the outputs as the hardware gave them. */
static void write_outputs(const struct request *request, const struct problems *problems,
                          const char *folder)
{
    const struct kernel *kernel = problems->workload->facts->kernel;
    struct batch *batches = arena_array(request->arena, struct batch, (size_t)kernel->arrays.len);

    vec_each (output, request->outputs) {
        const struct array *array = load_array(request, kernel, "--out", output->name, true);

        batches[array->id] = array->kind == ARRAY_OUTPUT
                                 ? simulation_output(request->arena, folder, array)
                                 : problems->workload->batches[array->id];
    }
    problems_write(request, kernel, batches, problems->given);
}

static void sim(const struct request *request)
{
    struct facts *facts = load_facts(request);
    const struct design *design = load_design(request, facts);
    struct simulation simulation = trial_options(request, facts->kernel);
    struct problems problems =
        problems_solve(request, facts, trial_problems(design, simulation.simulator));
    const char *folder = load_folder(request);

    simulation.problems = problems.count;
    simulation.recorded = request->outputs.len ? problems.given : 0;
    bundle_write(request->arena, &(struct bundle){design, problems.workload, problems.count},
                 folder);

    struct verdict verdict = trial_run(request, design, folder, &simulation);

    if (!verdict.failure)
        write_outputs(request, &problems, folder);
    load_release(request, folder);
    if (request->json)
        print_json(design, &simulation, &verdict);
    if (verdict.failure)
        diag_fail(EXIT_BAD_INPUT, "the simulation failed: %s", verdict.failure);
    if (!request->json)
        print_table(problems_use_stdout(request) ? stderr : stdout, design, &simulation, &verdict);
    facts_free(facts);
}

const struct command command_sim = {
    .name = "sim",
    .synopsis = "FILE --array SHAPE",
    .summary = "Simulate the Verilog, check it against the equations, and report cycles.",
    .example = "gemm.ure -D M=64 -D N=64 -D K=64 --array 8x8",
    .groups =
        GROUP_KERNEL | GROUP_HARDWARE | GROUP_FOLDER | GROUP_INPUTS | GROUP_OUTPUTS | GROUP_TEST,
    .run = sim,
};
