#include "textbook/draft.h"

#include <string.h>

static struct variable *add_variable(struct draft *draft, struct var *var)
{
    struct arena *arena = draft->here.graph->arena;
    struct variable *variable = arena_make(arena, struct variable);

    *variable = (struct variable){.name = var->name, .id = draft->variables.len};
    vec_push(arena, draft->stage->vars, var);
    vec_push(arena, draft->variables, variable);
    return variable;
}

struct draft draft_new(recurrence_list *derived, const struct recurrence *model,
                       __isl_keep isl_set *points)
{
    struct arena *arena = model->graph->arena;
    struct draft draft = {.recurrence = arena_make(arena, struct recurrence),
                          .stage = arena_make(arena, struct stage),
                          .here = {model->graph, index_nodes(model->graph, model->stage), NULL}};

    *draft.stage = *model->stage;
    memset(&draft.stage->vars, 0, sizeof draft.stage->vars);
    vec_each (var, model->stage->vars)
        add_variable(&draft, *var);
    *draft.recurrence = (struct recurrence){.stage = draft.stage,
                                            .graph = model->graph,
                                            .index_count = model->index_count,
                                            .domain = isl_set_copy(model->domain),
                                            .swept = isl_set_copy(points),
                                            .points = model->points};
    vec_each (result, model->results) {
        struct result copy = *result;

        copy.points = isl_set_copy(result->points);
        vec_push(arena, draft.recurrence->results, copy);
    }
    vec_push(arena, *derived, draft.recurrence);
    return draft;
}

struct variable *draft_add_variable(struct draft *draft, const char *name)
{
    struct var *var = arena_make(draft->here.graph->arena, struct var);

    *var = (struct var){.name = name, .span = draft->stage->span, .id = draft->variables.len};
    return add_variable(draft, var);
}

struct node *draft_read(struct draft *draft, struct variable *variable, const struct row *distance,
                        struct range range)
{
    struct reference reference = {variable, .span = draft->stage->vars.at[variable->id]->span};

    memcpy(reference.distance, distance->at, sizeof distance->at);
    return reference_read(draft->here.graph, &draft->references, reference, range);
}

struct node *draft_test(const struct draft *draft, __isl_take isl_set *set,
                        __isl_keep isl_set *context)
{
    return set_test(&draft->here, isl_set_gist(set, isl_set_copy(context)));
}

struct node *draft_result(const struct draft *draft, struct node *value)
{
    return recurrence_drained(draft->here.graph, value, value->name);
}

struct recurrence *draft_finish(const struct draft *draft)
{
    recurrence_trace(draft->recurrence);
    return draft->recurrence;
}
