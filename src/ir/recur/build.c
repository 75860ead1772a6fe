/* From a checked kernel to its recurrences, one stage after another. */
#include "ir/recur/recurrence.h"

#include "ir/recur/centre.h"
#include "ir/recur/idioms.h"

/* Give each result of a formula a point to be computed at, even if its reduction is empty. */
static void add_reduction(struct translator *t, struct recurrence *recurrence)
{
    const struct stage *stage = t->stage;
    isl_set *anchors = isl_set_copy(recurrence->results.at[0].points);

    for (int k = stage_kept(stage); k < stage->index_count; k++)
        recurrence->reduced |= 1U << k;
    for (int k = stage_kept(stage); k < stage->index_count; k++) {
        wide first = set_index_bounds(recurrence->domain, k).lo;

        anchors = isl_set_fix_val(anchors, isl_dim_set, (unsigned)k,
                                  isl_val_int_from_si(isl_set_get_ctx(anchors), (long)first));
    }
    anchors = isl_set_subtract(anchors,
                               set_spread(isl_set_copy(recurrence->domain), recurrence->reduced));
    recurrence->swept = isl_set_union(recurrence->swept, anchors);
}

static void add_results(struct translator *t, struct recurrence *recurrence, const bool *needed)
{
    struct arena *arena = t->graph->arena;
    VEC(const struct expr *) values = {0};

    for (int k = 0; k < t->stage->outputs.len; k++) {
        const struct output *output = &t->stage->outputs.at[k];
        struct result result = {.array = output->array, .subscripts = {node_const(t->graph, 0)}};

        if (!needed[output->array->id] || set_is_empty(t->facts->writes[k]))
            continue;
        vec_each (earlier, recurrence->results)
            result.writer += earlier->array == output->array;
        for (int dim = 0; dim < output->array->rank; dim++)
            result.subscripts[dim] = translate_expr(t, output->subscripts[dim], &t->here, true);
        result.points = isl_set_copy(t->facts->fires[k]);
        vec_push(arena, recurrence->results, result);
        vec_push(arena, values, output->value);
    }
    if (t->stage->is_formula && values.len && idiom_is_ordered(values.at[0]))
        idiom_order_points(t, recurrence);
    else if (t->stage->is_formula && values.len)
        add_reduction(t, recurrence);
    for (int k = 0; k < values.len; k++)
        recurrence->results.at[k].value = node_assume(
            t->graph, translate_expr(t, values.at[k], &t->here, true), values.at[k]->range);
}

static struct recurrence *recurrence_new(struct arena *arena, const struct recurrences *earlier,
                                         const struct stage *stage, const bool *needed,
                                         enum reading reading)
{
    struct translator t = translator_new(arena, earlier, stage);
    struct recurrence *recurrence = arena_make(arena, struct recurrence);

    *recurrence = (struct recurrence){.stage = stage,
                                      .graph = t.graph,
                                      .index_count = stage->index_count,
                                      .domain = isl_set_copy(t.facts->domain),
                                      .swept = isl_set_copy(t.facts->domain),
                                      .points = t.facts->points};
    t.recurrence = recurrence;
    if (reading >= READ_HANDED)
        idiom_find_handed(&t);
    add_results(&t, recurrence, needed);
    if (!stage->is_formula && reading >= READ_SUMS)
        idiom_find_sums(&t, recurrence);
    vec_each (result, recurrence->results) {
        result->fires = set_test(&t.here, isl_set_gist_params(isl_set_copy(result->points),
                                                              isl_set_copy(earlier->facts->sizes)));
        result->value = node_wrap(t.graph, result->value, type_range(result->array->type));
    }
    for (int id = 0; id < stage->vars.len; id++)
        t.vars[id].variable.value = translate_variable(&t, id);
    recurrence_trace(recurrence);
    /* A centred subscript is right only where its guards hold, but walks fetch for all points. */
    if (!earlier->fetched && recurrence_centre_reads(recurrence))
        recurrence_trace(recurrence);
    return recurrence;
}

/* Fill in the extents of "array" and, for an output, return one of its elements. */
static struct node *read_back(struct arena *arena, const struct recurrences *all,
                              const struct array *array, struct node **extents)
{
    struct stage *stage = arena_make(arena, struct stage);

    stage->index_count = array_stored_rank(array);

    struct translator t = translator_new(arena, all, stage);

    extents[0] = node_const(t.graph, 1);
    for (int k = 0; k < array->rank; k++)
        extents[k] = translate_expr(&t, array->extent[k], &t.here, false);
    if (array->kind != ARRAY_OUTPUT)
        return NULL;
    return translate_element(&t, array, (struct node **)t.here.dims);
}

static struct node *requirements(struct arena *arena, const struct recurrences *all)
{
    struct translator t = translator_new(arena, all, arena_make(arena, struct stage));
    struct node *met = node_const(t.graph, 1);

    vec_each (condition, all->facts->kernel->requirements)
        met = node_both(t.graph, met,
                        node_truth(t.graph, translate_expr(&t, *condition, &t.here, false)));
    return met;
}

/* Translate every stage, writing only the "needed" arrays. The others keep their ranges. */
static struct recurrences *translate_kernel(struct arena *arena, const struct facts *facts,
                                            const bool *needed, const enum reading *readings,
                                            stored_arrays arrays, bool fetched)
{
    const struct kernel *kernel = facts->kernel;
    struct recurrences *all = arena_make(arena, struct recurrences);

    all->facts = facts;
    all->fetched = fetched;
    all->required = requirements(arena, all);
    all->arrays = arrays;
    vec_each (stage, kernel->stages) {
        struct recurrence *recurrence =
            recurrence_new(arena, all, *stage, needed, readings[(*stage)->id]);

        vec_each (result, recurrence->results) {
            struct range *range = &all->arrays.at[result->array->id].range;

            *range =
                range_hull(result->writer ? *range : result->value->range, result->value->range);
        }
        if (recurrence->results.len)
            vec_push(arena, all->stages, recurrence);
        else
            recurrence_free(recurrence);
    }
    vec_each (array, kernel->arrays) {
        struct stored *stored = &all->arrays.at[(*array)->id];

        if ((*array)->kind != ARRAY_CONST)
            stored->element = read_back(arena, all, *array, stored->extents);
    }
    return all;
}

/* Clear the flag of each local array that nothing reads, and return whether there was one. */
static bool drop_unread(struct arena *arena, const struct recurrences *all, bool *needed)
{
    const struct kernel *kernel = all->facts->kernel;
    bool *read = arena_array(arena, bool, kernel->arrays.len);
    bool dropped = false;

    vec_each (stage, all->stages)
        vec_each (element, (*stage)->elements)
            read[(*element)->array->id] = true;
    vec_each (array, kernel->arrays) {
        if ((*array)->kind == ARRAY_LOCAL && needed[(*array)->id] && !read[(*array)->id]) {
            needed[(*array)->id] = false;
            dropped = true;
        }
    }
    return dropped;
}

static struct recurrences *translate_needed(struct arena *arena, const struct facts *facts,
                                            const enum reading *readings, bool fetched)
{
    bool *needed = arena_array(arena, bool, facts->kernel->arrays.len);
    stored_arrays arrays = {0};

    vec_each (array, facts->kernel->arrays) {
        needed[(*array)->id] = true;
        vec_push(arena, arrays,
                 (struct stored){.array = *array, .range = type_range((*array)->type)});
    }
    for (;;) {
        struct recurrences *all = translate_kernel(arena, facts, needed, readings, arrays, fetched);

        if (!drop_unread(arena, all, needed))
            return all;
        recurrences_free(all);
    }
}

struct recurrences *recurrences_new(struct arena *arena, const struct facts *facts,
                                    const enum reading *readings)
{
    return translate_needed(arena, facts, readings, false);
}

struct recurrences *recurrences_fetched(struct arena *arena, const struct facts *facts,
                                        const enum reading *readings)
{
    return translate_needed(arena, facts, readings, true);
}
