#include "base/suggest.h"

#include "base/wide.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 128, CASE_COST = 1, EDIT_COST = 4 };

static int change_cost(char a, char b)
{
    if (a == b)
        return 0;
    return tolower((unsigned char)a) == tolower((unsigned char)b) ? CASE_COST : EDIT_COST;
}

/* Return the cost of turning "a" into "b" by insertions, deletions, changes and swaps. */
static int edit_cost(const char *a, int a_length, const char *b, int b_length)
{
    int cost[3][LONGEST + 1] = {{0}}; /* the last three rows */

    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int least = (i + j) * EDIT_COST;

            if (i > 0 && j > 0) {
                least = MIN(cost[(i - 1) % 3][j], cost[i % 3][j - 1]) + EDIT_COST;
                least = MIN(least, cost[(i - 1) % 3][j - 1] + change_cost(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[(i - 2) % 3][j - 2] + EDIT_COST);
            cost[i % 3][j] = least;
        }
    return cost[a_length % 3][b_length];
}

void suggest_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t typed = strlen(suggestion->typed), length = strlen(candidate);

    if (typed > LONGEST || length > LONGEST)
        return;

    /* Allow about one edit in three letters. One letter can only be in the wrong case. */
    int cost = edit_cost(suggestion->typed, (int)typed, candidate, (int)length);
    int allowed = ((int)MAX(typed, length) + 1) / 3 * EDIT_COST + EDIT_COST - 1;

    if (cost <= allowed && (!suggestion->best || cost < suggestion->cost)) {
        suggestion->best = candidate;
        suggestion->cost = cost;
    }
}

const char *suggest_closest(const char *typed, const char *const *candidates, int count)
{
    struct suggestion suggestion = {.typed = typed};

    for (int i = 0; i < count; i++)
        suggest_offer(&suggestion, candidates[i]);
    return suggestion.best;
}
