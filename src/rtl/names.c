/* Names for a process's values: the kernel's own if there is one, else one from its use. */
#include "rtl/emitter.h"

static const char *const WORDS[] = {
    [OP_ADD] = "sum",     [OP_SUB] = "diff",      [OP_MUL] = "product", [OP_DIV] = "quotient",
    [OP_MOD] = "rest",    [OP_SHL] = "scaled",    [OP_SHR] = "high",    [OP_AND] = "and",
    [OP_OR] = "or",       [OP_XOR] = "xor",       [OP_JOIN] = "sum",    [OP_EQ] = "equal",
    [OP_LT] = "less",     [OP_IS] = "is",         [OP_GE] = "ge",       [OP_NOT] = "not",
    [OP_IF] = "choice",   [OP_WRAP] = "low",      [OP_ASSUME] = "part", [OP_FEED] = "operand",
    [OP_LINK] = "before", [OP_GATHER] = "result", [OP_SEND] = NULL,
};

/* Return the name of a test on a named value, such as "k is 0", or NULL. */
static const char *test_name(struct arena *arena, const struct node *node)
{
    if (node->op == OP_FEED || node->op == OP_NOT) {
        const char *inner =
            node->args[0]->name ? node->args[0]->name : test_name(arena, node->args[0]);

        return inner && node->op == OP_NOT ? arena_printf(arena, "not %s", inner) : inner;
    }
    if ((node->op != OP_IS && node->op != OP_GE) || !node->args[0]->name)
        return NULL;
    return arena_printf(arena, "%s %s %s", node->args[0]->name, WORDS[node->op],
                        wide_text(arena, node->value));
}

void emit_names(struct emitter *emitter)
{
    struct arena *arena = emitter->arena;
    const nodes *live = &emitter->pipeline->live;
    int count = emitter->process->graph->nodes.len;
    const char **owners = arena_array(arena, const char *, count);

    emitter->names = arena_array(arena, const char *, count);
    emitter->uses = arena_array(arena, int, count);
    for (int at = live->len - 1; at >= 0; at--) {
        const struct node *node = live->at[at];
        const char *own = node->name ? node->name : test_name(arena, node);
        if (node->place.zone == ZONE_TAIL && (node->op == OP_COUNTER || node->op == OP_LAST))
            own = arena_printf(arena, "tail %s", own);

        const char *owner = own                ? own
                            : owners[node->id] ? owners[node->id]
                                               : emitter->process->name;

        emitter->names[node->id] =
            own || !WORDS[node->op] ? owner : arena_printf(arena, "%s %s", owner, WORDS[node->op]);
        for (int k = 0; k < node->arg_count; k++) {
            owners[node->args[k]->id] = owner;
            emitter->uses[node->args[k]->id]++;
        }
        if (node->op == OP_LINK)
            emitter->uses[process_loop(emitter->process, node)->id]++;
    }
}
