/* The state that reads a function's declarations, expressions and statements. */
#ifndef SYSTOLE_FRONT_LOOPS_READER_H
#define SYSTOLE_FRONT_LOOPS_READER_H

#include "front/loops/clang.h"
#include "front/loops/form.h"
#include "front/loops/import.h"
#include "front/loops/program.h"

/* A scalar's value, where that is a function of the "depth" loops around its assignment. */
struct known {
    const struct term *term; /* or NULL */
    int depth;
};

/* A declaration of a variable, an enumerator or a type. */
struct binding {
    const json_t *node;
    bool is_global;
    bool is_size;          /* it bounds a loop, or is in a subscript or an extent */
    bool is_counter;       /* a loop steps it, so it is taken as local wherever it is declared */
    bool is_guessed;       /* a size without a value */
    bool is_constant;      /* its value is known from its first use on */
    struct object *object; /* NULL until it is used */
    struct known known;
};

/* A condition on data around the statement being read. */
struct data_guard {
    struct object *test;
    bool truth;
    int depth; /* 1 for an outermost one */
    const struct data_guard *outer;
};

struct reader {
    struct arena *arena;
    struct poly *poly;
    const struct translation_unit *unit;
    struct program *program;
    VEC(struct binding *) bindings;
    struct def scope; /* the loops and the affine conditions around what is being read */
    const struct data_guard *guards;
    int loop_count;
};

/* Return the statements of the function, with their shapes settled. */
struct program *program_read(const struct translation_unit *unit,
                             const struct import_options *options);

/* Fill in the bindings, and make a parameter of each argument that is a size. */
void declare_function(struct reader *reader, const struct import_options *options);

/* Refuse, or with "may_guess" warn of, the sizes that have no value. */
void declare_require_values(struct reader *reader, bool may_guess);

const char *binding_name(const struct binding *binding);

/* Return the binding of a declaration, or of what a DeclRefExpr names; or NULL. */
struct binding *binding_of(const struct reader *reader, const json_t *node);

/* Return the scalar variable that "node" assigns, declares with a value or steps; or NULL. */
struct binding *binding_assigned(const struct reader *reader, const json_t *node);

/* Is it a variable of an arithmetic type, or an array of such, and no pointer? */
bool binding_is_plain(const struct reader *reader, const struct binding *binding);

struct object *binding_object(struct reader *reader, struct binding *binding, struct span use);
struct object *object_new(struct reader *reader, const char *name, struct span span,
                          struct ctype type);

/* Return a value for "object" that is an error, "'name' why", if a result needs it. */
const struct term *object_unknown(struct reader *reader, const struct object *object,
                                  struct span span, const char *why);

/* Return the type in member "key" of "node", which must be arithmetic. */
struct ctype reader_type(const struct reader *reader, const json_t *node, const char *key);

/* Return the row-major elements of an array with this initialiser. */
const struct term **read_initialiser(struct reader *reader, const struct object *object,
                                     const json_t *node);

static inline struct form reader_form(const struct reader *reader)
{
    return (struct form){reader->poly, reader->scope.domain, false};
}

const struct term *read_value(struct reader *reader, const json_t *node);

/* Return the TERM_ELEMENT that an lvalue names. */
const struct term *read_target(struct reader *reader, const json_t *node);

const struct term *element_of(struct reader *reader, struct object *object, struct span span,
                              const struct term **subscripts);

/* Return "a op b" for an operator of C, or NULL if it is not one that computes a value. */
const struct term *binary_operation(struct reader *reader, const char *op, struct ctype type,
                                    const struct term *a, const struct term *b);

/* Is "node" a call that read_value accepts, given the right arguments? */
bool is_known_call(const json_t *node);

#endif
