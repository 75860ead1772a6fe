/* A recurrence that is being derived from another. Private to src/textbook. */
#ifndef SYSTOLE_TEXTBOOK_DRAFT_H
#define SYSTOLE_TEXTBOOK_DRAFT_H

#include "textbook/vectors.h"

struct draft {
    struct recurrence *recurrence; /* its results are the model's; it has no variables yet */
    struct stage *stage;           /* a copy, which lists the new variables too */
    struct coordinates here;
    VEC(struct variable *) variables; /* by id; their values are the caller's to fill in */
    references references;
};

/* Start a copy of "model", in the same graph, whose PEs run "points". Add it to "derived". */
struct draft draft_new(recurrence_list *derived, const struct recurrence *model,
                       __isl_keep isl_set *points);

struct variable *draft_add_variable(struct draft *draft, const char *name);

/* Return the value, in "range", that "variable" has at the point minus "distance". */
struct node *draft_read(struct draft *draft, struct variable *variable, const struct row *distance,
                        struct range range);

/* Return whether the point lies in "set", given that it lies in "context". */
struct node *draft_test(const struct draft *draft, __isl_take isl_set *set,
                        __isl_keep isl_set *context);

/* Return the OP_RESULT that takes "value" out of the PEs. */
struct node *draft_result(const struct draft *draft, struct node *value);

/* Return the recurrence, with the variables, dependences and reads that its results reach. */
struct recurrence *draft_finish(const struct draft *draft);

#endif
