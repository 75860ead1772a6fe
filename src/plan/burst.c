/* Bursts: the turns in which the PEs along an axis use one link. */
#include "plan/array.h"

static bool follows(struct node *node, int axis)
{
    return node && node->place.stride[axis] != 0;
}

struct burst burst_choose(const struct builder *builder, unsigned levels, const bool *open,
                          struct node *last_subscript, int *axis)
{
    struct burst best = {.segment = 1};

    for (int a = 0; a < 2; a++) {
        struct burst burst = mapping_burst(builder->unit.mapping, levels, a);

        if (open[a] && burst.segment > 1 &&
            burst.segment + !follows(last_subscript, a) > best.segment) {
            best = burst;
            *axis = a;
        }
    }
    return best;
}

struct node *burst_turn(const struct builder *builder, const struct burst *burst,
                        struct node *const *counters)
{
    struct graph *graph = builder->unit.graph;
    struct node *turn = node_const(graph, 0);

    for (int level = burst->first; level < burst->end; level++)
        turn = node_add_scaled(graph, counters[level], builder->unit.counters[level].trip, turn);
    return turn;
}

void burst_reserve(struct builder *builder, const struct burst *burst, int64_t turns)
{
    const struct level *levels = builder->unit.mapping->levels;
    int64_t *least = builder->least_trips;

    least[burst->first] =
        MAX(least[burst->first], (turns - 1) / (levels[burst->first].weight / burst->length) + 1);
    for (int level = burst->first + 1; level < builder->unit.level_count; level++)
        least[level] = levels[level].trip;
}
