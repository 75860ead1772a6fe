#include "driver/ranking.h"

#include "rtl/build.h"

/* Each stage's best row depends on the others', so they take turns until none changes. */
enum { MAX_ROUNDS = 3 };

/* Rating a row takes as long as its design is large. This many nodes are rated in all. */
enum { MOST_NODES = 60000 };

/* What a stage's control, an array's stream and buffers, and a step of a float count for. */
enum { STAGE_NODES = 100, ARRAY_NODES = 10, FLOAT_NODES = 60 };

/* A round after the first starts only if so few operations have been planned. */
enum { MOST_PLANNED = 100000 };

/* A row may be slower than the fastest by 1 part in LEEWAY, if that saves most of a large RAM. */
enum { LEEWAY = 50, LARGE_RAM = 500000, RAM_SAVING = 2 };

/* It is rated if its mapping has figures. */
struct entry {
    struct mapping mapping;
    int64_t excess; /* over --max-ram */
    bool too_many_dsps;
    double share;
};

static struct rating rate(struct arena *arena, const struct selection *selection,
                          const struct mapping *const *chosen, bool thrifty)
{
    const struct plan *plan = selection_plan_with(arena, selection, chosen, thrifty);
    struct process_modules *modules =
        arena_array(arena, struct process_modules, plan->process_count + 1);

    return (struct rating){
        plan, cost_new(arena, plan, netlist_build(arena, plan, selection->config.top, modules)),
        selection->config.options->timed ? timing_latency(arena, &plan->timing) : 0};
}

/* A design that is over --max-ram spends any logic that saves RAM. */
struct rating ranking_rate(struct arena *arena, const struct selection *selection, int stage,
                           const struct mapping *mapping)
{
    int count = selection->recurrences->stages.len;
    const struct mapping **chosen = arena_array(arena, const struct mapping *, count);

    for (int k = 0; k < count; k++)
        chosen[k] = k == stage ? mapping : selection->chosen[k];

    struct rating plain = rate(arena, selection, chosen, false);

    if (!selection->config.max_ram || plain.cost.ram_bits <= selection->config.max_ram)
        return plain;

    struct rating thrifty = rate(arena, selection, chosen, true);

    return thrifty.cost.ram_bits < plain.cost.ram_bits ? thrifty : plain;
}

struct figures *figures_new(struct arena *arena, struct rating rating)
{
    const struct kernel *kernel = rating.plan->recurrences->facts->kernel;
    struct figures *figures = arena_make(arena, struct figures);

    *figures = (struct figures){rating.plan->timing.interval, rating.latency, rating.cost,
                                arena_array(arena, int, kernel->arrays.len)};
    figures->cost.memories = (memories){0};
    vec_each (array, kernel->arrays)
        if (array_is_stream(*array))
            figures->lanes[(*array)->id] = plan_stream(rating.plan, *array)->process.beats.lanes;
    return figures;
}

const struct figures *ranking_figures(struct arena *arena, const struct selection *selection,
                                      int stage, const struct mapping *mapping)
{
    if (mapping->figures)
        return mapping->figures;

    struct arena *scratch = arena_new();
    const struct figures *figures =
        figures_new(arena, ranking_rate(scratch, selection, stage, mapping));

    arena_free(scratch);
    return figures;
}

/* Return the operations that were planned. */
static int64_t rate_entry(struct arena *arena, const struct selection *selection, int stage,
                          struct entry *entry)
{
    const struct config *config = &selection->config;
    struct arena *scratch = arena_new();
    struct rating rating = ranking_rate(scratch, selection, stage, &entry->mapping);

    entry->mapping.figures = figures_new(arena, rating);
    entry->excess = config->max_ram ? MAX(0, rating.cost.ram_bits - config->max_ram) : 0;
    entry->too_many_dsps =
        config->options->dsp_ceiling && rating.cost.dsps > config->options->dsp_ceiling;
    entry->share = cost_share(&rating.cost, config->part) * entry->mapping.handicap;

    int64_t planned = 0;

    for (int k = 0; k < rating.plan->process_count; k++)
        planned += rating.plan->pipelines[k].live.len;
    arena_free(scratch);
    return planned;
}

/* Rows that are not rated, and those of an unpartitioned array, keep the order of the search. */
static bool goes_before(const struct entry *a, const struct entry *b)
{
    if (!a->mapping.figures || !b->mapping.figures)
        return a->mapping.figures != NULL;
    if (a->excess != b->excess || a->mapping.outline)
        return a->excess < b->excess;
    if (a->too_many_dsps != b->too_many_dsps)
        return b->too_many_dsps;
    if (a->mapping.extravagant != b->mapping.extravagant)
        return b->mapping.extravagant;
    return a->mapping.figures->interval != b->mapping.figures->interval
               ? a->mapping.figures->interval < b->mapping.figures->interval
               : a->share < b->share;
}

static void move_up(struct entry *entries, int from, int to)
{
    struct entry moved = entries[from];

    for (; from > to; from--)
        entries[from] = entries[from - 1];
    entries[to] = moved;
}

static void sort_entries(struct entry *entries, int count)
{
    for (int k = 1; k < count; k++) {
        int to = k;

        while (to > 0 && goes_before(&entries[k], &entries[to - 1]))
            to--;
        move_up(entries, k, to);
    }
}

/* Return the longest interval that may go before "fastest". A pinned allocation keeps its own. */
static int64_t tolerable(const struct entry *fastest, const struct stage_config *own)
{
    const struct figures *figures = fastest->mapping.figures;
    bool gives = figures->cost.ram_bits > LARGE_RAM && !own->space && !own->unpartitioned;

    return figures->interval + (gives ? figures->interval / LEEWAY : 0);
}

static void promote_leaner(struct entry *entries, int count, const struct stage_config *own)
{
    const struct figures *fastest = entries->mapping.figures;
    int64_t longest = tolerable(entries, own);

    for (int k = 1; k < count && longest > fastest->interval; k++) {
        const struct figures *figures = entries[k].mapping.figures;

        if (figures && figures->interval <= longest && !entries[k].too_many_dsps &&
            entries[k].share < entries->share &&
            figures->cost.ram_bits * RAM_SAVING <= fastest->cost.ram_bits)
            move_up(entries, k, 0);
    }
}

/* Block RAMs come in steps, so a row with the least share may yet be larger in every figure. */
static void promote_smaller(struct entry *entries, int count)
{
    for (int k = 1; k < count && !entries->mapping.outline; k++) {
        if (entries[k].mapping.figures &&
            entries[k].mapping.figures->interval <= entries->mapping.figures->interval &&
            entries[k].mapping.rigid <= entries->mapping.rigid &&
            cost_beats(&entries[k].mapping.figures->cost, &entries->mapping.figures->cost)) {
            move_up(entries, k, 0);
            k = 0;
        }
    }
}

struct ranking {
    struct arena *arena;
    struct selection *selection;
    struct entry **entries; /* by stage */
    int most;               /* the rows of a stage that may be rated for the first place */
    int64_t planned;
};

static void forget(const struct ranking *ranking, int stage)
{
    for (int k = 0; k < ranking->selection->lists[stage].len; k++)
        ranking->entries[stage][k].mapping.figures = NULL;
}

/* Rate the rows that could be first, and return whether another one now is. */
static bool choose_first(struct ranking *ranking, int stage)
{
    struct selection *selection = ranking->selection;
    struct entry *entries = ranking->entries[stage];
    int count = selection->lists[stage].len, rated = 0;

    if (entries->mapping.figures ||
        (!selection->config.max_ram && (count == 1 || entries->mapping.outline)))
        return false;
    for (int k = 0; k < count; k++) {
        bool fits = k > 0 && !entries->excess && !entries->too_many_dsps;

        if (!fits || (entries[k].mapping.steps <= tolerable(entries, &selection->stages[stage]) &&
                      !entries[k].mapping.extravagant && ++rated < ranking->most))
            ranking->planned += rate_entry(ranking->arena, selection, stage, &entries[k]);
    }

    struct entry before = *entries;

    sort_entries(entries, count);
    promote_leaner(entries, count, &selection->stages[stage]);
    promote_smaller(entries, count);
    selection->chosen[stage] = &entries->mapping;
    return entries->share != before.share || entries->excess != before.excess;
}

/* Put the other rows in order too, and leave out those that are over --max-ram. */
static void list_rows(const struct ranking *ranking, int stage)
{
    struct selection *selection = ranking->selection;
    struct entry *entries = ranking->entries[stage];
    mappings *list = &selection->lists[stage];
    bool wanted =
        selection->config.options->ranking == RANK_ALL || selection->stages[stage].row > 1;
    int count = list->len;

    for (int k = 1; k < count && wanted && (ranking->most > 1 || selection->config.max_ram); k++)
        if (!entries[k].mapping.figures)
            rate_entry(ranking->arena, selection, stage, &entries[k]);
    sort_entries(entries + 1, count - 1);
    if (entries->mapping.figures && entries->excess)
        diag_fail(EXIT_BAD_INPUT,
                  "no mapping fits in %lld bits of RAM\n"
                  "note: the least that works is --max-ram %lld; --interface memory keeps only "
                  "tiles of the arrays",
                  (long long)selection->config.max_ram,
                  (long long)entries->mapping.figures->cost.ram_bits);
    list->len = 0;
    for (int k = 0; k < count; k++)
        if (!entries[k].mapping.figures || !entries[k].excess)
            list->at[list->len++] = entries[k].mapping;
    if (!entries->mapping.outline)
        *list = mappings_shorten(ranking->arena, *list);
}

void ranking_order(struct arena *arena, struct selection *selection)
{
    int count = selection->recurrences->stages.len;
    struct ranking ranking = {arena, selection, arena_array(arena, struct entry *, count),
                              .most = 0};
    int64_t size = 1 + (int64_t)ARRAY_NODES * selection->recurrences->arrays.len;

    for (int stage = 0; stage < count; stage++) {
        const mappings *list = &selection->lists[stage];

        ranking.entries[stage] = arena_array(arena, struct entry, list->len);
        for (int k = 0; k < list->len; k++)
            ranking.entries[stage][k].mapping = list->at[k];
        selection->chosen[stage] = &ranking.entries[stage]->mapping;
        size += STAGE_NODES + list->at->recurrence->graph->nodes.len;
        vec_each (node, list->at->recurrence->graph->nodes)
            size += (*node)->op == OP_FLOAT ? FLOAT_NODES : 0;
    }
    if (count > 0 && selection->config.options->ranking != RANK_NONE)
        ranking.most = (int)(MOST_NODES / size / count);
    for (int turn = 0; turn < MAX_ROUNDS * count && (ranking.most > 1 || selection->config.max_ram);
         turn++) {
        if (turn >= count && ranking.planned > MOST_PLANNED && !selection->config.max_ram)
            break;

        bool changed = choose_first(&ranking, turn % count);

        for (int other = 0; other < count && changed; other++)
            if (other != turn % count)
                forget(&ranking, other);
    }
    for (int stage = 0; stage < count; stage++)
        list_rows(&ranking, stage);
}
