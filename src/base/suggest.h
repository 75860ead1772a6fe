/* Finding the name that a misspelt one was meant to be. */
#ifndef SYSTOLE_BASE_SUGGEST_H
#define SYSTOLE_BASE_SUGGEST_H

/* Start with {.typed = name}, offer each candidate, then read "best". */
struct suggestion {
    const char *typed;
    const char *best; /* the first of the closest candidates, or NULL if none is close */
    int cost;
};

void suggest_offer(struct suggestion *suggestion, const char *candidate);

/* Return the best of "count" candidates for "typed", or NULL. */
const char *suggest_closest(const char *typed, const char *const *candidates, int count);

#endif
