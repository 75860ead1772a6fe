/* Lower bounds on the steps of a collective, by counting. */
#include "base/wide.h"
#include "soft/collective/task.h"

enum { MAX_NODES_FOR_ALL_CUTS = 16, MAX_CUTS = 1024 };

int collective_capacity(const struct collective *collective, int node)
{
    return MIN(collective->ports, topology_degree(collective->topology, node));
}

/* Return the steps for "count" messages through "width" channels, if none comes before "first". */
static int queue_steps(long count, long width, int first)
{
    return count > 0 ? (int)((count + width - 1) / width) - 1 + first : 0;
}

static int travel_steps(const struct collective *collective, int distance)
{
    return collective->latency * (collective->wormhole ? MIN(distance, 1) : distance);
}

/* The nodes that have a broadcast can only multiply so fast. */
static int growth_bound(const struct collective *collective)
{
    const struct topology *topology = collective->topology;
    long informed[MAX_LATENCY + 1] = {1}; /* by step, round and round */
    int ring = collective->latency + 1, most = 0, step = 0, farthest = 0;

    for (int node = 0; node < topology->nodes; node++) {
        most = MAX(most, node == collective->root ? 0 : collective_capacity(collective, node));
        farthest = MAX(farthest, topology->distance[collective->root][node]);
    }
    for (; informed[step % ring] < topology->nodes; step++) {
        long senders =
            step + 1 < collective->latency ? 0 : informed[(step + 1 - collective->latency) % ring];

        informed[(step + 1) % ring] =
            informed[step % ring] +
            (senders ? collective_capacity(collective, collective->root) + (senders - 1) * most
                     : 0);
    }
    return MAX(step, travel_steps(collective, farthest));
}

/* One message passes between "node" and each other one, and the far ones have no time to queue. */
static int node_bound(const struct collective *collective, int node)
{
    int at[MAX_NODES] = {0}, steps = 0;

    for (int other = 0; other < collective->topology->nodes; other++)
        at[collective->topology->distance[node][other]]++;
    for (int distance = collective->topology->nodes - 1, beyond = 0; distance > 0; distance--) {
        beyond += at[distance];
        steps = MAX(steps, queue_steps(beyond, collective_capacity(collective, node),
                                       travel_steps(collective, distance)));
    }
    return steps;
}

/* The messages that must enter a set of nodes share the arcs into it. */
static int cut_bound(const struct collective *collective, const bool *inside)
{
    const struct topology *topology = collective->topology;
    long size = 0, width = 0;

    for (int node = 0; node < topology->nodes; node++)
        size += inside[node];
    vec_each (arc, topology->arcs)
        width += !inside[arc->from] && inside[arc->to];

    long count =
        collective->pattern == PATTERN_SCATTER
            ? size * !inside[collective->root]
            : (topology->nodes - size) * (collective->pattern == PATTERN_ALL_TO_ALL ? size : 1);

    return width ? queue_steps(count, width, collective->latency) : 0;
}

/* A large network is cut only between the nodes nearer to one end of an arc and the others. */
static int cuts_bound(const struct collective *collective)
{
    const struct topology *topology = collective->topology;
    bool inside[MAX_NODES], takes_all = topology->nodes <= MAX_NODES_FOR_ALL_CUTS;
    int most = 0;

    for (int cut = 0; cut < (takes_all ? 1 << topology->nodes : topology->arcs.len);
         cut += takes_all ? 1 : 1 + topology->arcs.len / MAX_CUTS) {
        for (int node = 0; node < topology->nodes; node++)
            inside[node] = takes_all ? cut >> node & 1
                                     : topology->distance[node][topology->arcs.at[cut].to] <
                                           topology->distance[node][topology->arcs.at[cut].from];

        int own = cut_bound(collective, inside);

        most = MAX(most, own);
    }
    return most;
}

/* All the messages together cross so many links, and only so many can be crossed in a step. */
static int load_bound(const struct collective *collective)
{
    const struct topology *topology = collective->topology;
    long hops = 0, width = 0;

    for (int node = 0; node < topology->nodes; node++) {
        width += collective->wormhole ? topology_degree(topology, node)
                                      : collective_capacity(collective, node);
        for (int other = 0; other < topology->nodes; other++)
            hops += topology->distance[node][other];
    }
    return queue_steps(hops, width, collective->latency);
}

int collective_bound(const struct collective *collective)
{
    if (collective->pattern == PATTERN_BROADCAST)
        return growth_bound(collective);

    int steps = cuts_bound(collective),
        load = collective->pattern == PATTERN_ALL_TO_ALL ? load_bound(collective) : 0;

    for (int node = 0; node < collective->topology->nodes; node++) {
        int own = collective->pattern != PATTERN_SCATTER || node == collective->root
                      ? node_bound(collective, node)
                      : 0;

        steps = MAX(steps, own);
    }
    return MAX(steps, load);
}
