/*
 * Values as C expressions. An operation is done in the narrowest signed type that holds its range,
 * or in an unsigned one where a store will keep only the low bits.
 */
#include "soft/printer.h"

#include "front/syntax/border.h"
#include "front/syntax/operator.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT = 128, LONGEST_OPERAND = 72 };

static const struct {
    const char *name;
    int bits;
} TYPES[] = {
    [C_INT32] = {"int32_t", 32},   [C_INT64] = {"int64_t", 64},   [C_INT128] = {"int128_t", 128},
    [C_UINT32] = {"uint32_t", 32}, [C_UINT64] = {"uint64_t", 64}, [C_FLOAT] = {"float", 32},
    [C_DOUBLE] = {"double", 64}};

static struct code print(struct c_printer *p, const struct value *value, int bits);

#define format(p, ...) arena_printf((p)->program->arena, __VA_ARGS__)

static struct code plain(const char *text, enum c_type type, enum binding binding)
{
    return (struct code){.text = text, .type = type, .binding = binding};
}

static bool is_unsigned(enum c_type type)
{
    return type == C_UINT32 || type == C_UINT64;
}

static enum c_type holding(struct range range)
{
    int bits = range_bits(range_hull(range, (struct range){-1, 0}));

    return bits <= 32 ? C_INT32 : bits <= 64 ? C_INT64 : C_INT128;
}

/* Return the type in which to compute the low "bits" of a value in "range". */
static enum c_type computing(struct range range, int bits)
{
    enum c_type exact = holding(range);

    return bits <= 32 && exact > C_INT32   ? C_UINT32
           : bits <= 64 && exact > C_INT64 ? C_UINT64
                                           : exact;
}

static enum c_type promoted(struct type type)
{
    int bytes = type_bytes(type);

    if (type_is_native(type))
        return bytes == 4 ? C_FLOAT : C_DOUBLE;
    if (bytes < 4 || type.is_signed)
        return bytes <= 4 ? C_INT32 : bytes == 8 ? C_INT64 : C_INT128;
    return bytes == 4 ? C_UINT32 : C_UINT64;
}

const char *c_type_text(struct arena *arena, struct type type)
{
    if (type_is_native(type))
        return TYPES[promoted(type)].name;
    return arena_printf(arena, "%sint%d_t", type.is_signed ? "" : "u", 8 * type_bytes(type));
}

static struct code constant(struct arena *arena, wide value, enum c_type type)
{
    if (is_unsigned(type))
        return plain(
            arena_printf(arena, "%su", wide_text(arena, wide_wrap(value, TYPES[type].bits, false))),
            wide_wrap(value, TYPES[type].bits, false) > UINT32_MAX ? C_UINT64 : C_UINT32,
            BINDS_NAME);
    type = holding((struct range){value, value});
    if (type == C_INT128)
        return plain(arena_printf(arena, "join128(0x%" PRIx64 "u, 0x%" PRIx64 "u)",
                                  (uint64_t)((uwide)value >> 64), (uint64_t)value),
                     type, BINDS_NAME);
    if (value == INT32_MIN || value == INT64_MIN)
        return plain(value == INT32_MIN ? "INT32_MIN" : "INT64_MIN", type, BINDS_NAME);
    return plain(wide_text(arena, value), type, value < 0 ? BINDS_PREFIX : BINDS_NAME);
}

const char *c_constant(struct arena *arena, wide value, struct type type)
{
    if (type_is_native(type))
        return float_constant(arena, value, type).text;
    return constant(arena, value, promoted(type)).text;
}

const char *code_operand(struct arena *arena, struct code code, enum binding least)
{
    return code.binding < least ? arena_printf(arena, "(%s)", code.text) : code.text;
}

static struct code cast(const struct c_printer *p, struct code code, enum c_type type)
{
    if (code.type == type)
        return code;
    return plain(
        format(p, "(%s)%s", TYPES[type].name, code_operand(p->program->arena, code, BINDS_PREFIX)),
        type, BINDS_PREFIX);
}

static const char *temporary(struct c_printer *p)
{
    return names_local(p->program->names, "t%d", ++p->temporaries);
}

static struct code named(struct c_printer *p, struct code code)
{
    if (!p->out)
        return code;

    const char *name = temporary(p);

    text_printf(p->out, "const %s %s = %s;\n", TYPES[code.type].name, name, code.text);
    return (struct code){name, code.type, BINDS_NAME, code.is_loose};
}

static struct code shortened(struct c_printer *p, struct code code)
{
    return strlen(code.text) > LONGEST_OPERAND ? named(p, code) : code;
}

/* Return an argument for an operation in "type". If that is signed, the argument is so too. */
static struct code argument(struct c_printer *p, const struct value *value, enum c_type type)
{
    if (value->kind == VALUE_CONST)
        return constant(p->program->arena, value->range.lo, type);

    struct code code = shortened(p, print(p, value, is_unsigned(type) ? TYPES[type].bits : EXACT));

    if (is_unsigned(type))
        return cast(p, code, type);
    return is_unsigned(code.type) ? cast(p, code, holding(value->range)) : code;
}

/* Print two arguments, of which one at least has the type that is returned: "type" or wider. */
static enum c_type arguments(struct c_printer *p, struct value *const *args, enum c_type type,
                             struct code *codes)
{
    for (int k = 0; k < 2; k++)
        codes[k] = argument(p, args[k], type);
    if (!is_unsigned(type))
        type = MAX(type, MAX(codes[0].type, codes[1].type));
    if (codes[1].type != type)
        codes[0] = cast(p, codes[0], type);
    return type;
}

static struct code infix(const struct c_printer *p, const struct code *codes, const char *symbol,
                         enum c_type type, enum binding binding)
{
    enum binding right = binding == BINDS_BITS      ? BINDS_PREFIX
                         : binding <= BINDS_AND     ? BINDS_COMPARE
                         : binding == BINDS_COMPARE ? BINDS_SUM
                                                    : binding + 1;
    bool chains = binding >= BINDS_SUM || (binding <= BINDS_AND && codes[0].binding == binding);

    return plain(format(p, "%s %s %s",
                        code_operand(p->program->arena, codes[0], chains ? binding : right), symbol,
                        code_operand(p->program->arena, codes[1], right)),
                 type, binding);
}

static struct code call(const struct c_printer *p, const char *helper, enum c_type type,
                        const char *a, const char *b)
{
    return plain(format(p, "%s%d(%s%s%s)", helper, TYPES[type].bits, a, b ? ", " : "", b ? b : ""),
                 type, BINDS_NAME);
}

/* Compilers warn of tests that they can decide from the look of them, which a name hides. */
static struct code comparison(struct c_printer *p, enum expr_kind op, struct value *const *args)
{
    struct code codes[2];

    for (int k = 0; k < 2; k++) {
        codes[k] = argument(p, args[k], C_INT32);
        if ((strpbrk(codes[k].text, "&|^") && codes[k].binding != BINDS_NAME) ||
            (k && strcmp(codes[0].text, codes[1].text) == 0))
            codes[k] = named(p, codes[k]);
    }
    return infix(p, codes, operator_text(op), C_INT32, BINDS_COMPARE);
}

static struct code test(struct c_printer *p, const struct value *value)
{
    struct value *args[] = {(struct value *)value, value_const(p->program->arena, 0)};
    bool is_test =
        value->kind == VALUE_OPERATOR && (operator_compares(value->op) || value->op == EXPR_NOT ||
                                          value->op == EXPR_AND || value->op == EXPR_OR);

    return is_test ? argument(p, value, C_INT32) : comparison(p, EXPR_NE, args);
}

/* Return an if or a choice. In a choice, the statements of the other arm do not run. */
static struct code conditional(struct c_printer *p, struct code condition,
                               const struct value *value, int bits)
{
    bool lazy = value->kind == VALUE_CHOICE;
    struct value *const *arms = value->args + !lazy;
    struct text *outer = p->out,
                blocks[2] = {text_new(p->program->arena), text_new(p->program->arena)};
    struct code codes[2];

    for (int k = 0, held = p->held.len; k < 2; k++) {
        p->out = lazy ? &blocks[k] : outer;
        codes[k] = type_is_native(value->type)
                       ? printer_stored(p, arms[k], value->type)
                       : argument(p, arms[k], computing(value->range, bits));
        p->held.len = lazy ? held : p->held.len;
    }
    p->out = outer;

    enum c_type type = MAX(codes[0].type, codes[1].type);

    if (!blocks[0].len && !blocks[1].len)
        return plain(format(p, "%s ? %s : %s", code_operand(p->program->arena, condition, BINDS_OR),
                            code_operand(p->program->arena, codes[0], BINDS_OR), codes[1].text),
                     type, BINDS_CHOICE);

    const char *name = temporary(p);

    text_printf(outer, "%s %s;\nif (%s) {\n%s%s = %s;\n} else {\n%s%s = %s;\n}\n", TYPES[type].name,
                name, condition.text, blocks[0].at, name, codes[0].text, blocks[1].at, name,
                codes[1].text);
    return plain(name, type, BINDS_NAME);
}

static struct code shift_count(struct c_printer *p, struct value *count, int most)
{
    struct arena *arena = p->program->arena;

    return argument(p,
                    count->range.hi <= most
                        ? count
                        : value_apply(arena, EXPR_MIN, count, value_const(arena, most)),
                    C_INT32);
}

static struct code shift_right(struct c_printer *p, struct value *a, struct value *count)
{
    struct code codes[2] = {printer_operand(p, a)};

    if (count->range.hi >= TYPES[codes[0].type].bits && is_unsigned(codes[0].type))
        codes[0] = cast(p, codes[0], holding(range_of_bits(TYPES[codes[0].type].bits, false)));
    codes[1] = shift_count(p, count, TYPES[codes[0].type].bits - 1);
    return infix(p, codes, ">>", codes[0].type, BINDS_BITS);
}

static struct code shift_left(struct c_printer *p, const struct value *value, enum c_type type)
{
    struct value *count = value->args[1];
    struct code codes[2];

    if (count->kind == VALUE_CONST && count->range.lo < 127) {
        struct value *factor = value_const(p->program->arena, wide_shl(1, count->range.lo));

        type = arguments(p, (struct value *[]){value->args[0], factor}, type, codes);
        return infix(p, codes, "*", type, BINDS_PRODUCT);
    }
    codes[0] = argument(p, value->args[0], type);
    codes[1] = call(p, "shl", type, codes[0].text, shift_count(p, count, EXACT).text);
    if (is_unsigned(type))
        return codes[1];
    return plain(format(p, "(%s)%s", TYPES[type].name, codes[1].text), type, BINDS_PREFIX);
}

/* Return the bits of "a" that "mask" has, which is not negative and below 2^63. */
static struct code masked(struct c_printer *p, struct value *a, wide mask)
{
    struct code codes[2] = {shortened(p, print(p, a, range_bits((struct range){0, mask})))};

    if (mask > INT32_MAX && codes[0].type == C_INT32)
        codes[0] = cast(p, codes[0], C_INT64);
    codes[1] = constant(p->program->arena, mask, codes[0].type);
    return infix(p, codes, "&", codes[0].type, BINDS_BITS);
}

static struct code division(struct c_printer *p, const struct value *value)
{
    struct value *a = value->args[0], *b = value->args[1];
    struct code codes[2];

    if (b->kind == VALUE_CONST && wide_is_power_of_two(b->range.lo) && b->range.lo <= INT64_MAX)
        return value->op == EXPR_MOD
                   ? masked(p, a, b->range.lo - 1)
                   : shift_right(p, a, value_const(p->program->arena, wide_clog2(b->range.lo)));

    enum c_type type = arguments(p, value->args, holding(value->range), codes);

    if (a->range.lo >= 0 && b->range.lo > 0)
        return infix(p, codes, value->op == EXPR_MOD ? "%" : "/", type, BINDS_PRODUCT);
    return call(p, value->op == EXPR_MOD ? "mod" : "div", type, codes[0].text, codes[1].text);
}

static struct code ring_operator(struct c_printer *p, const struct value *value, enum c_type type)
{
    enum expr_kind op = value->op;
    struct code codes[2];

    for (int k = 0; k < 2 && op == EXPR_BIT_AND; k++)
        if (value->args[k]->kind == VALUE_CONST &&
            range_contains((struct range){0, INT64_MAX}, value->args[k]->range))
            return masked(p, value->args[!k], value->args[k]->range.lo);
    type = arguments(p, value->args, type, codes);
    return infix(p, codes, operator_text(op), type,
                 op == EXPR_MUL                     ? BINDS_PRODUCT
                 : op == EXPR_ADD || op == EXPR_SUB ? BINDS_SUM
                                                    : BINDS_BITS);
}

static struct code print_operator(struct c_printer *p, const struct value *value, int bits)
{
    enum c_type type = computing(value->range, bits), exact = holding(value->range);
    struct value *const *args = value->args;
    struct code codes[3];

    if (operator_compares(value->op))
        return comparison(p, value->op, args);
    switch (value->op) {
    case EXPR_IF: return conditional(p, test(p, args[0]), value, bits);
    case EXPR_FLOAT:
        for (int k = 0; k < value->arg_count; k++)
            codes[k] = float_operand(p, args[k], value->operation.from);
        return float_operation(p->program->arena, &value->operation, codes, value->arg_count);
    case EXPR_NOT:
        return comparison(p, EXPR_EQ,
                          (struct value *[]){args[0], value_const(p->program->arena, 0)});
    case EXPR_AND:
    case EXPR_OR:
        for (int k = 0; k < 2; k++)
            codes[k] = test(p, args[k]);
        return value->op == EXPR_AND ? infix(p, codes, "&&", C_INT32, BINDS_AND)
                                     : infix(p, codes, "||", C_INT32, BINDS_OR);
    case EXPR_NEG:
        codes[0] = argument(p, args[0], type);
        codes[0] = cast(p, codes[0], MAX(type, codes[0].type));
        return plain(format(p, "-%s", code_operand(p->program->arena, codes[0], BINDS_NAME)),
                     codes[0].type, BINDS_PREFIX);
    case EXPR_ABS:
    case EXPR_ISQRT:
    case EXPR_POPCOUNT:
        codes[0] = argument(p, args[0], exact);
        return call(p, operator_text(value->op), MAX(exact, codes[0].type), codes[0].text, NULL);
    case EXPR_MIN:
    case EXPR_MAX:
        type = arguments(p, args, C_INT32, codes);
        return call(p, value->op == EXPR_MIN ? "min" : "max", type, codes[0].text, codes[1].text);
    case EXPR_DIV:
    case EXPR_MOD: return division(p, value);
    case EXPR_SHL: return shift_left(p, value, type);
    case EXPR_SHR: return shift_right(p, args[0], args[1]);
    default: return ring_operator(p, value, type);
    }
}

static struct code print_wrap(struct c_printer *p, const struct value *value)
{
    struct type type = value->type;
    bool fills = type.bits == 8 * type_bytes(type);

    if (!fills && !type.is_signed)
        return masked(p, value->args[0], value->range.hi);

    struct code code = print(p, value->args[0], type.bits);

    /* A constant arm that does not fit would be warned of. */
    if (!fills && strchr(code.text, '?'))
        code = named(p, code);
    if (!fills)
        return call(p, "wrap", promoted(type), code.text, format(p, "%d", type.bits));
    return plain(format(p, "(%s)%s", c_type_text(p->program->arena, type),
                        code_operand(p->program->arena, code, BINDS_PREFIX)),
                 promoted(type), BINDS_PREFIX);
}

static struct code print_load(struct c_printer *p, const struct value *load)
{
    struct text list = text_new(p->program->arena);

    for (int k = 0; k < load->arg_count; k++)
        listing_item(&list, ", ", "%s", argument(p, load->args[k], C_INT32).text);
    return plain(list.len ? format(p, "%s(%s)", load->name, list.at)
                          : format(p, "%s[0]", load->name),
                 promoted(load->store->type), BINDS_NAME);
}

static const char *point_text(const struct c_printer *p, unsigned indices, const int64_t *distance)
{
    struct text list = text_new(p->program->arena);

    for (int k = 0; k < p->nest->count; k++)
        if (indices >> k & 1)
            listing_item(&list, ", ", "%s",
                         affine_text(list.arena, &(int64_t){1}, &p->indices[k], 1,
                                     distance ? -distance[k] : 0));
    return list.at;
}

const char *printer_var(const struct c_printer *p, int var, const int64_t *distance)
{
    const struct variable_home *home = &p->vars[var];

    return home->indices ? format(p, "%s(%s)", home->name, point_text(p, home->indices, distance))
                         : home->name;
}

static struct code print_var(struct c_printer *p, const struct value *read)
{
    const struct demand *demand = &p->demand;
    const char *position = demand->missing ? format(p, "%s(%d, %s)", demand->position, read->index,
                                                    point_text(p, ~0U, read->distance))
                                           : NULL;

    if (position)
        text_printf(p->out, "if (!%s[%s]) {\n%s = %s;\n}\n", demand->known, position,
                    demand->missing, position);
    return plain(printer_var(p, read->index, read->distance),
                 promoted(p->nest->stage->vars.at[read->index]->type), BINDS_NAME);
}

static void take_term(struct c_printer *p, const struct value *reduce, struct code total)
{
    struct value *term = reduce->args[0];

    if (reduce->type.kind == TYPE_FLOAT) {
        struct code codes[] = {total, float_operand(p, term, reduce->type)};

        text_printf(p->out, "%s = %s;\n", total.text,
                    float_operation(p->program->arena, &reduce->operation, codes, 2).text);
        return;
    }

    if (reduce->op == EXPR_AND || reduce->op == EXPR_OR) {
        const char *truth = test(p, term).text;

        text_printf(p->out, "%s %c= %s;\n", total.text, reduce->op == EXPR_OR ? '|' : '&', truth);
        return;
    }

    struct code code = argument(p, term, total.type);

    if (reduce->op == EXPR_ADD)
        text_printf(p->out, "%s += %s;\n", total.text, code.text);
    else
        text_printf(
            p->out, "%s = %s;\n", total.text,
            call(p, reduce->op == EXPR_MIN ? "min" : "max", total.type, total.text, code.text)
                .text);
}

static struct code print_reduce(struct c_printer *p, const struct value *reduce, int bits)
{
    bool is_float = reduce->type.kind == TYPE_FLOAT;
    struct code total = {temporary(p),
                         is_float ? promoted(reduce->type)
                                  : computing(reduce->range, reduce->op == EXPR_ADD ? bits : EXACT),
                         BINDS_NAME, type_is_native(reduce->type)};
    int loops = reduce->arg_count / 2, held = p->held.len;

    text_printf(p->out, "%s %s = %s;\n", TYPES[total.type].name, total.text,
                is_float ? c_constant(p->program->arena, value_identity(reduce), reduce->type)
                         : constant(p->program->arena, value_identity(reduce), total.type).text);
    for (int k = 0; k < loops; k++) {
        const char *index = p->indices[reduce->index + k];
        struct code lo = argument(p, reduce->args[1 + 2 * k], C_INT64);
        struct code hi = argument(p, reduce->args[2 + 2 * k], C_INT64);

        text_printf(p->out, "for (int64_t %s = %s; %s <= %s; %s++) {\n", index, lo.text, index,
                    code_operand(p->program->arena, hi, BINDS_SUM), index);
    }
    take_term(p, reduce, total);
    for (int k = 0; k < loops; k++)
        text_printf(p->out, "}\n");
    p->held.len = held;
    return total;
}

static struct code print_fresh(struct c_printer *p, const struct value *value, int bits)
{
    struct code codes[2];
    enum c_type type;

    switch (value->kind) {
    case VALUE_CONST: return constant(p->program->arena, value->range.lo, C_INT32);
    case VALUE_INDEX: return plain(p->indices[value->index], C_INT64, BINDS_NAME);
    case VALUE_SIZE: return plain(p->parameters[value->index], C_INT64, BINDS_NAME);
    case VALUE_OPERATOR: return print_operator(p, value, bits);
    case VALUE_WRAP: return print_wrap(p, value);
    case VALUE_LOAD: return print_load(p, value);
    case VALUE_VAR: return print_var(p, value);
    case VALUE_REDUCE: return print_reduce(p, value, bits);
    case VALUE_FOLD:
        type = arguments(p, value->args, C_INT64, codes);
        return call(p, border_name(value->store->array->border), type, codes[0].text,
                    codes[1].text);
    default:
        codes[0] = value->arg_count == 3
                       ? test(p, value->args[2])
                       : plain(printer_test(p, value->cases[0], value->where), C_INT32, BINDS_OR);
        return conditional(p, codes[0], value, bits);
    }
}

/* Whether a value is so slight that a name would only make it harder to read. */
static bool is_slight(const struct value *value)
{
    bool slight =
        value->kind == VALUE_LOAD || value->kind == VALUE_VAR || value->kind <= VALUE_SIZE ||
        (value->kind == VALUE_OPERATOR && (value->op == EXPR_ADD || value->op == EXPR_SUB));

    for (int k = 0; k < value->arg_count; k++)
        slight &= value->args[k]->kind <= VALUE_SIZE;
    return slight;
}

/* Return "value" with its low "bits" right. Only an unsigned result can be wrong above them. */
static struct code print(struct c_printer *p, const struct value *value, int bits)
{
    if (value->uses < 2 || is_slight(value))
        return print_fresh(p, value, bits);
    vec_each (held, p->held)
        if (held->value == value && held->bits >= bits)
            return held->code;

    struct code code = print_fresh(p, value, bits);

    if (listing_operand(p->program->arena, code.text) != code.text)
        code = named(p, code);
    vec_push(p->program->arena, p->held,
             (struct held){value, code, is_unsigned(code.type) ? bits : EXACT});
    return code;
}

struct code printer_value(struct c_printer *p, const struct value *value)
{
    return print(p, value, EXACT);
}

struct code printer_operand(struct c_printer *p, const struct value *value)
{
    return shortened(p, print(p, value, EXACT));
}

struct code printer_stored(struct c_printer *p, const struct value *value, struct type type)
{
    return type_is_native(type) ? float_settled(p->program->arena, float_operand(p, value, type))
                                : print(p, value, EXACT);
}

const char *printer_inline(const struct c_printer *p, const struct value *value)
{
    struct c_printer bare = *p;

    bare.out = NULL;
    bare.held.at = NULL;
    bare.held.len = bare.held.cap = 0;
    return print(&bare, value, EXACT).text;
}

struct c_printer printer_new(struct c_program *program, const struct c_nest *nest, struct text *out)
{
    struct c_printer p = {.program = program, .nest = nest, .out = out};

    memcpy(p.parameters, program->sizes, sizeof program->sizes);
    if (!nest)
        return p;
    p.vars = arena_array(program->arena, struct variable_home, nest->stage->vars.len);
    for (int k = 0; k < nest->stage->index_count; k++)
        p.indices[k] = names_user(program->names, nest->stage->indices[k].name);
    vec_each (var, nest->stage->vars)
        p.vars[(*var)->id].name = names_user(program->names, (*var)->name);
    return p;
}
