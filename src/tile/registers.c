#include "tile/registers.h"

#include <string.h>

const struct plot *register_plot(const struct register_map *map, const struct array *array)
{
    vec_each (plot, map->plots)
        if (plot->array == array)
            return plot;
    return NULL;
}

int register_find(const struct register_map *map, enum register_kind kind,
                  const struct array *array, int index)
{
    const struct design_register *one = map->registers.at;

    while (one->kind != kind || one->array != array || one->index != index)
        one++;
    return (int)(one - map->registers.at);
}

/* Rows longer than a word of the bus start at one, so that tiles take no more words than needed. */
static void add_plot(struct arena *arena, struct register_map *map, const struct transfer *transfer,
                     const struct bus *bus)
{
    const struct array *array = transfer->array;
    struct plot plot = {array, map->scratch_bytes, {0}};
    wide bytes = transfer_bytes(transfer), unit = MAX(bus->bytes, SCRATCH_ALIGNMENT);

    for (int dim = array->rank - 1; dim >= -1; dim--) {
        if (bytes > unit || dim < 0)
            bytes = wide_mul(wide_ceil_div(bytes, unit), unit);
        if (dim >= 0) {
            plot.strides[dim] = bytes;
            bytes = wide_mul(bytes, array->shape[dim]);
        }
    }
    if (bytes > ((wide)1 << MIN(bus->address_bits, 62)) - plot.offset)
        diag_error(array->span,
                   "with %s, the scratch area is larger than %d address bits reach\n"
                   "note: use smaller sizes, or more --address-bits",
                   array->name, bus->address_bits);
    map->scratch_bytes += (int64_t)bytes;
    vec_push(arena, map->plots, plot);
}

static void add(struct arena *arena, struct register_map *map, struct design_register one)
{
    one.offset = map->end;
    one.words =
        one.kind >= REGISTER_CYCLES && one.kind != REGISTER_STRIDE && one.kind != REGISTER_SIZE ? 2
                                                                                                : 1;
    map->end += 4 * one.words;
    vec_push(arena, map->registers, one);
}

static struct design_register named(struct arena *arena, enum register_kind kind, const char *word,
                                    const struct array *array, int index)
{
    return (struct design_register){arena_printf(arena, "%s_%s", word, array->name), kind,
                                    .array = array, .index = index};
}

struct register_map register_map_new(struct arena *arena, const struct kernel *kernel, passes all,
                                     const struct bus *bus)
{
    static const char *const FIXED[] = {"control", "gie", "ier", "isr", "status", "cycles"};
    struct register_map map = {0};

    vec_each (pass, all)
        vec_each (route, (*pass)->routes)
            if (route->transfer->array->kind == ARRAY_LOCAL &&
                !register_plot(&map, route->transfer->array))
                add_plot(arena, &map, route->transfer, bus);
    for (enum register_kind kind = REGISTER_CONTROL; kind <= REGISTER_CYCLES; kind++) {
        map.end += kind == REGISTER_CYCLES ? 4 : 0;
        add(arena, &map, (struct design_register){.name = FIXED[kind], kind});
    }
    vec_each (array, kernel->arrays) {
        if (!array_is_stream(*array))
            continue;
        if (map.scratch_bytes && (*array)->rank && strcmp((*array)->name, "scratch") == 0)
            diag_error((*array)->span,
                       "addr_scratch points at the scratch area; rename this array");
        add(arena, &map,
            (*array)->rank ? named(arena, REGISTER_ADDRESS, "addr", *array, 0)
                           : named(arena, REGISTER_VALUE, "value", *array, 0));
    }
    if (map.scratch_bytes)
        add(arena, &map, (struct design_register){.name = "addr_scratch", REGISTER_SCRATCH});
    vec_each (array, kernel->arrays)
        for (int dim = 0; array_is_stream(*array) && dim < (*array)->rank - 1; dim++)
            add(arena, &map,
                named(arena, REGISTER_STRIDE, arena_printf(arena, "stride%d", dim), *array, dim));
    for (int k = 0; k < kernel->sizes.len; k++)
        add(arena, &map,
            (struct design_register){arena_printf(arena, "size_%s", kernel->sizes.at[k].name),
                                     REGISTER_SIZE, .index = k});
    return map;
}
