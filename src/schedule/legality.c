#include "schedule/legality.h"

#include "schedule/dynamic.h"
#include "schedule/limits.h"
#include "schedule/stops.h"

enum { MAX_OFFSET_VARIABLES = 64 };

/* Only the shortest rows of a triangle pay for these, which let a cycle's logic be pipelined. */
enum { SPARE_CYCLES = 3 };

void edges_find(struct edges *edges, const struct mapping *mapping)
{
    edges->len = 0;
    edges->variable_count = mapping->recurrence->stage->vars.len;
    vec_each (dep, mapping->recurrence->dependences) {
        struct crossing crossings[4];
        int count = mapping_crossings(mapping, dep->from->distance, crossings);

        for (int k = 0; k < count; k++)
            edges->at[edges->len++] =
                (struct edge){dep, crossings[k], mapping_latency(mapping, dep, count)};
    }
}

/* Return the cycles of an edge that are left for logic. One that ripples shares its sender's. */
static wide free_cycles(const struct mapping *mapping, const struct edge *edge)
{
    const struct crossing *crossing = &edge->crossing;

    if (mapping_ripples(mapping, edge->dep->from, crossing))
        return 1;
    return mapping_least_delay(mapping, crossing) -
           (mapping_spans_stop(mapping, crossing) ? STRETCH_CYCLES + SPARE_CYCLES : 0);
}

bool mapping_has_offsets(const struct mapping *mapping, const struct edges *edges)
{
    wide offsets[MAX_OFFSET_VARIABLES] = {0};

    for (int round = 0; round <= edges->variable_count; round++) {
        bool moved = false;

        for (const struct edge *edge = edges->at; edge < edges->at + edges->len; edge++) {
            if (!edge->dep->cyclic)
                continue;

            wide delay = free_cycles(mapping, edge);
            /* Variables that share an entry share an offset, which is safe. */
            int from = edge->dep->from->variable->id % MAX_OFFSET_VARIABLES;
            int to = edge->dep->to->id % MAX_OFFSET_VARIABLES;

            if (offsets[to] >= offsets[from] + edge->latency - delay)
                continue;
            if (from == to)
                return false;
            offsets[to] = offsets[from] + edge->latency - delay;
            moved = true;
        }
        if (!moved)
            return true;
    }
    return false;
}

/* Raise the skew of "axis" until the edges that go forwards along it have their latency.
 * One between two variables may instead get a cycle, and "borrow" the rest from the others. */
static void raise_skew(struct mapping *mapping, const struct edges *edges, int axis, bool diagonal,
                       bool borrow)
{
    for (const struct edge *edge = edges->at; edge < edges->at + edges->len; edge++) {
        const int64_t *pes = edge->crossing.pes;

        if (pes[axis] <= 0 || !edge->dep->cyclic || (pes[!axis] != 0 && !diagonal))
            continue;

        int needed = borrow && edge->dep->from->variable != edge->dep->to ? 1 : edge->latency;
        wide missing = needed - mapping_delay(mapping, &edge->crossing);

        if (missing > 0)
            mapping->axes[axis].skew = (int64_t)MIN(
                INT64_MAX / 2, mapping->axes[axis].skew + wide_ceil_div(missing, pes[axis]));
    }
}

/* Try skews from 1 up, and then a broadcast along either axis or both. */
static bool try_skews(struct mapping *mapping, const struct edges *edges, bool borrow)
{
    for (int zeros = 0; zeros < 1 << mapping->axis_count; zeros++) {
        for (int first = 0; first < MAX(1, mapping->axis_count); first++) {
            for (int a = 0; a < mapping->axis_count; a++)
                mapping->axes[a].skew =
                    mapping->axes[a].pes > 1 && !mapping->axes[a].quiet && !(zeros >> a & 1);
            for (int turn = 0; turn < 4; turn++)
                raise_skew(mapping, edges, (first + turn) % 2, turn >= 2, borrow);
            if (mapping_has_offsets(mapping, edges))
                return true;
        }
    }
    return false;
}

static bool find_skews(struct mapping *mapping, const struct edges *edges)
{
    bool is_slow = false;

    for (const struct edge *edge = edges->at; edge < edges->at + edges->len; edge++)
        is_slow |= edge->latency > 1;
    return try_skews(mapping, edges, true) || (is_slow && try_skews(mapping, edges, false));
}

static bool is_legal_with(struct mapping *mapping, const struct edges *edges, int level,
                          int64_t trip)
{
    mapping->levels[level].trip = trip;
    return mapping_weigh(mapping) && find_skews(mapping, edges);
}

/* Pad one level as little as possible; more padding is taken never to hurt. */
static bool pad(struct mapping *mapping, const struct edges *edges, int level, int64_t most_steps)
{
    int64_t illegal = mapping->levels[level].used;
    int64_t legal = MIN(most_steps / (mapping->steps / illegal), illegal + MAX_DELAY);

    if (legal <= illegal || !is_legal_with(mapping, edges, level, legal))
        return false;
    for (int64_t leap = 1; legal - illegal > 1; leap *= 2) {
        int64_t trip = illegal + MIN(leap, (legal - illegal) / 2);

        *(is_legal_with(mapping, edges, level, trip) ? &legal : &illegal) = trip;
        leap = MIN(leap, MAX_DELAY);
    }
    return is_legal_with(mapping, edges, level, legal);
}

static bool pad_best_level(struct mapping *mapping, const struct edges *edges, int64_t most_steps)
{
    const struct mapping plain = *mapping;
    bool found = false;

    for (int level = MIN(1, plain.level_count); level <= plain.level_count; level++) {
        struct mapping trial = plain;

        if (level == plain.level_count)
            trial.levels[trial.level_count++] = (struct level){.coord = -1, .used = 1, .trip = 1};
        if (pad(&trial, edges, level, most_steps)) {
            *mapping = trial;
            most_steps = trial.steps - 1;
            found = true;
        }
    }
    return found;
}

static bool delays_fit(const struct mapping *mapping, const struct edges *edges)
{
    unsigned reduced = mapping_levels_of(mapping, mapping->basis->reduced);

    for (int level = 0; level < mapping->level_count; level++)
        if ((reduced >> level & 3) == 1 && mapping->levels[level].weight > MAX_DELAY)
            return false;
    for (const struct edge *edge = edges->at; edge < edges->at + edges->len; edge++)
        if (wide_abs(mapping_delay(mapping, &edge->crossing)) > MAX_DELAY)
            return false;
    return mapping_skews_fit(mapping);
}

/* Does a variable need its own later value, in a way that no skew and no padding can mend? */
static bool runs_backwards(const struct mapping *mapping, const struct edges *edges)
{
    for (const struct edge *edge = edges->at; edge < edges->at + edges->len; edge++) {
        const struct crossing *crossing = &edge->crossing;
        int64_t first = 0;

        for (int level = 0; level < mapping->level_count && first == 0; level++)
            if (mapping->levels[level].coord >= 0)
                first = crossing->counters[mapping->levels[level].coord];
        if (edge->dep->from->variable == edge->dep->to && crossing->pes[0] <= 0 &&
            crossing->pes[1] <= 0 && first < 0 &&
            mapping_crossing_steps(mapping, crossing, false) < 0)
            return true;
    }
    return false;
}

bool mapping_make_legal(struct mapping *mapping, const struct edges *edges, int64_t most_steps)
{
    return mapping_weigh(mapping) && !runs_backwards(mapping, edges) &&
           (find_skews(mapping, edges) || pad_best_level(mapping, edges, most_steps)) &&
           delays_fit(mapping, edges);
}
