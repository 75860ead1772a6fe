#include "base/arena.h"

#include "base/diag.h"
#include "base/wide.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Chunks double from the first size, as many arenas hold little and live briefly. */
enum { FIRST_CHUNK_BYTES = 4096, CHUNK_BYTES = 64 * 1024 };

struct chunk {
    struct chunk *next;
    alignas(max_align_t) char bytes[];
};

struct arena {
    struct chunk *chunks;
    char *free;
    size_t left, size; /* of the chunk that "free" is in */
};

static void *zeroed(size_t bytes)
{
    void *memory = calloc(1, bytes);

    if (!memory)
        diag_fail(EXIT_BAD_INPUT, "out of memory");
    return memory;
}

struct arena *arena_new(void)
{
    return zeroed(sizeof(struct arena));
}

void arena_free(struct arena *arena)
{
    while (arena->chunks) {
        struct chunk *next = arena->chunks->next;

        free(arena->chunks);
        arena->chunks = next;
    }
    free(arena);
}

static char *add_chunk(struct arena *arena, size_t bytes)
{
    struct chunk *chunk = zeroed(sizeof *chunk + bytes);

    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        diag_fail(EXIT_BAD_INPUT, "out of memory");
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (bytes >= arena->left) {
        arena->size = MIN(2 * MAX(arena->size, bytes) + FIRST_CHUNK_BYTES, CHUNK_BYTES);
        arena->free = add_chunk(arena, arena->size);
        arena->left = arena->size;
    }
    arena->free += bytes;
    arena->left -= bytes;
    return arena->free - bytes;
}

void *arena_reserve(struct arena *arena, void *items, int len, int *cap, size_t size)
{
    if (items && len < *cap)
        return items;
    *cap = len ? 2 * len : 4;

    void *grown = arena_alloc(arena, (size_t)*cap, size);

    if (items)
        memcpy(grown, items, (size_t)len * size);
    return grown;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    char line[256];
    va_list again;

    va_copy(again, args);

    size_t size = (size_t)vsnprintf(line, sizeof line, format, again) + 1;
    char *text = arena_alloc(arena, size, 1);

    va_end(again);
    if (size <= sizeof line)
        return memcpy(text, line, size);
    vsnprintf(text, size, format, args);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);

    char *text = arena_vprintf(arena, format, args);

    va_end(args);
    return text;
}
