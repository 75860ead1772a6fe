#include "schedule/search.h"

#include "schedule/endless.h"
#include "schedule/estimate.h"
#include "schedule/legality.h"
#include "schedule/limits.h"
#include "schedule/stops.h"
#include "schedule/variant/variant.h"

#include <math.h>

enum { MAX_PERMUTED = 4, EXTRAVAGANCE = 16 };

/* In flip-flops: about 2 Mbit of RAM, and about 1 Gbit, past which a row is not worth listing. */
enum { LARGE_AREA = 1 << 16, ABSURD_AREA = 1 << 25 };

struct search {
    struct arena *arena;
    const struct recurrence *recurrence;
    struct goal goal;
    accesses accesses;
    struct edges edges;
    const struct latency *latencies;
    mappings found;
    int endless; /* that coordinate of the basis being tried, or -1 */
};

static int64_t interval(const struct search *search, const struct mapping *mapping)
{
    return MAX(mapping->steps, search->goal.fast_enough);
}

static double area(const struct mapping *mapping)
{
    return mapping->logic + mapping->memory;
}

/* Large buffers count for less than their size, or a few percent would outweigh the array. */
static double cost(const struct mapping *mapping)
{
    return mapping->logic + fmin(mapping->memory, sqrt(mapping->memory * LARGE_AREA / 4));
}

static bool is_better(const struct search *search, const struct mapping *a, const struct mapping *b)
{
    if (a->extravagant != b->extravagant)
        return b->extravagant;
    if (interval(search, a) != interval(search, b))
        return interval(search, a) < interval(search, b);
    return cost(a) < cost(b) * (1 - 1e-9);
}

static bool is_leaner(const struct search *search, const struct mapping *a, const struct mapping *b)
{
    if (interval(search, a) != interval(search, b) || a->rigid != b->rigid ||
        fabs(a->memory - b->memory) <= b->memory / 16)
        return is_better(search, a, b);
    return a->memory < b->memory;
}

static bool is_same_axis(const struct mapping *a, int in_a, const struct mapping *b, int in_b,
                         bool partition)
{
    const struct axis *x = &a->axes[in_a], *y = &b->axes[in_b];

    if (x->pes == 1 || y->pes == 1)
        return x->pes == y->pes;
    return vector_match(&a->basis->rows[x->coord], &b->basis->rows[y->coord]) &&
           (!partition || (x->pes == y->pes && !x->chunk == !y->chunk));
}

/* Whether both have the same rows on their axes, in either order; if "partition", split alike. */
static bool is_same_space(const struct mapping *a, const struct mapping *b, bool partition)
{
    if (a->recurrence != b->recurrence)
        return false;
    return (is_same_axis(a, 0, b, 0, partition) && is_same_axis(a, 1, b, 1, partition)) ||
           (is_same_axis(a, 0, b, 1, partition) && is_same_axis(a, 1, b, 0, partition));
}

/*
 * Keep "nest", if it can be made legal, in best[0] if it is better and in best[1] if it needs less
 * memory. No steps means none yet.
 */
static void try_nest(const struct search *search, struct mapping nest, struct mapping *best)
{
    if ((nest.endless && nest.levels[0].coord != search->endless) ||
        !mapping_make_legal(&nest, &search->edges,
                            best->steps ? interval(search, best) : INT64_MAX))
        return;

    if (!mapping_can_drain(&nest))
        return;

    struct mapping stopped = nest;

    if (!nest.endless && mapping_add_stops(&stopped, &search->edges) &&
        mapping_can_drain(&stopped) &&
        interval(search, &stopped) <= variant_worth(interval(search, &nest)))
        nest = stopped;
    mapping_estimate(&nest, &search->accesses);
    if (!best->steps || is_better(search, &nest, best))
        best[0] = nest;
    if (!best[1].steps || is_leaner(search, &nest, &best[1]))
        best[1] = nest;
}

static struct mapping with_level_moved(struct mapping nest, int from, int to)
{
    struct level moved = nest.levels[from];

    for (; from != to; from += from < to ? 1 : -1)
        nest.levels[from] = nest.levels[from + (from < to ? 1 : -1)];
    nest.levels[to] = moved;
    return nest;
}

/* Try every order of the levels from "first" on; of many, only each outermost and innermost. */
static void try_orders(const struct search *search, struct mapping nest, int first,
                       struct mapping *best)
{
    int last = nest.level_count - 1;

    if (first >= last)
        try_nest(search, nest, best);
    else if (nest.level_count > MAX_PERMUTED && first == 1)
        for (int k = last; k >= first; k--)
            try_nest(search, with_level_moved(nest, k, last), best);
    else
        for (int k = first; k <= last; k++)
            try_orders(search, with_level_moved(nest, k, first), first + 1, best);
}

static bool carries_cycle(const struct search *search, int a)
{
    for (int k = 0; k < search->edges.len; k++)
        if (search->edges.at[k].crossing.pes[a] != 0 && search->edges.at[k].dep->cyclic)
            return true;
    return false;
}

/* Whether each PE of a 2D array has its own element of some array, and uses it more than once. */
static bool holds_values(const struct mapping *mapping)
{
    vec_each (read, mapping->recurrence->elements) {
        bool own = mapping->axes[0].pes > 1 && mapping->axes[1].pes > 1, again = false;

        for (int j = 0; j < mapping->basis->count; j++) {
            bool moves = false;

            for (int k = 0; k < mapping->basis->count; k++)
                moves |= mapping->basis->columns[j].at[k] && (*read)->levels >> k & 1;
            own &= moves || !mapping_axis(mapping, j);
            again |= !moves && mapping->basis->extent[j] > 1;
        }
        if (own && again)
            return true;
    }
    return false;
}

/*
 * PEs take no turns along a tree, since those would last as long as a skew. So one axis stays a
 * chain where sums that stay in their PEs leave in turns, or a whole 2D array is loaded in them.
 */
static void plant_trees(const struct search *search, struct mapping *mapping)
{
    bool in_turns = (mapping->recurrence->totals.len && !mapping_reduces_across(mapping)) ||
                    holds_values(mapping);

    for (int a = 0; a < mapping->axis_count; a++) {
        struct axis *axis = &mapping->axes[a];
        bool chain = in_turns && axis->pes > 1 && !(mapping->basis->reduced >> axis->coord & 1);

        axis->quiet = axis->tree = axis->pes > 2 && !chain && !carries_cycle(search, a);
        in_turns &= !chain;
    }
}

static bool carries_data(const struct search *search, const struct mapping *mapping, int a)
{
    int coord = mapping->axes[a].coord;

    if (carries_cycle(search, a))
        return true;
    vec_each (access, search->accesses)
        if (!(access_moves(access, mapping->basis) >> coord & 1))
            return true;
    return mapping->basis->reduced >> coord & 1;
}

static void try_partition(struct search *search, struct mapping mapping)
{
    struct mapping *known = NULL, best[2] = {0};

    for (int j = 0; j < mapping.basis->count; j++) {
        int64_t trips = mapping_trips(&mapping, j);

        if (trips > 1)
            mapping.levels[mapping.level_count++] = (struct level){j, trips, trips, 0, 0};
    }
    vec_each (other, search->found)
        if (!known && is_same_space(other, &mapping, true))
            known = other;
    if (!mapping_weigh(&mapping) ||
        (known && mapping.steps > interval(search, known) && !mapping.basis->slants.len))
        return;
    vec_each (access, search->accesses)
        if (access->result && mapping_filled_axis(&mapping) < 0 &&
            !access_can_write(access, &mapping))
            return;
    edges_find(&search->edges, &mapping);
    if (search->goal.trees)
        plant_trees(search, &mapping);
    try_orders(search, mapping, 0, known ? known : best);
    for (int a = 0; a < mapping.axis_count; a++)
        mapping.axes[a].quiet |= mapping.axes[a].pes > 1 && !carries_data(search, &mapping, a);
    if (mapping.axes[0].quiet || mapping.axes[1].quiet)
        try_orders(search, mapping, 0, known ? known : best);
    for (int k = 0; k < 2 && best->steps; k++)
        vec_push(search->arena, search->found, best[k]);
}

static void try_partitions(struct search *search, struct mapping mapping)
{
    for (int local = 0; local < 1 << mapping.axis_count; local++) {
        bool distinct = true;

        for (int a = 0; a < mapping.axis_count; a++) {
            struct axis *axis = &mapping.axes[a];

            axis->chunk = local >> a & 1 ? mapping_trips(&mapping, axis->coord) : 0;
            distinct &= !axis->chunk ||
                        (axis->chunk > 1 && axis->pes > 1 && axis->coord != search->endless);
        }
        if (distinct)
            try_partition(search, mapping);
    }
}

/* Return "mapping" on the fewest PEs that would be fast enough if it needed no padding. */
static struct mapping shrunk(const struct search *search, struct mapping mapping)
{
    struct mapping best = mapping, trial = mapping;

    for (trial.axes[0].pes = 1; trial.axes[0].pes <= mapping.axes[0].pes; trial.axes[0].pes++) {
        for (trial.axes[1].pes = 1; trial.axes[1].pes <= mapping.axes[1].pes; trial.axes[1].pes++) {
            wide steps = 1;

            for (int j = 0; j < mapping.basis->count; j++)
                steps = wide_mul(steps, mapping_trips(&trial, j));
            if (steps <= search->goal.fast_enough && mapping_pes(&trial) < mapping_pes(&best))
                best = trial;
        }
    }
    return best;
}

/* Put each coordinate in turn on axis "a", and go on to the next axis. */
static void try_allocations(struct search *search, struct mapping mapping, int a)
{
    const struct goal *goal = &search->goal;

    if (a == mapping.axis_count) {
        struct mapping small = goal->may_shrink ? shrunk(search, mapping) : mapping;

        if (mapping_pes(&small) < mapping_pes(&mapping))
            try_partitions(search, small);
        try_partitions(search, mapping);
        return;
    }
    for (int j = 0; j < mapping.basis->count; j++) {
        if ((a == 1 && j == mapping.axes[0].coord) ||
            (goal->pinned_count && !vector_match(&mapping.basis->rows[j], &goal->pinned[a])))
            continue;
        mapping.axes[a].coord = j;
        mapping.axes[a].pes =
            (int)MIN(goal->pes[a],
                     j == search->endless ? MAX(1, goal->along_signal) : mapping.basis->extent[j]);
        try_allocations(search, mapping, a + 1);
    }
}

static void try_bases(struct search *search, int axis_count)
{
    bases all = bases_enumerate(search->arena, search->recurrence, search->goal.pinned,
                                search->goal.pinned_count);

    vec_each (basis, all) {
        struct mapping mapping = {.recurrence = search->recurrence,
                                  .basis = *basis,
                                  .latencies = search->latencies,
                                  .sharing = search->goal.sharing,
                                  .axis_count = axis_count};

        mapping.axes[0] = mapping.axes[1] = (struct axis){.coord = -1, .pes = 1};
        mapping.endless = stage_is_endless(search->recurrence->stage);
        search->endless = mapping.endless ? endless_coordinate(search->recurrence, *basis) : -1;
        if (!mapping.endless || search->endless >= 0)
            try_allocations(search, mapping, 0);
    }
}

/*
 * Whether "mapping" buys its speed with megabits of memory, as when each PE works on a different
 * problem: far more than in proportion, beside another that follows the live window.
 */
static bool is_extravagant(const struct search *search, const struct mapping *mapping)
{
    double product = area(mapping) * (double)interval(search, mapping);

    vec_each (other, search->found)
        if (area(mapping) > LARGE_AREA &&
            product > EXTRAVAGANCE * area(other) * (double)interval(search, other))
            return true;
    return false;
}

static void sort_found(struct search *search)
{
    struct mapping *all = search->found.at;

    vec_each (mapping, search->found)
        mapping->extravagant = is_extravagant(search, mapping);
    for (int k = 1; k < search->found.len; k++) {
        for (int at = k; at > 0 && is_better(search, &all[at], &all[at - 1]); at--) {
            struct mapping moved = all[at];

            all[at] = all[at - 1];
            all[at - 1] = moved;
        }
    }
}

/* The innermost counter decides what a PE keeps. */
static bool is_same_flow(const struct mapping *a, const struct mapping *b)
{
    if (a->level_count == 0 || b->level_count == 0)
        return true;

    int in_a = a->levels[a->level_count - 1].coord, in_b = b->levels[b->level_count - 1].coord;

    return in_a < 0 || in_b < 0 || !mapping_axis(a, in_a) == !mapping_axis(b, in_b);
}

/* The places go first to new allocations, then to new dataflows on them, and then to the rest. */
mappings mappings_shorten(struct arena *arena, mappings all)
{
    enum novelty { NEW_SPACE, NEW_FLOW, REPEAT };
    enum novelty *novelties = arena_array(arena, enum novelty, all.len);
    int places[] = {MAX_LISTED, MAX_LISTED, MAX_LISTED};
    mappings listed = {0};

    for (int k = 0; k < all.len; k++) {
        for (int before = 0; before < k && novelties[k] != REPEAT; before++)
            if (is_same_space(&all.at[before], &all.at[k], false))
                novelties[k] = is_same_flow(&all.at[before], &all.at[k]) ? REPEAT : NEW_FLOW;
        for (int later = (int)novelties[k] + 1; later <= REPEAT; later++)
            places[later]--;
    }
    for (int k = 0; k < all.len; k++)
        if (places[novelties[k]]-- > 0)
            vec_push(arena, listed, all.at[k]);
    return listed;
}

static bool is_among(mappings all, const struct mapping *mapping)
{
    vec_each (other, all)
        if (other->basis == mapping->basis && other->logic == mapping->logic &&
            other->memory == mapping->memory && is_same_space(other, mapping, true))
            return true;
    return false;
}

/* Return a list of the best, and after it more that are as fast as its first, in turn by memory. */
static mappings shortlist(struct search *search)
{
    mappings distinct = {0};

    sort_found(search);
    vec_each (mapping, search->found)
        if ((!distinct.len || area(mapping) < ABSURD_AREA) && !is_among(distinct, mapping))
            vec_push(search->arena, distinct, *mapping);

    mappings listed = mappings_shorten(search->arena, distinct);

    for (int extra = 0; extra < MAX_LISTED; extra++) {
        const struct mapping *next = NULL;

        vec_each (other, distinct)
            if (interval(search, other) == interval(search, distinct.at) && !other->extravagant &&
                (!next || (extra % 2 == 0 && is_leaner(search, other, next))) &&
                !is_among(listed, other))
                next = other;
        if (next)
            vec_push(search->arena, listed, *next);
    }
    return listed;
}

/* Return the first dependence that no order of the points allows along with those before it. */
static const struct dependence *find_obstacle(const struct search *search)
{
    struct recurrence fewer = *search->recurrence;
    struct search trial = *search;

    trial.recurrence = &fewer;
    for (fewer.dependences.len = 1; fewer.dependences.len <= search->recurrence->dependences.len;
         fewer.dependences.len++) {
        trial.found = (mappings){0};
        try_bases(&trial, search->goal.pinned_count);
        if (trial.found.len == 0)
            return &fewer.dependences.at[fewer.dependences.len - 1];
    }
    return NULL;
}

static _Noreturn void explain(struct search *search)
{
    const struct recurrence *recurrence = search->recurrence;
    const struct stage *stage = recurrence->stage;
    const struct goal *goal = &search->goal;

    if (goal->pinned_count &&
        bases_enumerate(search->arena, recurrence, goal->pinned, goal->pinned_count).len == 0)
        diag_fail(EXIT_BAD_INPUT,
                  "--space does not fit stage %s: its forms must be independent and leave no gaps "
                  "between PEs, and only one may hold each index of a reduction",
                  stage->name);

    const struct dependence *obstacle = find_obstacle(search);

    if (stage_is_endless(stage))
        diag_error(obstacle && stage->equations.len ? obstacle->from->span : stage->span,
                   "with --endless, stage %s must work forwards along the signal, a bounded part "
                   "at a time\n"
                   "note: %s",
                   stage->name,
                   goal->pinned_count ? "leave out --space"
                                      : "this needs the end first, or all that came before");
    if (!obstacle)
        diag_error(stage->span,
                   "no mapping fits stage %s: a problem would take over 2^56 cycles, a delay over "
                   "2^26, or its outputs would be too scattered to bank\n"
                   "note: try smaller sizes, another --space, or --array 1",
                   stage->name);
    diag_error(obstacle->from->span,
               "no mapping fits stage %s: no schedule computes %s in time\n%s", stage->name,
               reference_text(search->arena, stage, obstacle->from),
               goal->pinned_count ? "note: leave out --space, or try --array 1"
                                  : "note: it runs against the other dependences on every array, "
                                    "even --array 1\nnote: opposite directions build, as separate "
                                    "stages, if each has a variable of its own and one of them "
                                    "needs nothing of the other; loops in C have no such limit");
}

static struct search search_new(struct arena *arena, const struct recurrence *recurrence,
                                struct goal goal)
{
    return (struct search){
        arena,
        recurrence,
        goal,
        accesses_of(arena, recurrence),
        .edges = {.at = arena_array(arena, struct edge, 4 * recurrence->dependences.len)},
        .latencies = delay_latencies(arena, goal.fabric, recurrence)};
}

bool mappings_exist(struct arena *arena, const struct recurrence *recurrence)
{
    struct search search = search_new(arena, recurrence, (struct goal){0});

    try_bases(&search, 0);
    return search.found.len > 0;
}

/* Use as many of the goal's axes as the stage can. */
static void try_axes(struct search *search)
{
    const struct goal goal = search->goal;

    for (int axes = MIN(goal.axis_count, search->recurrence->index_count); axes >= 0; axes--) {
        if (axes < goal.axis_count)
            search->goal.pes[0] = MAX(goal.pes[0], goal.pes[1]);
        try_bases(search, axes);
        if (search->found.len || goal.pinned_count)
            break;
    }
}

/* A mapping whose PEs each work on another problem is no faster than the skew across it. */
static int64_t cycles_of(const struct search *search, const struct mapping *mapping)
{
    const struct axis *axes = mapping->axes;

    return MAX(interval(search, mapping),
               axes[0].skew * (axes[0].pes - 1) + axes[1].skew * (axes[1].pes - 1));
}

static int64_t fewest_cycles(const struct search *search)
{
    int64_t fewest = INT64_MAX;

    vec_each (mapping, search->found)
        fewest = MIN(fewest, cycles_of(search, mapping));
    return fewest;
}

static int64_t try_variant(void *context, const struct recurrence *variant, const struct goal *goal,
                           int64_t most)
{
    struct search *search = context, own = search_new(search->arena, variant, *goal);

    try_axes(&own);
    vec_each (mapping, own.found)
        if (cycles_of(search, mapping) <= most)
            vec_push(search->arena, search->found, *mapping);
    return fewest_cycles(search);
}

mappings mappings_search(struct arena *arena, const struct recurrence *recurrence, struct goal goal)
{
    struct search search = search_new(arena, recurrence, goal);

    try_axes(&search);
    variants_try(recurrence, &goal, fewest_cycles(&search), try_variant, &search);
    if (search.found.len == 0)
        explain(&search);
    return shortlist(&search);
}
