/* The FPGA families and parts, as Yosys and nextpnr know them. */
#ifndef SYSTOLE_HARNESS_TOOLS_FAMILY_H
#define SYSTOLE_HARNESS_TOOLS_FAMILY_H

enum resource {
    RESOURCE_LUTS,
    RESOURCE_FFS,
    RESOURCE_DSPS,
    RESOURCE_BRAMS,
    RESOURCE_LUTRAMS,
    RESOURCE_CARRIES,
    RESOURCE_INVERTERS,
    RESOURCE_COUNT
};

/* Each list here ends with an entry of zeros. */

struct cell_kind {
    const char *pattern; /* of the cell's type, as the shell would match it */
    enum resource resource;
    int amount;
    const char *avoid; /* if Yosys cannot simulate the cell: the option that maps it to logic */
};

/* Where an ECP5's multipliers lie: in rows, each of blocks of four. All 0 for other parts. */
struct dsp_sites {
    int rows, blocks;
    int first_row;   /* its y */
    int left_blocks; /* those before the clock's spine in the middle of the die */
};

struct device {
    const char *name; /* also its option in nextpnr */
    const char *package;
    const char *dsp_script; /* the form that maps products before synthesis, or NULL */
    struct dsp_sites dsp_sites;
};

struct family {
    const char *name;
    const char *synth;  /* the Yosys command */
    const char *models; /* the cells' Verilog, in Yosys's own folder */
    const struct cell_kind *cells;
    const struct device *devices; /* the default first; none if there is no place and route */
};

/* Return the family with this name, which must be one. */
const struct family *family_find(const char *name);

/* Return what a cell of this type counts as, or NULL. */
const struct cell_kind *family_cell(const struct family *family, const char *type);

#endif
