#include "tools/area.h"

#include "base/wide.h"

#include <string.h>

struct cell {
    json_t *json;
    enum part part;
    bool placed; /* its part is known */
};

/* The cells by number, and which of them drives each net. */
struct circuit {
    struct arena *arena;
    VEC(struct cell) cells;
    VEC(int) drivers; /* by net; -1 for none */
    VEC(int) placed;  /* the cells, in the order in which their parts became known */
};

const char *part_name(enum part part)
{
    static const char *const names[] = {"array", "control", "buffers"};

    return names[part];
}

/* Return where the driver of "bit" is kept. Constants, which are strings, share net 0. */
static int *driver_of(struct circuit *circuit, const json_t *bit)
{
    json_int_t net = json_integer_value(bit);

    while (circuit->drivers.len <= net)
        vec_push(circuit->arena, circuit->drivers, -1);
    return &circuit->drivers.at[net];
}

static bool is_output(const json_t *cell, const char *port)
{
    const char *direction =
        json_string_value(json_object_get(json_object_get(cell, "port_directions"), port));

    return direction && strcmp(direction, "output") == 0;
}

static void add_cell(struct circuit *circuit, json_t *cell, enum part outside)
{
    const char *port;
    json_t *bits, *bit;
    size_t index;

    json_object_foreach (json_object_get(cell, "connections"), port, bits)
        json_array_foreach (bits, index, bit)
            if (json_is_integer(bit) && is_output(cell, port))
                *driver_of(circuit, bit) = circuit->cells.len;
    vec_push(circuit->arena, circuit->cells, (struct cell){cell, outside, false});
}

/* Put the cells that drive "bits" in "part", unless they have one. */
static void place_drivers(struct circuit *circuit, const json_t *bits, enum part part)
{
    json_t *bit;
    size_t index;

    json_array_foreach (bits, index, bit) {
        int driver = *driver_of(circuit, bit);

        if (driver < 0 || circuit->cells.at[driver].placed)
            continue;
        circuit->cells.at[driver].part = part;
        circuit->cells.at[driver].placed = true;
        vec_push(circuit->arena, circuit->placed, driver);
    }
}

static void place_registers(struct circuit *circuit, json_t *module, enum part part)
{
    const char *name;
    json_t *net;

    json_object_foreach (json_object_get(module, "netnames"), name, net) {
        const char *mark =
            json_string_value(json_object_get(json_object_get(net, "attributes"), "part"));

        if (mark && strcmp(mark, part_name(part)) == 0)
            place_drivers(circuit, json_object_get(net, "bits"), part);
    }
}

/* Spread the parts backwards from the registers, breadth first. */
static void place_logic(struct circuit *circuit)
{
    const char *port;
    json_t *bits;

    for (int next = 0; next < circuit->placed.len; next++) {
        struct cell cell = circuit->cells.at[circuit->placed.at[next]];

        json_object_foreach (json_object_get(cell.json, "connections"), port, bits)
            place_drivers(circuit, bits, cell.part);
    }
}

static void count_type(struct arena *arena, struct area *area, const char *type)
{
    vec_each (entry, area->cells)
        if (strcmp(entry->type, type) == 0) {
            entry->count++;
            return;
        }
    vec_push(arena, area->cells, (struct cell_count){arena_printf(arena, "%s", type), 1});
}

struct area area_measure(struct arena *arena, const struct family *family, json_t *module,
                         enum part outside)
{
    struct circuit circuit = {.arena = arena};
    struct area area = {0};
    const char *name;
    json_t *json;

    json_object_foreach (json_object_get(module, "cells"), name, json)
        add_cell(&circuit, json, outside);
    for (enum part part = 0; part < PART_COUNT; part++)
        place_registers(&circuit, module, part);
    place_logic(&circuit);
    vec_each (cell, circuit.cells) {
        const char *type = json_string_value(json_object_get(cell->json, "type"));
        const struct cell_kind *kind = family_cell(family, type);

        if (*type != '$')
            count_type(arena, &area, type);
        if (kind) {
            area.total[kind->resource] += kind->amount;
            area.parts[cell->part][kind->resource] += kind->amount;
        }
    }
    return area;
}
