/* The tiles and mappings of a design that works from memory. Private to src/driver. */
#ifndef SYSTOLE_DRIVER_TILED_H
#define SYSTOLE_DRIVER_TILED_H

#include "driver/bus_config.h"
#include "driver/config.h"
#include "report/cost.h"
#include "tile/shape.h"
#include "tile/traffic.h"

#include <jansson.h>

/* A tiling with loops on the array's axes; and then a tile for it, with its core. */
struct tiled_row {
    struct tiling *tiling;
    struct goal goal;
    struct mapping model; /* whose axes the tile's mapping is to have */
    struct shape_goal shape;
    double score;
    struct pass *pass;
    struct cost cost;
};

typedef VEC(struct tiled_row) tiled_rows;

struct tiled_stage {
    const struct recurrence *recurrence;
    struct stage_config own;
    tiled_rows candidates;
    struct tiled_row least; /* the one with the least RAM, once that matters */
    tiled_rows rows;        /* best first */
    int chosen;
};

struct tiled {
    struct arena *arena;
    struct config config;
    struct bus_config given;
    struct recurrences *recurrences;
    VEC(struct tiled_stage) stages;
    passes fills; /* of the outputs that have a default */
    passes built; /* these two are for tiled_free */
    tilings tilings;
};

/* Choose for each stage within --max-ram, or exit with the least that works. */
struct tiled *tiled_new(struct arena *arena, const struct facts *facts,
                        const struct options *options);
void tiled_free(struct tiled *tiled);

/* Return the walks of the design with the rows chosen. */
const struct legs *tiled_legs(const struct tiled *tiled);

struct process_modules;
struct netlist;

/* compile.c: say if a stage may miss the clock. */
void compile_note_clock(const struct plan *plan);

/* compile.c: give the modules of a plan their comments; and add a netlist's text to a design. */
void compile_describe(struct arena *arena, const struct plan *plan,
                      const struct process_modules *modules);
void compile_print(struct arena *arena, const struct config *config, const struct netlist *netlist,
                   struct design *design);

/* tiled_design.c */
struct design *tiled_design(struct arena *arena, const struct facts *facts,
                            const struct options *options);

/* Return the stages and their rows for `systole map`, predicted for "sizes" or the maxima. */
json_t *tiled_listing(struct arena *arena, const struct facts *facts, const struct options *options,
                      const int64_t *sizes);

#endif
