#include "schedule/stops.h"

#include "schedule/legality.h"

/*
 * A stop follows only the high bits of the outer counters, this many in all. So the steps can be
 * counted exactly in a time that does not grow with the problem.
 */
enum { FOLLOWED_BITS = 10 };

/* The hardware takes a step to work out where a counter stops. */
enum { LEAST_TRIP = 2 };

/* A level's counter is at most (constant + sum of coefs[outer] * counter) / divisor. */
struct limit {
    int level;
    wide constant, divisor, coefs[MAX_LEVELS];
};

struct limits {
    const struct mapping *mapping;
    int count;
    struct limit at[MAX_FACES];
    int64_t grains[MAX_LEVELS]; /* a power of two, or all of a counter that no limit follows */
};

/* Fill in what "slant" says of "level", and return whether that ever stops it early. */
static bool limit_of(const struct mapping *mapping, const struct slant *slant, int level,
                     struct limit *limit)
{
    struct loop loops[MAX_LOOPS];
    wide least = 0;

    *limit = (struct limit){level, .constant = slant->constant};
    for (int k = mapping_loops(mapping, loops) - 1; k >= 0; k--) {
        wide coef = (wide)slant->row.at[loops[k].coord] * loops[k].stride;
        wide reach = coef * (loops[k].bound - 1);

        if (loops[k].kind == LOOP_SPACE || loops[k].number > level) {
            limit->constant += MAX(0, reach);
        } else if (loops[k].number == level) {
            limit->divisor = -coef;
        } else {
            limit->coefs[loops[k].number] = coef;
            least += MIN(0, reach);
        }
    }
    return limit->divisor > 0 &&
           wide_div(limit->constant + least, limit->divisor) < mapping->levels[level].trip - 1;
}

static void limits_find(struct limits *limits, const struct mapping *mapping)
{
    unsigned followed = 0;

    limits->mapping = mapping;
    limits->count = 0;
    for (int level = 0; level < mapping->level_count; level++) {
        vec_each (slant, mapping->basis->slants) {
            struct limit *limit = &limits->at[limits->count];

            if (!mapping->levels[level].least || limits->count == MAX_FACES ||
                !limit_of(mapping, slant, level, limit))
                continue;
            limits->count++;
            for (int outer = 0; outer < level; outer++)
                followed |= (unsigned)(limit->coefs[outer] != 0) << outer;
        }
    }
    for (int level = 0; level < mapping->level_count; level++) {
        int bits = followed >> level & 1 ? FOLLOWED_BITS / __builtin_popcount(followed) : 0;

        limits->grains[level] = (int64_t)1
                                << MAX(0, wide_clog2(mapping->levels[level].trip) - bits);
    }
}

/* Return the trip count of "level", given the grain that each outer counter is in. */
static int64_t trip_at(const struct limits *limits, int level, const int64_t *grains)
{
    const struct level *own = &limits->mapping->levels[level];
    wide trip = own->trip;

    for (const struct limit *limit = limits->at; limit < limits->at + limits->count; limit++) {
        wide sum = limit->constant;

        if (limit->level != level)
            continue;
        for (int outer = 0; outer < level; outer++) {
            wide coef = limit->coefs[outer];

            sum += coef * ((grains[outer] + (coef > 0)) * limits->grains[outer] - (coef > 0));
        }
        if (sum < trip * limit->divisor)
            trip = MAX(own->least, sum / limit->divisor + 1);
    }
    return (int64_t)trip;
}

struct node *mapping_stop(const struct mapping *mapping, int level, struct graph *graph,
                          struct node *const *counters)
{
    struct node *stop = node_const(graph, mapping->levels[level].trip - 1);
    struct limits limits;

    limits_find(&limits, mapping);
    for (const struct limit *limit = limits.at; limit < limits.at + limits.count; limit++) {
        struct node *sum = node_const(graph, limit->constant);

        if (limit->level != level)
            continue;
        for (int outer = 0; outer < level; outer++) {
            wide coef = limit->coefs[outer], grain = limits.grains[outer];

            sum = node_add_scaled(graph, sum, coef * grain,
                                  node_with(graph, OP_DIV, counters[outer], grain));
            sum = node_with(graph, OP_ADD, sum, MAX(0, coef) * (grain - 1));
        }
        stop = node_min(graph, node_with(graph, OP_DIV, sum, limit->divisor), stop);
    }
    return node_max(graph, node_const(graph, mapping->levels[level].least - 1), stop);
}

/* Return the steps of the levels from "level" on. With an arena, set "*calendar" too. */
static int64_t count_steps(const struct limits *limits, int level, int64_t *grains,
                           struct arena *arena, struct calendar **calendar)
{
    if (level == limits->mapping->level_count)
        return 1;

    int64_t grain = limits->grains[level], trip = trip_at(limits, level, grains), steps = 0;
    struct calendar own = {grain, (trip - 1) / grain + 1, trip, NULL, NULL};

    if (arena) {
        own.starts = arena_array(arena, int64_t, own.grains + 1);
        own.inner = arena_array(arena, struct calendar *, own.grains);
        *(*calendar = arena_make(arena, struct calendar)) = own;
    }
    for (int64_t k = 0; k < own.grains; k++) {
        grains[level] = k;
        steps += MIN(grain, trip - k * grain) *
                 count_steps(limits, level + 1, grains, arena, arena ? &own.inner[k] : NULL);
        if (arena)
            own.starts[k + 1] = steps;
    }
    return steps;
}

static int64_t steps_of(const struct mapping *mapping, struct arena *arena,
                        struct calendar **calendar)
{
    int64_t grains[MAX_LEVELS] = {0};
    struct limits limits;

    limits_find(&limits, mapping);
    return count_steps(&limits, 0, grains, arena, calendar);
}

const struct calendar *calendar_new(struct arena *arena, const struct mapping *mapping)
{
    struct calendar *calendar = NULL;

    if (mapping_first_stop(mapping) < mapping->level_count)
        steps_of(mapping, arena, &calendar);
    return calendar;
}

/* Return the steps of one value in grain number "k". */
static int64_t value_steps(const struct calendar *calendar, int64_t k)
{
    return calendar->inner[k] ? calendar->inner[k]->starts[calendar->inner[k]->grains] : 1;
}

int64_t calendar_step(const struct calendar *calendar, const struct mapping *mapping, int64_t box)
{
    int64_t step = 0;

    for (int depth = 0; calendar && box > 0; depth++) {
        const struct level *level = &mapping->levels[depth];
        int64_t value = box / level->weight, k = value / calendar->grain;

        if (value >= calendar->trip)
            return step + calendar->starts[calendar->grains];
        step += calendar->starts[k] + value % calendar->grain * value_steps(calendar, k);
        box %= level->weight;
        calendar = calendar->inner[k];
    }
    return step + box;
}

int64_t calendar_box_step(const struct calendar *calendar, const struct mapping *mapping,
                          int64_t step)
{
    int64_t box = 0;

    for (const struct level *level = mapping->levels; calendar; level++) {
        int64_t k = 0;

        while (k + 1 < calendar->grains && calendar->starts[k + 1] <= step)
            k++;
        step -= calendar->starts[k];
        box += (k * calendar->grain + step / value_steps(calendar, k)) * level->weight;
        step %= value_steps(calendar, k);
        calendar = calendar->inner[k];
    }
    return box + step;
}

int mapping_first_stop(const struct mapping *mapping)
{
    int level = 0;

    while (level < mapping->level_count && !mapping->levels[level].least)
        level++;
    return level;
}

int mapping_crossed_level(const struct mapping *mapping, const struct crossing *crossing)
{
    int level = 0;

    while (level < mapping->level_count &&
           (mapping->levels[level].coord < 0 || !crossing->counters[mapping->levels[level].coord]))
        level++;
    return level;
}

bool mapping_spans_stop(const struct mapping *mapping, const struct crossing *crossing)
{
    for (int level = mapping_crossed_level(mapping, crossing) + 1; level < mapping->level_count;
         level++)
        if (mapping->levels[level].least)
            return true;
    return false;
}

/* Every row holds the first "least" values of its counter, so no crossing is shorter than there. */
wide mapping_crossing_steps(const struct mapping *mapping, const struct crossing *crossing,
                            bool fewest)
{
    wide steps = 0;

    for (const struct level *own = mapping->levels; own < mapping->levels + mapping->level_count;
         own++)
        steps = steps * (fewest && own->least ? own->least : own->trip) +
                (own->coord < 0 ? 0 : crossing->counters[own->coord]);
    /* Along an endless level, a link takes the last block's value from a line that waits. */
    if (mapping->endless)
        steps -= (wide)MAX(0, crossing->counters[mapping->levels[0].coord] - 1) *
                 mapping->levels[0].weight;
    return steps;
}

static bool is_legal(const struct mapping *mapping, const struct edges *edges)
{
    for (const struct edge *edge = edges->at; edge < edges->at + edges->len; edge++) {
        const struct crossing *crossing = &edge->crossing;
        int level = mapping_crossed_level(mapping, crossing);

        if (mapping_spans_stop(mapping, crossing) &&
            (crossing->counters[mapping->levels[level].coord] < 0 ||
             mapping_crossing_steps(mapping, crossing, true) < 1))
            return false;
    }
    return mapping_has_offsets(mapping, edges);
}

/* Return "mapping" with at least "least" trips of each of "levels". */
static struct mapping lengthened(struct mapping mapping, unsigned levels, int64_t least)
{
    for (int level = 0; level < mapping.level_count; level++) {
        struct level *own = &mapping.levels[level];

        if (levels >> level & 1)
            own->least = least < own->trip ? MAX(own->least, least) : 0;
    }
    return mapping;
}

/* Lengthen "levels" of "shortest" until it is legal, and keep that if it is better than "*best". */
static void try_lengthening(const struct mapping *shortest, const struct edges *edges,
                            unsigned levels, struct mapping *best)
{
    int64_t illegal = 1, legal = 1;

    for (int level = 0; level < shortest->level_count; level++)
        legal = MAX(legal, levels >> level & 1 ? shortest->levels[level].trip : 0);

    struct mapping trial = lengthened(*shortest, levels, legal);

    if (!is_legal(&trial, edges))
        return;
    while (legal - illegal > 1) {
        int64_t middle = illegal + (legal - illegal) / 2;

        trial = lengthened(*shortest, levels, middle);
        *(is_legal(&trial, edges) ? &legal : &illegal) = middle;
    }
    trial = lengthened(*shortest, levels, legal);
    trial.steps = steps_of(&trial, NULL, NULL);
    if (trial.steps < best->steps)
        *best = trial;
}

/*
 * A total starts and ends on fixed values of the reduced counters, and its loop has a fixed delay.
 * So inside a reduced counter, only the reduced ones next to it may stop.
 */
static void choose_levels(struct mapping *mapping)
{
    unsigned reduced = mapping_levels_of(mapping, mapping->basis->reduced);
    int widest = MAX(mapping->axes[0].pes, mapping->axes[1].pes);

    for (int level = 1; level < mapping->level_count && (reduced >> (level - 1) & 3) != 1;
         level++) {
        struct level *own = &mapping->levels[level];
        /* The innermost counter gives the PEs their turns on a link. */
        bool has_turns = own->weight <= 2 && !mapping_axis(mapping, own->coord);
        int64_t least = MAX(LEAST_TRIP, has_turns ? widest : 0);
        struct limit limit;

        vec_each (slant, mapping->basis->slants)
            if (own->trip == own->used && least < own->trip &&
                limit_of(mapping, slant, level, &limit))
                own->least = least;
    }
}

bool mapping_add_stops(struct mapping *mapping, const struct edges *edges)
{
    int64_t box = mapping->steps;

    choose_levels(mapping);
    if (mapping_first_stop(mapping) == mapping->level_count)
        return false;
    if (is_legal(mapping, edges)) {
        mapping->steps = steps_of(mapping, NULL, NULL);
        return mapping->steps < box;
    }

    const struct mapping shortest = *mapping;
    unsigned all = 0;

    for (int level = 0; level < shortest.level_count; level++) {
        if (!shortest.levels[level].least)
            continue;
        try_lengthening(&shortest, edges, 1U << level, mapping);
        all |= 1U << level;
    }
    if (all & (all - 1))
        try_lengthening(&shortest, edges, all, mapping);
    return mapping->steps < box;
}
