#include "front/check/print.h"

#include "base/json.h"
#include "base/text.h"
#include "front/check/distance.h"
#include "front/syntax/dump.h"

#include <inttypes.h>
#include <string.h>

/* "var" at a point needs "source" at that point minus "distance". */
struct dependence {
    const struct var *var, *source;
    const int64_t *distance;
};

/* What a stage reads and writes, each thing once, in order of appearance. */
struct summary {
    struct arena *arena;
    const struct facts *facts;
    VEC(struct dependence) dependences;
    VEC(const char *) reads, writes;
};

static bool is_listed(const char *const *names, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (names[i] == name)
            return true;
    return false;
}

static void add_dependence(struct summary *summary, struct dependence dependence)
{
    vec_each (other, summary->dependences)
        if (other->var == dependence.var && other->source == dependence.source &&
            memcmp(other->distance, dependence.distance, MAX_INDICES * sizeof(int64_t)) == 0)
            return;
    vec_push(summary->arena, summary->dependences, dependence);
}

/* Add the reads in "expr", which defines "var" or, if that is NULL, an output. */
static void add_reads(struct summary *summary, const struct var *var, const struct expr *expr)
{
    const struct read_facts *read = &summary->facts->reads[expr->id];

    if (read->reached && expr->var && var)
        add_dependence(summary, (struct dependence){var, expr->var, read->distance});
    if (read->reached && expr->array &&
        !is_listed(summary->reads.at, summary->reads.len, expr->array->name))
        vec_push(summary->arena, summary->reads, expr->array->name);
    for (int i = 0; i < expr->arg_count; i++)
        add_reads(summary, var, expr->args[i]);
}

static struct summary summarise(struct arena *arena, const struct facts *facts,
                                const struct stage *stage)
{
    struct summary summary = {.arena = arena, .facts = facts};

    vec_each (equation, stage->equations)
        add_reads(&summary, equation->var, equation->value);
    vec_each (output, stage->outputs) {
        add_reads(&summary, NULL, output->value);
        if (!is_listed(summary.writes.at, summary.writes.len, output->array->name))
            vec_push(arena, summary.writes, output->array->name);
    }
    return summary;
}

static const char **reduced_names(struct arena *arena, const struct stage *stage)
{
    const char **names = arena_array(arena, const char *, MAX_INDICES);

    for (int i = 0; i < stage->reduced_count; i++)
        names[i] = stage->indices[stage_kept(stage) + i].name;
    return names;
}

static void print_names(FILE *out, const char *label, const char *const *names, int count)
{
    if (count == 0)
        return;
    fprintf(out, "  %-13s", label);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", names[i], i + 1 < count ? ", " : "\n");
}

static void print_stage(FILE *out, struct arena *arena, const struct facts *facts,
                        const struct stage *stage)
{
    struct summary summary = summarise(arena, facts, stage);
    int64_t points = facts->stages[stage->id].points;
    const char *domain = domain_text(arena, facts->kernel, stage);

    fprintf(out, "\nstage %s: %s of %" PRId64 " point%s\n", stage->name,
            stage->is_formula ? "formula" : "system", points, plural(points));
    print_names(out, "domain", &domain, stage->index_count > 0);
    print_names(out, "reduces over", reduced_names(arena, stage), stage->reduced_count);
    print_names(out, "reads", summary.reads.at, summary.reads.len);
    print_names(out, "writes", summary.writes.at, summary.writes.len);
    vec_each (dependence, summary.dependences)
        fprintf(out, "  %-13s%s <- %s at distance %s\n",
                dependence == summary.dependences.at ? "dependences" : "", dependence->var->name,
                dependence->source->name,
                distance_text(arena, dependence->distance, stage->index_count));
}

void facts_print(FILE *out, const struct facts *facts)
{
    const struct kernel *kernel = facts->kernel;
    struct arena *arena = arena_new();

    fprintf(out, "kernel %s\n", kernel->name);
    vec_each (param, kernel->params)
        fprintf(out, "%s%s = %s%s", param == kernel->params.at ? "  param " : ", ", param->name,
                wide_text(arena, param->value),
                param == &kernel->params.at[kernel->params.len - 1] ? "\n" : "");
    vec_each (size, kernel->sizes)
        fprintf(out, "  %s is %" PRId64 "..%" PRId64 " at run time\n", size->name, size->min,
                size->max);
    vec_each (array, kernel->arrays)
        fprintf(out, "  %s\n", array_text(arena, kernel, *array));
    vec_each (stage, kernel->stages)
        print_stage(out, arena, facts, *stage);
    arena_free(arena);
}

static json_t *strings_json(const char *const *strings, int count)
{
    json_t *list = json_array();

    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_string(strings[i]));
    return list;
}

static json_t *array_json(struct arena *arena, const struct array *array)
{
    return json_pack("{ss ss so sb si ss}", "name", array->name, "kind", array_keyword(array->kind),
                     "shape", json_integers(array->shape, array->rank), "signed",
                     array->type.is_signed, "bits", array->type.bits, "type",
                     type_text(arena, array->type));
}

static json_t *stage_json(struct arena *arena, const struct facts *facts, const struct stage *stage)
{
    struct summary summary = summarise(arena, facts, stage);
    json_t *indices = json_array(), *dependences = json_array();

    for (int i = 0; i < stage->index_count; i++)
        json_array_append_new(indices, json_string(stage->indices[i].name));
    vec_each (dependence, summary.dependences)
        json_array_append_new(dependences,
                              json_pack("{ss ss so}", "variable", dependence->var->name, "source",
                                        dependence->source->name, "distance",
                                        json_integers(dependence->distance, stage->index_count)));
    return json_pack("{ss ss so so ss sI so so so}", "name", stage->name, "kind",
                     stage->is_formula ? "formula" : "system", "indices", indices, "reduced",
                     strings_json(reduced_names(arena, stage), stage->reduced_count), "domain",
                     domain_text(arena, facts->kernel, stage), "points",
                     (json_int_t)facts->stages[stage->id].points, "reads",
                     strings_json(summary.reads.at, summary.reads.len), "writes",
                     strings_json(summary.writes.at, summary.writes.len), "dependences",
                     dependences);
}

json_t *facts_json(const struct facts *facts)
{
    const struct kernel *kernel = facts->kernel;
    struct arena *arena = arena_new();
    json_t *params = json_object(), *sizes = json_array();
    json_t *arrays = json_array(), *stages = json_array();

    vec_each (param, kernel->params)
        json_object_set_new(params, param->name, json_wide(arena, param->value));
    vec_each (size, kernel->sizes)
        json_array_append_new(sizes, json_string(size->name));
    vec_each (array, kernel->arrays)
        json_array_append_new(arrays, array_json(arena, *array));
    vec_each (stage, kernel->stages)
        json_array_append_new(stages, stage_json(arena, facts, *stage));
    arena_free(arena);
    return json_pack("{ss so so so so}", "kernel", kernel->name, "params", params, "runtime", sizes,
                     "arrays", arrays, "stages", stages);
}
