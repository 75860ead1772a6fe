/* Unimodular changes of a stage's indices, y = rows * z, and the ones worth trying. */
#ifndef SYSTOLE_MAP_BASIS_H
#define SYSTOLE_MAP_BASIS_H

#include "recur/recurrence.h"

/* A linear form in a stage's indices. */
struct row {
    int64_t at[MAX_INDICES];
};

/* Where one array is written. */
struct outlet {
    const struct array *array;
    unsigned fixed; /* the coordinates that have one value there, as bits */
    int64_t value[MAX_INDICES];
};

struct basis {
    int count;
    struct row rows[MAX_INDICES];
    struct row columns[MAX_INDICES]; /* of the inverse: one step along each coordinate */
    int64_t lo[MAX_INDICES], extent[MAX_INDICES]; /* the box around the domain */
    unsigned reduced;                             /* the coordinates that only a reduction uses */
    unsigned sized;                               /* those whose extent varies at run time */
    VEC(struct outlet) outlets;
};

typedef VEC(struct basis *) bases;

/*
 * Return the bases that tighten the box or make the dependences point forwards. With "pinned_count"
 * above 0, they all hold those rows or their opposites.
 */
bases bases_enumerate(struct arena *arena, const struct recurrence *recurrence,
                      const struct row *pinned, int pinned_count);

int64_t row_dot(const struct row *row, const int64_t *vector);

/* Return 1 if the rows are equal, -1 if they are opposite, and 0 otherwise. */
int row_match(const struct row *a, const struct row *b);

/* Return the sign of the first entry that is not 0. */
int row_sign(const struct row *row);
struct row row_scaled(struct row row, int64_t factor);

/* Return "row" in the stage's names, as "i-k". */
const char *row_text(struct arena *arena, const struct stage *stage, const struct row *row);

/* Parse up to two comma-separated forms and return how many. A bad text exits, naming "option". */
int rows_parse(const struct kernel *kernel, const struct stage *stage, const char *option,
               const char *text, struct row *rows);

#endif
