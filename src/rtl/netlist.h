/* Modules, signals and operators of stated widths: Verilog as data. */
#ifndef SYSTOLE_RTL_NETLIST_H
#define SYSTOLE_RTL_NETLIST_H

#include "front/syntax/kernel.h"

enum signal_kind { SIGNAL_WIRE, SIGNAL_REG, SIGNAL_INPUT, SIGNAL_OUTPUT, SIGNAL_GENVAR };

struct signal {
    const char *name;
    enum signal_kind kind;
    int width;
    bool is_signed;
    int count;             /* above 0 for an array of wires */
    bool is_chain;         /* each of those follows from another, with no register between */
    const char *comment;   /* or NULL */
    const char *attribute; /* of a port: one to a line; or NULL */
    bool *read;            /* by bit */
};

enum net_kind {
    NET_SIGNAL,
    NET_SLICE,   /* "width" bits of the signal, from bit "value" */
    NET_LANE,    /* "width" bits of the signal, from bit args[0] */
    NET_ELEMENT, /* element args[0] of an array of wires */
    NET_LITERAL,
    NET_INTEGER, /* unsized, for parameters and generate blocks */
    NET_STRING,  /* "symbol", which is a name */
    NET_CONCAT,
    NET_REPEAT, /* args[0], "value" times */
    NET_UNARY,
    NET_BINARY,
    NET_CHOICE,
    NET_CALL,
};

/* An expression. The operands of an operator all have one width. */
struct net {
    enum net_kind kind;
    int width;
    struct signal *signal;
    const char *symbol; /* the operator or the function */
    wide value;
    VEC(const struct net *) args;
};

struct binding {
    const char *name;
    const struct net *net;
};

struct instance_item {
    const char *module, *name;
    const char *kind;   /* of a template; else NULL */
    const char *serves; /* the array that its memories are for, or NULL */
    VEC(struct binding) parameters;
    VEC(struct binding) ports;
};

/* target <= value in cycles with "enable", and "reset" in a reset. Either may be NULL. */
struct update {
    struct signal *target;
    const struct net *value, *enable, *reset;
    bool kept; /* synthesis must not merge it with its twins */
};

enum item_kind {
    ITEM_WIRE,   /* declares "signal" as "value"; in an always block if it is a register */
    ITEM_ASSIGN, /* target = value */
    ITEM_INSTANCE,
    ITEM_SECTION, /* "body", under a comment */
    ITEM_LOOP,    /* "body" for each value of the genvar "signal" below "count" */
    ITEM_BRANCH,  /* "body" if "value", else "otherwise" */
};

struct item {
    enum item_kind kind;
    const char *comment;
    struct signal *signal;
    const struct net *target, *value;
    struct instance_item *instance;
    int count;
    struct scope *body, *otherwise;
};

struct scope {
    struct module *module;
    const char *label;
    VEC(struct signal *) declared; /* ahead of the items */
    VEC(struct item) items;
    VEC(struct update) updates;
    VEC(const struct net *) unused; /* bits of its signals that nothing reads */
    const char *unused_name;
};

/* A const array: a constant with one element in each "pitch" bits, or else a function. */
struct table {
    const struct array *array;
    struct signal *signal; /* its name, and a function's width */
    int pitch, index_bits;
};

typedef VEC(const char *) name_list;

/* A hash table of names, whatever their case. All zeros is the empty one. */
struct name_set {
    struct taken *slots;
    size_t count, size;
};

struct module {
    struct netlist *netlist;
    const char *name;
    const char *comment; /* lines */
    VEC(struct signal *) ports;
    VEC(struct table) tables;
    struct scope *body;
    struct signal *clock, *reset;
    struct name_set names, stems; /* those taken */
};

struct netlist {
    struct arena *arena;
    const char *top;
    VEC(struct module *) modules; /* the top one first */
    bool guards_enables;          /* it may be synthesised for a family with SRLs: see print.c */
    struct name_set module_names; /* those taken */
    name_list templates;          /* those instantiated, as "delay" */
};

/* Append "name", unless it is there. */
void name_list_add(struct arena *arena, name_list *names, const char *name);

struct module *module_new(struct netlist *netlist, const char *name);

/* Return an identifier like "hint" that nothing else in the module has. */
const char *module_name(struct module *module, const char *hint);

/* Likewise, but unlike the other stems only: the start of several related names. */
const char *module_stem(struct module *module, const char *hint);

/* Return a signal that is not declared yet. */
struct signal *signal_new(struct module *module, const char *hint, enum signal_kind kind,
                          int width);
struct signal *module_port(struct module *module, const char *hint, enum signal_kind kind,
                           int width);

/* Hold the outputs named ...valid of a finished top module low while "resetn" is. */
void module_gate_valids(struct module *module, struct signal *resetn);

/* Note, in each scope of a finished module, the bits that nothing reads. */
void module_find_unused(struct module *module);

struct signal *scope_signal(struct scope *scope, const char *hint, enum signal_kind kind,
                            int width);
struct signal *scope_wire(struct scope *scope, const char *hint, const struct net *value);
void scope_assign(struct scope *scope, const struct net *target, const struct net *value);
void scope_update(struct scope *scope, struct update update);

/* Return the reset of a module. A PE gets that port when it first needs it. */
struct signal *module_reset(struct module *module);

/* Return a scope that is not part of any other yet. */
struct scope *scope_new(struct module *module, const char *label);
void scope_add(struct scope *scope, struct item item);

/* Return an instance of a generated module, or of the template "kind". */
struct instance_item *scope_instance(struct scope *scope, const char *module, const char *hint);
struct instance_item *scope_template(struct scope *scope, const char *kind, const char *hint);
void instance_set(struct scope *scope, struct instance_item *instance, const char *parameter,
                  const struct net *value);
void instance_connect(struct scope *scope, struct instance_item *instance, const char *port,
                      const struct net *net);

const struct net *net_of(struct arena *arena, struct signal *signal);
const struct net *net_literal(struct arena *arena, wide value, int width);
const struct net *net_integer(struct arena *arena, wide value);
const struct net *net_string(struct arena *arena, const char *name);

/* Return "width" bits of "signal" from bit "low" up, extended as its sign says. */
const struct net *net_bits(struct arena *arena, struct signal *signal, int low, int width);

/* Return word number "lane" of a vector of words of "width" bits. */
const struct net *net_lane(struct arena *arena, struct signal *vector, const struct net *lane,
                           int width);
const struct net *net_select(struct arena *arena, struct signal *vector, const struct net *low,
                             int width);
const struct net *net_element(struct arena *arena, struct signal *array, const struct net *index);

/* Either part may be NULL, for no bits. */
const struct net *net_concat(struct arena *arena, const struct net *high, const struct net *low);
const struct net *net_zeros(struct arena *arena, int width);
const struct net *net_unary(struct arena *arena, const char *symbol, const struct net *a);
const struct net *net_call(struct arena *arena, const char *name, const struct net *a, int width);
const struct net *net_choice(struct arena *arena, const struct net *test, const struct net *yes,
                             const struct net *no);

/* The result is as wide as "a", or one bit for a test. "a" may be NULL, which gives "b". */
const struct net *net_binary(struct arena *arena, const struct net *a, const char *symbol,
                             const struct net *b);
const struct net *net_test(struct arena *arena, const struct net *a, const char *symbol,
                           const struct net *b);

/* Return "net" as an expression that Verilog takes to be signed, or unsigned. */
const struct net *net_cast(struct arena *arena, const struct net *net, bool to_signed);

/* Return a | b, for values that have no 1 bit in common, as a concatenation if it is one. */
const struct net *net_join(struct arena *arena, const struct net *a, const struct net *b);

/* Return the integer sum + factor * term, simplified. NULL is 0, in the arguments. */
const struct net *net_affine(struct arena *arena, const struct net *sum, wide factor,
                             const struct net *term);

#endif
