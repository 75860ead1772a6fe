#include "cli/commands.h"
#include "cli/load.h"

static void map(const struct request *request)
{
    struct facts *facts = load_facts(request);
    struct choices choices = load_choices(request);

    compile_list_mappings(request->arena, facts, &choices, request->json, stdout);
    facts_free(facts);
}

const struct command command_map = {
    .name = "map",
    .synopsis = "FILE --array SHAPE",
    .summary = "List mappings, best first, with their predicted cycles and cost.",
    .example = "gemm.ure -D M=64 -D N=64 -D K=64 --array 8x8",
    .groups = GROUP_KERNEL | GROUP_HARDWARE,
    .run = map,
};
