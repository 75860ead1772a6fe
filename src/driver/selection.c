#include "driver/selection.h"

#include "driver/framings.h"
#include "driver/ranking.h"
#include "schedule/describe.h"
#include "schedule/fission.h"

static void search_stage(struct arena *arena, struct selection *selection, int k,
                         int64_t fast_enough, bool may_shrink)
{
    const struct stage_config *own = &selection->stages[k];
    const struct recurrence *recurrence = selection->recurrences->stages.at[k];
    struct goal goal = own->goal;

    goal.fast_enough = fast_enough;
    goal.may_shrink = may_shrink;
    goal.fabric = &selection->config.fabric;
    goal.trees = selection->config.options->gather == GATHER_TREE;
    goal.sharing = selection->config.options->share_dsps
                       ? fabric_find(selection->config.options->target)
                       : NULL;
    goal.kernel = selection->recurrences->facts->kernel;
    goal.along_signal = framings_rows_per_beat(goal.kernel, &selection->config);
    goal.derived = &selection->derived;
    selection->lists[k] = own->unpartitioned ? unpartitioned_search(arena, &selection->derived,
                                                                    recurrence, &own->forms)
                                             : mappings_search(arena, recurrence, goal);
    vec_each (mapping, selection->lists[k])
        mapping_verify(mapping);
}

static const struct mapping *choose(const struct selection *selection, int k)
{
    const struct recurrence *recurrence = selection->recurrences->stages.at[k];
    int row = MAX(1, selection->stages[k].row);

    if (row > selection->lists[k].len)
        diag_fail(EXIT_BAD_INPUT,
                  "there is no mapping %d: stage %s has %d\nnote: `systole map` lists them", row,
                  recurrence->stage->name, selection->lists[k].len);
    return &selection->lists[k].at[row - 1];
}

static void dump(struct arena *arena, const struct selection *selection)
{
    for (int k = 0; k < selection->recurrences->stages.len; k++) {
        const struct recurrence *recurrence = selection->recurrences->stages.at[k];
        struct description words = mapping_describe(arena, selection->chosen[k]);

        fprintf(stderr, "stage %s on %s, nest %s\n%s\ntime = %s\n", recurrence->stage->name,
                words.array, words.nest, words.placement, words.time);
    }
}

/* The stages that need not be as fast as they could be are searched again, on fewer PEs. */
static void choose_mappings(struct arena *arena, struct selection *selection)
{
    const struct kernel *kernel = selection->recurrences->facts->kernel;
    int count = selection->recurrences->stages.len;
    int64_t streams = plan_stream_bound(kernel, arena_array(arena, int, kernel->arrays.len),
                                        selection->config.held, selection->config.framings);
    int64_t slowest = streams;

    selection->stages = arena_array(arena, struct stage_config, count);
    selection->lists = arena_array(arena, mappings, count);
    selection->chosen = arena_array(arena, const struct mapping *, count);
    for (int k = 0; k < count; k++) {
        config_read_stage(arena, selection->config.options, kernel,
                          selection->recurrences->stages.at[k]->stage, &selection->stages[k]);
        search_stage(arena, selection, k, streams, false);
        slowest = MAX(slowest, selection->lists[k].at[0].steps);
    }
    for (int k = 0; k < count; k++)
        if (count > 1 && !selection->stages[k].unpartitioned &&
            selection->lists[k].at[0].steps < slowest)
            search_stage(arena, selection, k, slowest, true);
    ranking_order(arena, selection);
    for (int k = 0; k < count; k++) {
        selection->chosen[k] = choose(selection, k);

        /* The other stages' rows were rated beside this one's first. */
        for (int other = 0; other < count && selection->stages[k].row > 1; other++)
            vec_each (mapping, selection->lists[other])
                mapping->figures = other == k ? mapping->figures : NULL;
    }
}

struct selection selection_new(struct arena *arena, const struct facts *facts,
                               const struct options *options)
{
    struct selection selection = {.config = config_read(arena, facts->kernel, options),
                                  .maxima = maxima_new(arena, facts->sizes)};

    selection.recurrences =
        recurrences_split(arena, recurrences_new(arena, facts, selection.config.readings));
    if (selection.config.options->dump == DUMP_RECURRENCES)
        recurrences_dump(arena, selection.recurrences, stderr);
    recurrences_verify(arena, selection.recurrences);
    choose_mappings(arena, &selection);
    if (selection.config.options->dump == DUMP_MAPPING)
        dump(arena, &selection);
    return selection;
}

const struct plan *selection_plan(struct arena *arena, const struct selection *selection)
{
    return selection->config.max_ram
               ? ranking_rate(arena, selection, -1, NULL).plan
               : selection_plan_with(arena, selection, selection->chosen, false);
}

const struct plan *selection_plan_with(struct arena *arena, const struct selection *selection,
                                       const struct mapping *const *chosen, bool thrifty)
{
    const struct config *config = &selection->config;
    struct plan_request goal = {chosen,           config->lanes,      config->whole,
                                config->held,     &config->fabric,    config->options->probe,
                                config->framings, .thrifty = thrifty, .maxima = selection->maxima};

    return plan_new(arena, selection->recurrences, &goal);
}

void selection_free(struct selection *selection)
{
    recurrences_free(selection->recurrences);
    vec_each (copy, selection->derived)
        recurrence_free(*copy);
}
