/* What a plan is made of, in amounts that each take a steady number of LUTs and flip-flops. */
#ifndef SYSTOLE_HW_RESOURCES_H
#define SYSTOLE_HW_RESOURCES_H

#include "hw/plan.h"

/* Each is counted in bits, unless it says otherwise. */
enum piece {
    PIECE_REGISTER,
    PIECE_ADDER,
    PIECE_CARRY,   /* of an adder, where one operand is constant */
    PIECE_GATE,    /* of a bitwise operation, or a choice with a constant arm */
    PIECE_RESET,   /* of such a choice before a register */
    PIECE_CHOICE,  /* between two values */
    PIECE_ARM,     /* each further value of a choice */
    PIECE_COMPARE, /* of two values */
    PIECE_TEST,    /* of one, against a constant */
    PIECE_DIVIDER, /* of the divisor, for each bit of the dividend */
    PIECE_TABLE,   /* in LUTs that hold it */
    PIECE_COUNTER,
    PIECE_CREDIT,     /* of a running count of rows, and its comparison */
    PIECE_BASE,       /* of one that moves once for each problem */
    PIECE_POINTER,    /* of a delay line in RAM */
    PIECE_RAM_ARM,    /* of the choice among the LUT-RAMs of a deep memory */
    PIECE_MUX_NARROW, /* LUTs of a multiplexer of up to four words */
    PIECE_MUX_WIDE,   /* two-way choices in a wider one, a rotator or a shifter */
    PIECE_SKID,
    PIECE_COUNT
};

struct resources {
    double pieces[PIECE_COUNT];
    int64_t dsps;
};

struct resources resources_new(const struct plan *plan);

/* memory.c: count "copies" of a RAM or a delay, "bits" of a choice among "words", or a store. */
void resources_ram(struct resources *resources, const struct fabric *fabric, double copies,
                   int width, int64_t words);
void resources_delay(struct resources *resources, const struct fabric *fabric, double copies,
                     int width, int64_t length);
void resources_multiplexer(struct resources *resources, const struct fabric *fabric, double bits,
                           int words);
void resources_store(struct resources *resources, const struct plan *plan,
                     const struct store *store);

void resources_lines(struct resources *resources, const struct fabric *fabric,
                     const struct line_buffer *buffer);

/* dsp.c: return the DSP blocks for the low "width" bits of all copies of an OP_MUL. */
int64_t resources_dsps(const struct fabric *fabric, const struct process *process,
                       const struct node *product, int width);

#endif
