#include "interp/window.h"

#include "base/wide.h"

#include <string.h>

struct window window_plan(int64_t live, int64_t points)
{
    bool is_hashed = live / 8 > points;
    int64_t cells = (int64_t)1 << wide_clog2(is_hashed ? 2 * points + 2 : live);

    return (struct window){.mask = cells - 1, .is_hashed = is_hashed};
}

void window_clear(struct arena *arena, struct window *window)
{
    size_t count = (size_t)window->mask + 1;

    if (window->cells)
        memset(window->cells, 0, count * sizeof *window->cells);
    else
        window->cells = arena_array(arena, struct cell, count);
    window->used = 0;
}

struct cell *window_probe(const struct window *window, int64_t position)
{
    uint64_t hash = (uint64_t)position * 0x9e3779b97f4a7c15U;

    for (hash ^= hash >> 32;; hash++) {
        struct cell *cell = &window->cells[hash & (uint64_t)window->mask];

        if (cell->position == position || cell->position == 0)
            return cell;
    }
}

/* The points that were planned for are an estimate if isl gave up counting, so a table may grow. */
void window_insert(struct arena *arena, struct window *window, struct cell cell)
{
    struct window old = *window;

    if (2 * old.used > old.mask) {
        *window = (struct window){.mask = 2 * old.mask + 1, .is_hashed = true};
        window_clear(arena, window);
        for (int64_t i = 0; i <= old.mask; i++)
            if (old.cells[i].position)
                window_insert(arena, window, old.cells[i]);
    }
    *window_probe(window, cell.position) = cell;
    window->used++;
}
