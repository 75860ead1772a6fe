/* The typed syntax tree of a kernel: names resolved, parameters folded, tables computed. */
#ifndef SYSTOLE_FRONT_SYNTAX_KERNEL_H
#define SYSTOLE_FRONT_SYNTAX_KERNEL_H

#include "base/arena.h"
#include "base/diag.h"
#include "base/wide.h"

enum { MAX_INDICES = 8, MAX_RANK = 8 };

enum type_kind { TYPE_INTEGER, TYPE_FIXED, TYPE_FLOAT };

/* The last two are to the nearest, and say where halves go. */
enum rounding { ROUND_DOWN, ROUND_UP, ROUND_EVEN };

/* Every value is held as an integer. That of a float is its bits, without a sign. */
struct type {
    int bits;
    bool is_signed;
    bool saturates;
    bool flushes; /* a float without subnormals */
    enum type_kind kind;
    int fraction; /* the bits after the point */
    enum rounding rounding;
};

enum float_kind {
    FLOAT_ADD,
    FLOAT_SUB,
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_SQRT,
    FLOAT_FMA,
    FLOAT_NEG,
    FLOAT_ABS,
    FLOAT_MIN,
    FLOAT_MAX,
    FLOAT_EQ,
    FLOAT_LT,
    FLOAT_LE,
    FLOAT_CONVERT, /* to or from a float; an exact operand has a "fraction", but any width */
    FLOAT_FLUSH,   /* a subnormal becomes a zero, and all else stays */
    FLOAT_BITS,    /* the same bits, as an integer */
};

struct float_op {
    enum float_kind kind;
    struct type from, to; /* of every operand, and of the result */
};

enum expr_kind {
    EXPR_INT,    /* value */
    EXPR_INDEX,  /* index: a position in the stage's indices */
    EXPR_SIZE,   /* index: a position in the kernel's run-time sizes */
    EXPR_ARRAY,  /* array[args] */
    EXPR_VAR,    /* var[args] */
    EXPR_REDUCE, /* reduction of args[0] over the stage's reduced indices */
    EXPR_IF,     /* if args[0] then args[1] else args[2] */
    EXPR_FLOAT,  /* operation(args) */
    /* On integers, with one argument. */
    EXPR_NEG,
    EXPR_INVERT,
    EXPR_NOT,
    EXPR_ABS,
    EXPR_ISQRT,
    EXPR_POPCOUNT,
    /* Two arguments. Comparison chains, clamp, and longer min and max are nests of these. */
    EXPR_ADD,
    EXPR_SUB,
    EXPR_MUL,
    EXPR_DIV,
    EXPR_MOD,
    EXPR_SHL,
    EXPR_SHR,
    EXPR_ROUND_SHIFT,
    EXPR_BIT_AND,
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_EQ,
    EXPR_NE,
    EXPR_LT,
    EXPR_LE,
    EXPR_GT,
    EXPR_GE,
    EXPR_AND,
    EXPR_OR,
};

enum reduction { REDUCE_SUM, REDUCE_MIN, REDUCE_MAX, REDUCE_ANY, REDUCE_ALL };

struct expr {
    enum expr_kind kind;
    int id; /* unique in the kernel, below kernel->expr_count */
    struct span span;
    struct type type;   /* of a float; otherwise all zeros */
    struct range range; /* by interval arithmetic */
    bool reads;         /* it holds a read of an array, a table or a variable */
    bool reduces;       /* it holds an EXPR_REDUCE */
    int depth, weight;  /* its levels and nodes; a node may be shared, and then counts each time */
    wide value;
    int index;
    enum reduction reduction;
    const struct stage *scope; /* EXPR_REDUCE: the indices that its term sees */
    const struct float_op *operation;
    const struct array *array;
    const struct var *var;
    int arg_count;
    const struct expr **args;
};

enum array_kind { ARRAY_INPUT, ARRAY_OUTPUT, ARRAY_LOCAL, ARRAY_CONST };

enum border { BORDER_NONE, BORDER_NEAREST, BORDER_MIRROR, BORDER_REFLECT, BORDER_WRAP };

struct array {
    const char *name;
    const char *label; /* NULL, or the name with a suffix: see label.h */
    bool labels_port;
    struct span span;
    int id; /* position in kernel->arrays */
    enum array_kind kind;
    struct type type;
    int rank;                            /* 0 for a scalar */
    int64_t shape[MAX_RANK];             /* the maxima, where sizes vary at run time */
    const struct expr *extent[MAX_RANK]; /* the shape in terms of the run-time sizes */
    uint64_t params[MAX_RANK];           /* the parameters that each extent follows from, as bits */
    int64_t count;                       /* the product of shape */
    bool is_bound;                       /* an input that --bind has made a table */
    bool quantizes;                      /* the values in its files may be rounded */
    bool endless;                        /* its first extent grows with an endless size */
    bool has_default;
    wide default_value;
    const struct array *default_input; /* a scalar that the parser has put in its place */
    enum border border;
    const wide *table;  /* ARRAY_CONST: "count" elements, row-major */
    struct range range; /* of a read: the type's, or a table's with its default */
};

struct index {
    const char *name;
    const struct expr *lo, *hi;
    struct range range; /* by interval arithmetic on the bounds */
    bool endless;       /* it grows with an endless size */
};

struct var {
    const char *name;
    struct span span;
    int id; /* position in stage->vars */
    struct type type;
};

/* var[...] = value when ... */
struct equation {
    struct span span;
    const struct var *var;
    const struct expr *fixed[MAX_INDICES]; /* NULL where the subscript is that position's index */
    const struct expr *when;               /* or NULL */
    const struct expr *value;
};

/* array[subscripts] = value when ...: an output equation, or a formula. */
struct output {
    struct span span;
    const struct array *array;
    const struct expr *subscripts[MAX_RANK];
    const struct expr *fixed[MAX_INDICES]; /* the subscripts of its variables, as in an equation */
    const struct expr *when;               /* or NULL */
    const struct expr *value;
};

/*
 * A system or a formula. A formula has no variables and one output; its indices are the
 * subscripts on its left (none for a scalar), then those that its reductions share.
 */
struct stage {
    const char *name; /* of the first array that it writes */
    struct span span; /* the whole statement */
    int id;           /* position in kernel->stages */
    bool is_formula;
    int index_count;
    int reduced_count; /* how many of the indices, the last ones, are a reduction's */
    struct index indices[MAX_INDICES];
    const struct expr *where; /* or NULL */
    VEC(struct var *) vars;
    VEC(struct equation) equations; /* in file order */
    VEC(struct output) outputs;
};

/* Return how many indices come before the reduced ones. */
static inline int stage_kept(const struct stage *stage)
{
    return stage->index_count - stage->reduced_count;
}

struct param {
    const char *name;
    wide value;
};

/* A parameter that varies at run time, from "min" to "max". */
struct size {
    const char *name;
    int64_t max, min;
    int64_t usual; /* as declared, which is the maximum unless it is endless */
};

struct kernel {
    const char *name;
    const struct source *source;
    const struct parse_options *options; /* that it was read with */
    int expr_count;
    VEC(struct param) params;
    VEC(struct size) sizes;
    bool endless;                          /* the last size has no maximum */
    VEC(const struct expr *) requirements; /* those that depend on run-time sizes */
    VEC(struct array *) arrays;
    VEC(struct stage *) stages;
};

#endif
