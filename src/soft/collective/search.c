/*
 * The search tries narrow forms of a collective before the whole one: symmetric, on shortest paths,
 * link by link. A timetable for any of them will do, but only the whole one can prove a bound.
 */
#include "base/diag.h"
#include "base/scratch.h"
#include "base/subprocess.h"
#include "base/wide.h"
#include "soft/collective/task.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_NODES_FOR_ALL = 256,
    MAX_HOPS = 1 << 20,
    ATTEMPTS = 24, /* of the greedy search, in a round */
    FIRST_CONFLICTS = 4000,
    MAX_CONFLICTS = 1 << 30,
};

struct variant {
    struct task task;
    int least_steps;
};

struct search {
    struct arena *arena;
    VEC(struct variant) variants; /* the last is the whole collective */
    double deadline;
    struct arena *best_arena;
    struct timetable best;
    const struct task *best_task;
};

bool message_advances(const struct topology *topology, struct message message, struct arc arc)
{
    const short *away = topology->distance[message.origin];

    if (message.target == EVERYONE)
        return away[arc.to] == away[arc.from] + 1;
    return away[arc.from] + 1 + topology->distance[arc.to][message.target] == away[message.target];
}

void timetable_add(struct arena *arena, struct timetable *timetable, const struct task *task,
                   int step, struct message message, const int *path, int length)
{
    int *copy = memcpy(arena_array(arena, int, length), path, (size_t)length * sizeof *path);

    vec_push(arena, timetable->transfers,
             (struct transfer){step, message.origin, message.target, length, copy});
    timetable->steps = MAX(timetable->steps, step + task->collective.latency);
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool is_rooted(const struct collective *collective)
{
    return collective->pattern < PATTERN_ALL_GATHER;
}

static bool is_personal(const struct collective *collective)
{
    return collective->pattern != PATTERN_BROADCAST && collective->pattern != PATTERN_ALL_GATHER;
}

static void add_variant(struct search *search, struct collective collective,
                        const struct symmetry *symmetry, int least_steps)
{
    struct task task = {.collective = collective, .symmetry = symmetry};

    for (int origin = 0; origin < collective.topology->nodes; origin++) {
        if (is_rooted(&collective) ? origin != collective.root
                                   : symmetry->node_class[origin] != origin)
            continue;
        for (int target = EVERYONE; target < collective.topology->nodes; target++)
            if (target != origin && (target != EVERYONE) == is_personal(&collective))
                vec_push(search->arena, task.messages, (struct message){origin, target});
    }
    vec_push(search->arena, search->variants, (struct variant){task, least_steps});
}

static void add_variants(struct search *search, const struct collective *whole)
{
    struct symmetry *symmetries = arena_array(search->arena, struct symmetry, 2);

    symmetries[0] = symmetry_none(search->arena, whole->topology);
    symmetries[1] =
        is_rooted(whole) ? symmetries[0] : symmetry_find(search->arena, whole->topology);
    for (int wormhole = 0; wormhole <= whole->wormhole; wormhole++) {
        struct collective narrow = *whole;

        narrow.wormhole = wormhole;

        int least_steps = collective_bound(&narrow);

        for (int symmetric = symmetries[1].maps.len > 1; symmetric >= 0; symmetric--) {
            for (int direct = whole->direct || is_personal(whole); direct >= whole->direct;
                 direct--) {
                narrow.direct = direct;
                add_variant(search, narrow, &symmetries[symmetric], least_steps);
            }
        }
    }
}

static int least_steps(const struct search *search)
{
    return search->variants.at[search->variants.len - 1].least_steps;
}

static bool is_over(const struct search *search)
{
    return search->best_task && (search->best.steps <= least_steps(search) ||
                                 now() > search->deadline || scratch_interrupted());
}

/* Keep "timetable" if it is the best so far. Either way, "arena" is ours. */
static void offer(struct search *search, struct arena *arena, const struct task *task,
                  struct timetable timetable)
{
    if (search->best_task && timetable.steps >= search->best.steps) {
        arena_free(arena);
        return;
    }
    if (search->best_arena)
        arena_free(search->best_arena);
    search->best_arena = arena;
    search->best = timetable;
    search->best_task = task;
}

/* A long path would meet its own images under a symmetry, and no all-gather gains by one. */
static bool suits_greedy(const struct variant *variant, bool is_direct)
{
    const struct collective *collective = &variant->task.collective;

    return collective->direct == is_direct &&
           (!collective->wormhole ||
            (variant->task.symmetry->maps.len == 1 && collective->pattern != PATTERN_ALL_GATHER));
}

/* The first attempts are made however short the time is, unless they repeat a symmetric one. */
static void try_greedy(struct search *search, int round)
{
    const struct collective *first = &search->variants.at[0].task.collective;

    for (int attempt = round * ATTEMPTS; attempt < (round + 1) * ATTEMPTS && !is_over(search);
         attempt++) {
        vec_each (variant, search->variants) {
            bool is_needed = attempt == 0 && variant->task.collective.wormhole &&
                             search->best.steps > least_steps(search);

            if (!suits_greedy(variant, first->direct) || (is_over(search) && !is_needed) ||
                (search->best_task && variant->least_steps >= search->best.steps))
                continue;

            struct arena *arena = arena_new();

            offer(search, arena, &variant->task, task_greedy(arena, &variant->task, attempt));
        }
    }
}

static enum verdict ask(struct search *search, struct variant *variant, int steps,
                        struct effort effort)
{
    struct timetable timetable = {0};

    if (!task_fits_solver(&variant->task, steps))
        return VERDICT_UNKNOWN;

    struct arena *arena = arena_new();

    effort.seconds = search->deadline - now();

    enum verdict verdict = task_solve(arena, &variant->task, steps, effort, &timetable);

    if (verdict == VERDICT_FOUND)
        offer(search, arena, &variant->task, timetable);
    else
        arena_free(arena);
    if (verdict == VERDICT_IMPOSSIBLE)
        variant->least_steps = steps + 1;
    return verdict;
}

/* Try for the fewest steps that are still open, and failing that for one fewer than the best. */
static void try_solver(struct search *search, struct variant *variant, struct effort effort)
{
    for (bool from_below = true; !is_over(search);) {
        variant->least_steps = MAX(variant->least_steps, least_steps(search));

        int steps = from_below ? variant->least_steps : search->best.steps - 1;

        if (variant->least_steps >= search->best.steps)
            return;
        if (ask(search, variant, steps, effort) != VERDICT_UNKNOWN)
            continue;
        if (steps == search->best.steps - 1)
            return;
        from_below = false;
    }
}

static void improve(struct search *search)
{
    struct effort effort = {.conflicts = FIRST_CONFLICTS};

    tool_require(search->arena, "cadical", "cadical");
    effort.folder = scratch_temporary(search->arena);
    for (int round = 1; !is_over(search); round++) {
        vec_each (variant, search->variants)
            try_solver(search, variant, effort);
        try_greedy(search, round);
        effort.conflicts = MIN(3 * effort.conflicts, MAX_CONFLICTS);
    }
    scratch_remove(effort.folder);
}

static int by_step(const void *left, const void *right)
{
    const struct transfer *a = left, *b = right;

    if (a->step != b->step)
        return a->step - b->step;
    return a->path[0] != b->path[0] ? a->path[0] - b->path[0] : a->path[1] - b->path[1];
}

/* Return the best timetable with the images of its transfers, and backwards for a gather. */
static struct timetable unfold(const struct search *search, bool backwards)
{
    const struct task *task = search->best_task;
    struct timetable all = {0};

    vec_each (map, task->symmetry->maps) {
        vec_each (own, search->best.transfers) {
            struct message message = {(*map)[own->origin],
                                      own->target == EVERYONE ? EVERYONE : (*map)[own->target]};
            int path[MAX_NODES];

            for (int k = 0; k < own->length; k++)
                path[backwards ? own->length - 1 - k : k] = (*map)[own->path[k]];
            timetable_add(search->arena, &all, task,
                          backwards ? search->best.steps - task->collective.latency - own->step
                                    : own->step,
                          backwards ? (struct message){message.target, message.origin} : message,
                          path, own->length);
        }
    }
    if (all.transfers.len)
        qsort(all.transfers.at, (size_t)all.transfers.len, sizeof *all.transfers.at, by_step);
    return all;
}

static void check_size(const struct collective *collective)
{
    const struct topology *topology = collective->topology;
    long hops = 0;

    if (!is_rooted(collective) && topology->nodes > MAX_NODES_FOR_ALL)
        diag_fail(EXIT_BAD_INPUT,
                  "the network has %d nodes, but the limit is %d where every node sends",
                  topology->nodes, MAX_NODES_FOR_ALL);
    for (int k = 0;
         collective->pattern == PATTERN_ALL_TO_ALL && k < topology->nodes * topology->nodes; k++)
        hops += topology->distance[k / topology->nodes][k % topology->nodes];
    if (hops > MAX_HOPS)
        diag_fail(EXIT_BAD_INPUT, "the messages would cross %ld links in all, but the limit is %d",
                  hops, MAX_HOPS);
}

struct solution collective_solve(struct arena *arena, const struct collective *collective,
                                 double seconds)
{
    struct search search = {.arena = arena, .deadline = now() + seconds};
    struct collective forwards = *collective;

    check_size(collective);
    if (collective->pattern == PATTERN_GATHER)
        forwards.pattern = PATTERN_SCATTER;
    add_variants(&search, &forwards);

    int lower_bound = least_steps(&search);

    try_greedy(&search, 0);
    if (!is_over(&search))
        improve(&search);

    struct solution solution = {unfold(&search, collective->pattern == PATTERN_GATHER), lower_bound,
                                least_steps(&search)};

    arena_free(search.best_arena);
    return solution;
}

const int *collective_tree(struct arena *arena, const struct collective *collective,
                           const struct timetable *timetable)
{
    int *parents = arena_array(arena, int, collective->topology->nodes);
    bool inwards = collective->pattern == PATTERN_GATHER;

    for (int node = 0; node < collective->topology->nodes; node++)
        parents[node] = -1;
    vec_each (transfer, timetable->transfers) {
        int child = transfer->path[inwards ? 0 : transfer->length - 1];
        int parent = transfer->path[inwards ? transfer->length - 1 : 0];

        if (child == collective->root || (parents[child] >= 0 && parents[child] != parent))
            return NULL;
        parents[child] = parent;
    }
    return is_rooted(collective) ? parents : NULL;
}
