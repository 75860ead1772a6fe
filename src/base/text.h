/* A string that grows in an arena. */
#ifndef SYSTOLE_BASE_TEXT_H
#define SYSTOLE_BASE_TEXT_H

#include "base/arena.h"

#include <stdint.h>

struct text {
    struct arena *arena;
    char *at; /* always ends in a NUL */
    size_t len, cap;
};

struct text text_new(struct arena *arena);
void text_append(struct text *text, const char *bytes, size_t count);
void text_printf(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Return "string" with every "from" replaced by "to". */
char *text_replace(struct arena *arena, const char *string, const char *from, const char *to);

/* Return "s" unless "count" is 1. */
const char *plural(int64_t count);

#endif
