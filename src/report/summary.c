#include "report/summary.h"

#include "base/text.h"
#include "dataflow/transport.h"
#include "front/syntax/limits.h"
#include "front/syntax/sizes.h"
#include "schedule/describe.h"
#include "schedule/endless.h"

#include <string.h>

const char *summary_of_mapping(struct arena *arena, const struct process *stage)
{
    static const char *const WAYS[] = {"Staying in a PE", "Moving through the array",
                                       "Broadcast to a line of PEs", "With a port for each PE",
                                       "Used only at the edge"};
    struct description words = mapping_describe(arena, stage->mapping);
    transports all = transports_of(arena, stage);
    struct text text = text_new(arena);

    text_printf(&text, "Each PE of the %s array runs the counters [%s], with\n\n", words.array,
                words.nest);
    if (*words.placement)
        text_printf(&text, "  %s\n", text_replace(arena, words.placement, "\n", "\n  "));
    text_printf(&text, "  cycle = %s\n\n", words.time);

    const char *also = mapping_transformations(arena, stage->mapping);

    if (*also)
        text_printf(&text, "Transformations: %s.\n", also);
    for (enum transport_kind kind = TRANSPORT_STAYS; kind <= TRANSPORT_EDGE; kind++) {
        const char *names = transports_text(arena, all, kind);

        if (*names)
            text_printf(&text, "%s: %s.\n", WAYS[kind], names);
    }
    return text.at;
}

json_t *summary_transports_json(struct arena *arena, const struct process *stage)
{
    transports all = transports_of(arena, stage);

    return json_pack("{ss ss ss ss}", "stays", transports_text(arena, all, TRANSPORT_STAYS),
                     "moves", transports_text(arena, all, TRANSPORT_MOVES), "broadcasts",
                     transports_text(arena, all, TRANSPORT_BROADCAST), "streams",
                     transports_text(arena, all, TRANSPORT_PORT));
}

static struct design_stage stage_of(struct arena *arena, const struct facts *facts,
                                    const struct process *process,
                                    const struct process_modules *modules)
{
    const struct mapping *mapping = process->mapping;
    struct design_stage stage = {.name = process->name,
                                 .core = modules->main->name,
                                 .pe_module = modules->pe ? modules->pe->name : NULL,
                                 .axes = mapping->axis_count,
                                 .array = {process->size[0], process->size[1]},
                                 .pes = mapping_pes(mapping),
                                 .index_count = process->recurrence->index_count,
                                 .span = declared_span(facts, mapping),
                                 .schedule = summary_of_mapping(arena, process)};

    for (int a = 0, sign; a < mapping->axis_count; a++)
        memcpy(stage.space[a], mapping_space_row(mapping, a, &sign).at, sizeof stage.space[a]);
    return stage;
}

/* Whether every counter runs its longest when the run-time sizes are at their maxima. */
static bool peaks_at_maxima(struct arena *arena, const struct plan *plan)
{
    const struct kernel *kernel = plan->recurrences->facts->kernel;
    struct graph *graph = graph_new(arena);
    struct node **maxima = arena_array(arena, struct node *, kernel->sizes.len);

    for (int k = 0; k < kernel->sizes.len; k++)
        maxima[k] = node_const(graph, kernel->sizes.at[k].max);
    vec_each (process, plan->buffers.processes)
        for (const struct counter *one = process->counters;
             one < process->counters + process->level_count; one++)
            if (one->limit &&
                !node_is(node_substitute(graph, one->next_limit, OP_SIZE, maxima), one->trip - 1))
                return false;
    return true;
}

/* An endless array is shown at the declared length. */
static const struct array *as_declared(struct arena *arena, const struct kernel *kernel,
                                       const struct array *array)
{
    if (!array->endless)
        return array;

    struct array *copy = arena_make(arena, struct array);
    int64_t sizes[MAX_SIZES], shape[MAX_RANK];

    for (int k = 0; k < kernel->sizes.len; k++)
        sizes[k] = kernel->sizes.at[k].usual;
    array_shape_at(array, sizes, shape);
    *copy = *array;
    copy->count = array->count / array->shape[0] * shape[0];
    copy->shape[0] = shape[0];
    return copy;
}

struct design *summary_new(struct arena *arena, const struct plan *plan,
                           const struct process_modules *modules, const char *top)
{
    struct design *design = arena_make(arena, struct design);

    design->kernel = plan->recurrences->facts->kernel;
    design->top = top;
    design->clock = plan->fabric->clock;
    design->interval = plan->timing.interval;
    design->peaks_at_maxima = peaks_at_maxima(arena, plan);
    design->latency = timing_latency(arena, &plan->timing);
    vec_each (array, design->kernel->arrays)
        if (array_is_stream(*array))
            vec_push(arena, design->streams,
                     (struct design_stream){
                         as_declared(arena, design->kernel, *array), stream_element_bits(*array),
                         plan_stream(plan, *array)->process.beats.lanes,
                         plan_stream(plan, *array)->process.held, plan_depth(plan, *array),
                         plan_stream(plan, *array)->process.beats.framing});
    for (int k = 0; k < plan->process_count; k++) {
        const struct process *process = &plan->pipelines[k].process;

        if (process->kind != PROCESS_STAGE)
            continue;

        struct design_stage stage = stage_of(arena, plan->recurrences->facts,
                                             &plan->stages.at[design->stages.len], &modules[k]);

        vec_push(arena, design->stages, stage);
        design->pes += mapping_pes(process->mapping);
        design->points = (int64_t)MIN(
            (wide)design->points + declared_points(plan->recurrences->facts, process->recurrence),
            INT64_MAX);
    }
    return design;
}
