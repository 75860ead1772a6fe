/* What `systole map` prints. A row has the figures of the whole design with that row in it. */
#include "driver/compile.h"

#include "base/text.h"
#include "driver/dsp_limit.h"
#include "driver/fit.h"
#include "driver/ranking.h"
#include "driver/tiled.h"
#include "report/summary.h"
#include "schedule/describe.h"
#include "schedule/endless.h"

#include <jansson.h>
#include <string.h>

static const struct column {
    const char *key, *title;
} COLUMNS[] = {{"mapping", "#"},
               {"allocation", "space"},
               {"schedule", "time"},
               {"shape", "array"},
               {"pes", "PEs"},
               {"partition", "partition"},
               {"transformations", "also"},
               {"nest", "nest"},
               {"skew", "skew"},
               {"stays", "stays"},
               {"moves", "moves"},
               {"broadcasts", "broadcast"},
               {"streams", "per PE"},
               {"at_maxima", "at maxima"},
               {"span", "span"},
               {"interval", "interval"},
               {"tile", "tile"},
               {"cycles", "cycles"},
               {"read_bytes", "read"},
               {"write_bytes", "written"},
               {"bound", "bound by"},
               {"utilization", "util"},
               {"dsps", "DSPs"},
               {"luts", "LUTs"},
               {"ffs", "registers"},
               {"ram_bits", "RAM bits"},
               {"block_rams", "BRAMs"},
               {"lanes", "lanes"}};

enum { COLUMN_COUNT = sizeof COLUMNS / sizeof *COLUMNS };

/* Each row plans every stage again, which for all the rows is quadratic in the stages. */
enum { MAX_PLANNED_STAGES = 1 << 14 };

static json_t *space_json(const struct mapping *mapping)
{
    json_t *rows = json_array();

    for (int a = 0, sign; a < mapping->axis_count; a++) {
        struct vector row = mapping_space_row(mapping, a, &sign);
        json_t *entries = json_array();

        for (int k = 0; k < mapping->basis->count; k++)
            json_array_append_new(entries, json_integer(row.at[k]));
        json_array_append_new(rows, entries);
    }
    return rows;
}

static json_t *lanes_json(const struct kernel *kernel, const int *counts)
{
    json_t *lanes = json_object();

    vec_each (array, kernel->arrays)
        if (array_is_stream(*array))
            json_object_set_new(lanes, (*array)->name, json_integer(counts[(*array)->id]));
    return lanes;
}

/* Return the figures of the whole design, with "mapping" in place of the choice for one stage. */
static json_t *figures_json(const struct selection *selection, int stage,
                            const struct mapping *mapping)
{
    struct arena *arena = arena_new();
    const struct figures *figures;

    if (mapping == selection->chosen[stage]) {
        struct rating rating = ranking_rate(arena, selection, stage, mapping);

        plan_check_sizes(rating.plan);
        fit_check(arena, selection, &rating.cost);
        figures = figures_new(arena, rating);
    } else {
        figures = ranking_figures(arena, selection, stage, mapping);
    }

    json_t *json = json_pack("{sI sI so}", "interval", (json_int_t)figures->interval, "latency",
                             (json_int_t)figures->latency, "lanes",
                             lanes_json(selection->recurrences->facts->kernel, figures->lanes));

    json_object_update_new(json, cost_json(&figures->cost));
    arena_free(arena);
    return json;
}

/* This takes over "figures", which may be NULL. */
static json_t *row_json(const struct recurrences *all, const struct mapping *mapping, int row,
                        json_t *figures)
{
    struct arena *arena = arena_new();
    const struct recurrence *recurrence = mapping->recurrence;
    struct description words = mapping_describe(arena, mapping);
    struct process stage = stage_process(arena, all, mapping, false);
    json_t *json = json_pack("{si so ss ss si ss ss ss ss ss sI ss}", "mapping", row + 1, "space",
                             space_json(mapping), "allocation", words.space, "shape", words.array,
                             "pes", mapping_pes(mapping), "partition", words.partition, "nest",
                             words.nest, "skew", words.skew, "time", words.time, "at_maxima",
                             words.rigid, "span", (json_int_t)declared_span(all->facts, mapping),
                             "transformations", mapping_transformations(arena, mapping));

    json_object_update_new(json, summary_transports_json(arena, &stage));
    if (figures) {
        double capacity =
            mapping_pes(mapping) * json_number_value(json_object_get(figures, "interval"));

        json_object_update_new(json, figures);
        json_object_set_new(json, "utilization",
                            json_real((double)declared_points(all->facts, recurrence) / capacity));
    }
    if (mapping->outline) {
        json_object_set_new(
            json, "schedule",
            json_string(vector_form_text(arena, recurrence->stage, &mapping->outline->time)));
        json_object_set_new(json, "note", json_string(mapping->outline->note));
    }
    arena_free(arena);
    return json;
}

static const char *cell_text(struct arena *arena, json_t *value)
{
    struct text text = text_new(arena);

    if (!value)
        return "-";
    if (json_is_string(value))
        return *json_string_value(value) ? json_string_value(value) : "-";
    if (json_is_real(value))
        return arena_printf(arena, "%.1f%%", 100 * json_real_value(value));
    if (json_is_integer(value))
        return wide_text(arena, json_integer_value(value));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        text_printf(&text, "%s%s=%s", text.len ? " " : "", json_object_iter_key(at),
                    cell_text(arena, json_object_iter_value(at)));
    return text.at;
}

/* Add one column to "lines", which start with the titles; leave it out if it is empty. */
static void add_column(struct arena *arena, struct text *lines, json_t *rows,
                       const struct column *column)
{
    size_t count = json_array_size(rows) + 1;
    const char **cells = arena_array(arena, const char *, count);
    bool numbers = json_is_number(json_object_get(json_array_get(rows, 0), column->key)),
         empty = true;
    int width = 0;

    for (size_t k = 0; k < count; k++) {
        cells[k] = k ? cell_text(arena, json_object_get(json_array_get(rows, k - 1), column->key))
                     : column->title;
        width = MAX(width, (int)strlen(cells[k]));
        empty &= k == 0 || strcmp(cells[k], "-") == 0;
    }
    if (column == &COLUMNS[COLUMN_COUNT - 1])
        width = 0;
    for (size_t k = 0; k < count && !empty; k++)
        text_printf(&lines[k], "%s%*s", lines[k].len ? "  " : "", numbers ? width : -width,
                    cells[k]);
}

static void print_table(struct arena *arena, json_t *stage, FILE *out)
{
    json_t *rows = json_object_get(stage, "mappings");
    size_t count = json_array_size(rows) + 1;
    struct text *lines = arena_array(arena, struct text, count);

    for (size_t k = 0; k < count; k++)
        lines[k] = text_new(arena);
    for (int k = 0; k < COLUMN_COUNT; k++)
        add_column(arena, lines, rows, &COLUMNS[k]);
    fprintf(out, "stage %s, %s points\n", cell_text(arena, json_object_get(stage, "name")),
            cell_text(arena, json_object_get(stage, "points")));
    for (size_t k = 0; k < count; k++)
        fprintf(out, "%s\n", lines[k].at);
    if (json_object_get(json_array_get(rows, 0), "note"))
        fprintf(out, "%s\n", cell_text(arena, json_object_get(json_array_get(rows, 0), "note")));
    fprintf(out, "\n");
}

static bool can_plan_all(const struct selection *selection)
{
    int64_t stages = selection->recurrences->stages.len, others = 0;

    for (int k = 0; k < stages; k++)
        others += selection->lists[k].len - 1;
    if (others * stages > MAX_PLANNED_STAGES)
        diag_note("with so many stages, only the chosen rows have the whole design's figures");
    return others * stages <= MAX_PLANNED_STAGES;
}

static json_t *list_stages(struct arena *arena, const struct facts *facts,
                           const struct options *options, bool as_json)
{
    struct options listed = *options;

    listed.ranking = RANK_ALL;
    listed.timed = as_json;

    struct selection selection =
        selection_new(arena, facts, dsp_limit_apply(arena, facts, &listed));
    json_t *stages = json_array();
    json_t *chosen = figures_json(&selection, 0, selection.chosen[0]);
    bool plans_all = can_plan_all(&selection);

    for (int k = 0; k < selection.recurrences->stages.len; k++) {
        const struct recurrence *recurrence = selection.recurrences->stages.at[k];
        json_t *rows = json_array();

        for (int row = 0; row < selection.lists[k].len; row++) {
            const struct mapping *mapping = &selection.lists[k].at[row];
            json_t *figures = mapping == selection.chosen[k] ? json_incref(chosen)
                              : plans_all                    ? figures_json(&selection, k, mapping)
                                                             : NULL;

            json_array_append_new(rows, row_json(selection.recurrences, mapping, row, figures));
        }
        json_array_append_new(
            stages, json_pack("{ss sI so}", "name", recurrence->stage->name, "points",
                              (json_int_t)declared_points(facts, recurrence), "mappings", rows));
    }
    json_decref(chosen);
    selection_free(&selection);
    return stages;
}

void compile_list_mappings(struct arena *arena, const struct facts *facts,
                           const struct options *options, const int64_t *sizes, bool as_json,
                           FILE *out)
{
    config_stop_at_mappings(options, "map");
    if (sizes && !bus_is_wanted(options))
        diag_fail(EXIT_BAD_USAGE, "map takes --size only with --interface memory");

    json_t *stages = bus_is_wanted(options) ? tiled_listing(arena, facts, options, sizes)
                                            : list_stages(arena, facts, options, as_json);
    json_t *all = json_pack("{so}", "stages", stages);

    for (size_t k = 0; k < json_array_size(stages) && !as_json; k++)
        print_table(arena, json_array_get(stages, k), out);
    if (as_json) {
        json_dumpf(all, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', out);
    } else if (json_array_size(stages)) {
        fputs("The nest lists each counter and its trip count, outermost first. Choose with "
              "--mapping N.\n",
              out);
    } else {
        fputs("There is nothing to map: every element of the outputs is a default.\n", out);
    }
    json_decref(all);
}
