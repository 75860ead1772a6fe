/* The live values of a variable, by the position of their point. */
#ifndef SYSTOLE_INTERP_WINDOW_H
#define SYSTOLE_INTERP_WINDOW_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

struct cell {
    int64_t position; /* 0 while the cell is unused */
    int64_t value;
};

/* A ring, in which a value displaces an older one; or, for a thin domain, a hash table. */
struct window {
    struct cell *cells;
    int64_t mask; /* one less than the number of cells */
    int64_t used; /* in a hash table */
    bool is_hashed;
};

/* Return a window, without cells yet, for "live" consecutive positions out of "points" in all. */
struct window window_plan(int64_t live, int64_t points);

/* Make the window ready for a new problem. */
void window_clear(struct arena *arena, struct window *window);

struct cell *window_probe(const struct window *window, int64_t position);
void window_insert(struct arena *arena, struct window *window, struct cell cell);

/* Return the cell that holds "position", if any does. */
static inline struct cell *window_cell(const struct window *window, int64_t position)
{
    return window->is_hashed ? window_probe(window, position)
                             : &window->cells[position & window->mask];
}

static inline void window_store(struct arena *arena, struct window *window, struct cell cell)
{
    if (window->is_hashed)
        window_insert(arena, window, cell);
    else
        window->cells[cell.position & window->mask] = cell;
}

#endif
