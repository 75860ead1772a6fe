#include "dataflow/network.h"

static struct node *imported(const struct network *network, struct node *node)
{
    struct instance coming = {.zone = ZONE_STATIC};

    return rewrite_node(&(struct rewrite){network->sizes, process_instance_rule, &coming, {0}},
                        node);
}

struct node *network_limit(const struct network *network, int process, int level)
{
    const struct counter *counter = &network->processes.at[process].counters[level];

    return counter->limit ? imported(network, counter->next_limit)
                          : node_const(network->sizes, counter->trip - 1);
}

struct node *network_extent(const struct network *network, const struct stored *stored, int dim)
{
    return stored->extents[dim] ? imported(network, stored->extents[dim])
                                : node_const(network->sizes, array_extent(stored->array, dim));
}

wide network_most(const struct network *network, struct node *node)
{
    if (node->op == OP_CONST)
        return node->value;
    return maxima_find(network->maxima, node);
}

bool network_proves(const struct network *network, struct node *a, struct node *b)
{
    struct node *lack = node_binary(network->sizes, OP_SUB, b, a);

    return lack->range.hi <= 0 || (lack->range.lo <= 0 && network_most(network, lack) <= 0);
}

nodes process_accesses(const struct process *process, const struct array *array, enum end end)
{
    nodes all = end == WRITER ? process->effects : process->reads, found = {0};

    vec_each (node, all)
        if ((*node)->ref == array)
            vec_push(process->graph->arena, found, *node);
    return found;
}
