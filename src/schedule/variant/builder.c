#include "schedule/variant/builder.h"

#include "front/check/count.h"

#include <isl/local_space.h>

static struct node *rewrite_rule(struct rewrite *rewrite, struct node *node)
{
    struct variant *variant = rewrite->context;
    struct node *image = variant->rule ? variant->rule(variant, node) : NULL;

    if (image)
        return image;
    if (node->op == OP_INDEX)
        return variant->replaced[node->value];
    if (node->op != OP_VAR)
        return NULL;

    struct reference reference = *node->reference;

    reference.variable = variant->twins[reference.variable->id];
    return reference_read(variant->graph, &variant->references, reference, node->range);
}

struct variant *variant_new(const struct recurrence *from, const struct goal *goal,
                            enum transformation how)
{
    struct graph *graph = from->graph;
    struct arena *arena = graph->arena;
    struct variant *variant = arena_make(arena, struct variant);
    struct recurrence *to = arena_make(arena, struct recurrence);

    *variant = (struct variant){
        to,
        from,
        goal,
        graph,
        .here = {graph, index_nodes(graph, from->stage), size_nodes(graph, goal->kernel)},
        .twins = arena_array(arena, struct variable *, from->stage->vars.len),
        .rewrite = {graph, rewrite_rule, variant, {0}}};
    *to = *from;
    to->transformations |= 1U << how;
    to->domain = isl_set_copy(from->domain);
    to->swept = isl_set_copy(from->swept);
    to->results.at = NULL;
    to->totals.at = NULL;
    to->results.len = to->results.cap = to->totals.len = to->totals.cap = 0;
    vec_each (result, from->results) {
        vec_push(arena, to->results, *result);
        to->results.at[to->results.len - 1].points = isl_set_copy(result->points);
    }
    vec_each (total, from->totals)
        vec_push(arena, to->totals, *total);
    vec_each (variable, from->variables)
        *(variant->twins[(*variable)->id] = arena_make(arena, struct variable)) = **variable;
    vec_push(arena, *goal->derived, to);
    return variant;
}

struct variable *variant_variable(struct variant *variant, const char *name)
{
    struct arena *arena = variant->graph->arena;
    struct stage *stage = arena_make(arena, struct stage);
    struct var *var = arena_make(arena, struct var);
    struct variable *variable = arena_make(arena, struct variable);

    *stage = *variant->to->stage;
    *var = (struct var){.name = name, .span = stage->span, .id = stage->vars.len};
    *variable = (struct variable){.name = name, .id = var->id};
    stage->vars.cap = stage->vars.len; /* so that the push leaves the old stage's list alone */
    vec_push(arena, stage->vars, var);
    variant->to->stage = stage;
    return variable;
}

struct node *variant_read(struct variant *variant, struct variable *variable, int index,
                          int64_t steps, struct range range)
{
    struct reference reference = {variable, .span = variant->to->stage->span};

    reference.distance[index] = steps;
    return reference_read(variant->graph, &variant->references, reference, range);
}

__isl_give isl_set *recurrence_written(const struct recurrence *recurrence)
{
    isl_set *written = isl_set_empty(isl_set_get_space(recurrence->domain));

    vec_each (result, recurrence->results)
        written = isl_set_union(written, isl_set_copy(result->points));
    return set_merged(set_spread(written, recurrence->reduced));
}

wide points_at_maxima(__isl_keep isl_set *set, const struct kernel *kernel)
{
    return count_points(set_at_maxima(isl_set_copy(set), kernel));
}

void variant_set_domain(struct variant *variant, __isl_take isl_set *domain)
{
    struct recurrence *to = variant->to;
    isl_set *anchors =
        isl_set_subtract(recurrence_written(to), set_spread(isl_set_copy(domain), to->reduced));

    for (int k = 0; k < to->index_count; k++)
        if (to->reduced >> k & 1)
            anchors = isl_set_fix_val(
                anchors, isl_dim_set, (unsigned)k,
                val_from_wide(isl_set_get_ctx(domain), set_index_bounds(domain, k).lo));
    isl_set_free(to->domain);
    isl_set_free(to->swept);
    to->domain = domain;
    to->swept = isl_set_union(isl_set_copy(domain), anchors);
}

__isl_give isl_aff *aff_of_node(__isl_keep isl_set *set, const struct node *node)
{
    isl_ctx *isl = isl_set_get_ctx(set);

    if (node->op == OP_DIV || node->op == OP_MOD) {
        const struct node *by = node->args[1];
        isl_aff *whole =
            by->op == OP_CONST && by->value > 0 ? aff_of_node(set, node->args[0]) : NULL;

        if (!whole)
            return NULL;
        return node->op == OP_MOD
                   ? isl_aff_mod_val(whole, val_from_wide(isl, by->value))
                   : isl_aff_floor(isl_aff_scale_down_val(whole, val_from_wide(isl, by->value)));
    }
    if (node->op != OP_INDEX && node->op != OP_SIZE && node->op != OP_CONST && node->op != OP_SUM)
        return NULL;

    isl_local_space *space = isl_local_space_from_space(isl_set_get_space(set));

    if (node->op == OP_INDEX || node->op == OP_SIZE)
        return isl_aff_var_on_domain(space, node->op == OP_SIZE ? isl_dim_param : isl_dim_set,
                                     (unsigned)node->value);

    isl_aff *sum = isl_aff_val_on_domain(space, val_from_wide(isl, node->value));

    for (int k = 0; k < node->arg_count; k++) {
        isl_aff *term = aff_of_node(set, node->args[k]);

        if (!term)
            return isl_aff_free(sum);
        sum = isl_aff_add(sum, isl_aff_scale_val(term, val_from_wide(isl, node->coefs[k])));
    }
    return sum;
}

/* Return an old index. The only choice that one may hold is of the greater of two values. */
static __isl_give isl_pw_aff *old_index(__isl_keep isl_set *set, const struct node *index)
{
    if (index->op == OP_ASSUME)
        return old_index(set, index->args[0]);
    if (index->op == OP_IF)
        return isl_pw_aff_max(old_index(set, index->args[1]), old_index(set, index->args[2]));
    if (index->op != OP_SUM)
        return isl_pw_aff_from_aff(aff_of_node(set, index));

    isl_ctx *isl = isl_set_get_ctx(set);
    isl_pw_aff *sum = isl_pw_aff_val_on_domain(isl_set_universe(isl_set_get_space(set)),
                                               val_from_wide(isl, index->value));

    for (int k = 0; k < index->arg_count; k++)
        sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(old_index(set, index->args[k]),
                                                       val_from_wide(isl, index->coefs[k])));
    return sum;
}

/* Return the new points of the old ones in "set". An index that stands for nothing now is 0. */
static __isl_give isl_set *moved(const struct variant *variant, __isl_take isl_set *set)
{
    isl_pw_multi_aff *old = isl_pw_multi_aff_identity_on_domain_space(isl_set_get_space(set));
    unsigned used = 0;

    for (int k = 0; k < variant->to->index_count; k++) {
        const struct node *index =
            variant->replaced[k] ? variant->replaced[k] : variant->here.dims[k];

        old = isl_pw_multi_aff_set_pw_aff(old, (unsigned)k, old_index(set, index));
        used |= index->levels;
    }
    set = set_merged(isl_set_preimage_pw_multi_aff(set, old));
    for (unsigned k = 0; k < (unsigned)variant->to->index_count; k++) {
        int count = used >> k & 1 ? (int)variant->counts[k] : 1;

        if (count)
            set = isl_set_upper_bound_si(isl_set_lower_bound_si(set, isl_dim_set, k, 0),
                                         isl_dim_set, k, count - 1);
    }
    return set;
}

const struct recurrence *variant_finish(struct variant *variant)
{
    struct recurrence *to = variant->to;
    struct rewrite *rewrite = &variant->rewrite;

    for (int k = 0; k < to->index_count; k++) {
        struct node **written = &to->written[k].value;

        *written = *written ? rewrite_node(rewrite, *written) : variant->replaced[k];
    }
    vec_each (variable, variant->from->variables)
        variant->twins[(*variable)->id]->value = rewrite_node(rewrite, (*variable)->value);
    vec_each (total, to->totals) {
        total->term = rewrite_node(rewrite, total->term);
        total->plain = rewrite_node(rewrite, total->plain);
    }
    vec_each (result, to->results) {
        result->fires = rewrite_node(rewrite, result->fires);
        result->value = rewrite_node(rewrite, result->value);
        for (int dim = 0; dim < array_stored_rank(result->array); dim++)
            result->subscripts[dim] = rewrite_node(rewrite, result->subscripts[dim]);
        result->points = moved(variant, result->points);
    }
    to->domain = moved(variant, to->domain);
    to->swept = moved(variant, to->swept);
    recurrence_trace(to);
    return to;
}
