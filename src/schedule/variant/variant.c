#include "schedule/endless.h"
#include "schedule/variant/builder.h"

/* A gain counts if it halves the cycles, or saves this many of them and a share of 1 in this. */
enum { LEAST_GAIN = 16 };

struct trials {
    const struct goal *goal;
    int64_t cycles;
    variant_search *search;
    void *context;
};

int64_t variant_worth(int64_t before)
{
    return MAX(before / 2, before - MAX(LEAST_GAIN, before / LEAST_GAIN));
}

/* Whether "stage" would gain if every PE were always busy. */
static bool may_gain(const struct trials *trials, const struct recurrence *stage)
{
    const struct goal *goal = trials->goal;
    wide busy = wide_ceil_div(stage->points, (wide)goal->pes[0] * goal->pes[1]);

    return MAX(busy, goal->fast_enough) <= variant_worth(trials->cycles);
}

static void try_variant(struct trials *trials, const struct recurrence *variant,
                        const struct goal *goal)
{
    if (variant && may_gain(trials, variant))
        trials->cycles =
            trials->search(trials->context, variant, goal, variant_worth(trials->cycles));
}

static void try_scans(struct trials *trials, const struct recurrence *stage)
{
    const struct goal *goal = trials->goal;

    for (int k = 0; k < stage->index_count && stage->dependences.len; k++) {
        for (int a = 0; a < goal->axis_count && may_gain(trials, stage); a++) {
            struct range range = set_index_bounds(stage->swept, k);
            int lanes = (int)MIN(goal->pes[a], range.hi - range.lo + 1);

            if (lanes > 1 && (a == 0 || goal->pes[1] != goal->pes[0]))
                try_variant(trials, variant_scan(stage, goal, k, lanes), goal);
        }
    }
}

static const struct recurrence *or_else(const struct recurrence *variant,
                                        const struct recurrence *stage)
{
    return variant ? variant : stage;
}

/* Try the variants with fewer points or shorter dependences; return the first kind's best. */
static const struct recurrence *try_faster(struct trials *trials, const struct recurrence *stage)
{
    const struct goal *goal = trials->goal;
    const struct recurrence *cut =
        or_else(stage->totals.len ? variant_cut(stage, goal) : NULL, stage);
    const struct recurrence *fewest = variant_running(cut, goal);

    fewest = or_else(fewest ? fewest : variant_sheared(cut, goal), cut);
    if (fewest != stage)
        try_variant(trials, fewest, goal);
    try_scans(trials, fewest);
    if (may_gain(trials, fewest))
        try_variant(trials, variant_bent(fewest, goal), goal);
    return fewest;
}

void variants_try(const struct recurrence *stage, const struct goal *goal, int64_t cycles,
                  variant_search *search, void *context)
{
    struct trials trials = {goal, cycles, search, context};
    const struct recurrence *folded = goal->derived ? variant_folded(stage, goal) : NULL;

    /* Folding saves products, so it need not save cycles. */
    if (folded)
        trials.cycles = search(context, folded, goal, INT64_MAX);
    if (goal->derived && may_gain(&trials, stage))
        try_variant(&trials, variant_rippled(stage, goal), goal);
    if (!goal->derived || stage_is_endless(stage->stage))
        return;
    if (goal->fast_enough <= variant_worth(cycles))
        stage = try_faster(&trials, stage);
    if (!may_gain(&trials, stage) && __builtin_popcount(stage->reduced) < 2)
        return;

    pinned_variants coalesced = variants_coalesced(stage, goal, trials.cycles);

    vec_each (one, coalesced)
        search(context, one->recurrence, &one->goal, one->most);
}
