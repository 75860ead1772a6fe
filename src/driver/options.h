/* The options that shape the hardware. */
#ifndef SYSTOLE_DRIVER_OPTIONS_H
#define SYSTOLE_DRIVER_OPTIONS_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef VEC(const char *) word_list;

/* The PEs of a stage: 8x8, 16, or with no counts as many as its mapping needs. */
struct array_shape {
    int axis_count;
    int pes[2];
};

/* One use of an option: "--array T=8" has the name "T", and "--array 8" has none. */
struct setting {
    const char *name;
    const char *value;        /* as typed */
    int number;               /* the value, where the option takes a number */
    struct array_shape shape; /* or an array */
};

typedef VEC(struct setting) settings;

/* Each of these is in the order of its option's words, after the value for an option not given. */
enum gathering { GATHER_CHAIN = 1, GATHER_TREE };
enum interface { INTERFACE_STREAM = 1, INTERFACE_MEMORY };
enum dump {
    DUMP_SYNTAX = 1,
    DUMP_RECURRENCES,
    DUMP_MAPPING,
    DUMP_DATAFLOW,
    DUMP_PLAN,
    DUMP_NETLIST,
};

/* The options that shape the hardware. Those that name a part of the kernel are checked later. */
struct options {
    settings array, space, time, links, mapping; /* by stage */
    settings lanes, buffer;                      /* by stream */
    settings hold;                               /* each value names inputs, between commas */
    word_list pack;                              /* each names streams, between commas */
    bool video, check_tlast;
    bool share_dsps;
    enum gathering gather;
    enum { RANK_FIRST, RANK_ALL, RANK_NONE } ranking; /* the rows that are ordered by their cost */
    bool timed;          /* ratings have a latency, which is slow to predict for a large problem */
    int64_t dsp_ceiling; /* what max_dsps was, once it has chosen the arrays */
    int64_t max_dsps;    /* chooses the array of the stages that name none; or 0 */
    const char *top;     /* NULL for the kernel's name */
    const char *target;  /* the name of a family, or NULL */
    const char *device;  /* of a part of that family, or NULL */
    bool soft_products;  /* its DSP blocks are too few, so products are made of logic */
    double clock;        /* in MHz, or 0 */
    int64_t max_ram;     /* in bits, or 0 */
    enum interface interface;
    int64_t bus_bits, address_bits, memory_latency; /* 0 where not given */
    word_list tile;                                 /* each is NAME=SIZE,... */
    int64_t pipeline;                               /* or 0 */
    bool probe;                                     /* each PE prints its points in simulation */
    enum dump dump;
    const char *command; /* the file's base name with its -D, --bind and --runtime */
};

/* Return whether "text" is a shape within the limits, and if so put it in "shape". */
bool array_shape_parse(const char *text, struct array_shape *shape);

/* Return the shape as --array takes it. */
const char *array_shape_option(struct arena *arena, struct array_shape shape);

#endif
