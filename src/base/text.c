#include "base/text.h"

#include <stdio.h>
#include <string.h>

struct text text_new(struct arena *arena)
{
    return (struct text){.arena = arena, .at = arena_alloc(arena, 32, 1), .cap = 32};
}

/* Make room for "count" more bytes and a NUL. */
static void reserve(struct text *text, size_t count)
{
    if (text->len + count < text->cap)
        return;
    text->cap = 2 * (text->len + count);
    text->at = memcpy(arena_alloc(text->arena, text->cap, 1), text->at, text->len);
}

void text_append(struct text *text, const char *bytes, size_t count)
{
    reserve(text, count);
    memcpy(text->at + text->len, bytes, count);
    text->len += count;
    text->at[text->len] = '\0';
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);

    size_t count = (size_t)vsnprintf(NULL, 0, format, args);

    va_end(args);
    reserve(text, count);
    va_start(args, format);
    vsnprintf(text->at + text->len, count + 1, format, args);
    va_end(args);
    text->len += count;
}

char *text_replace(struct arena *arena, const char *string, const char *from, const char *to)
{
    struct text text = text_new(arena);

    for (const char *hit; (hit = strstr(string, from)); string = hit + strlen(from))
        text_printf(&text, "%.*s%s", (int)(hit - string), string, to);
    text_printf(&text, "%s", string);
    return text.at;
}

const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
