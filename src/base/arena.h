/* Pooled memory: everything that a compilation allocates is freed at once. */
#ifndef SYSTOLE_BASE_ARENA_H
#define SYSTOLE_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* Return "count" zeroed items of "size" bytes, aligned for any type. Never NULL. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

#define arena_array(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))
#define arena_make(arena, type) arena_array(arena, type, 1)

char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_vprintf(struct arena *arena, const char *format, va_list args);

/* A growable array in an arena; all zeros is the empty one. A push may move the items. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        int len, cap;                                                                              \
    }

/* Return "items", or a larger copy if they fill "*cap". */
void *arena_reserve(struct arena *arena, void *items, int len, int *cap, size_t size)
    __attribute__((returns_nonnull));

/* The item, which may be a compound literal, must not push to the same vector. */
#define vec_push(arena, vec, ...)                                                                  \
    ((vec).at = arena_reserve((arena), (vec).at, (vec).len, &(vec).cap, sizeof *(vec).at),         \
     (vec).at[(vec).len] = (__VA_ARGS__), (void)(vec).len++)

/* Loop with "item" pointing at each element. */
#define vec_each(item, vec)                                                                        \
    for (__auto_type item = (vec).at; item && item < (vec).at + (vec).len; item++)

#endif
