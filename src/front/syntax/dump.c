#include "front/syntax/dump.h"

#include "base/text.h"
#include "front/syntax/border.h"
#include "front/syntax/ieee.h"
#include "front/syntax/operator.h"
#include "front/syntax/real.h"

struct printer {
    struct text text;
    const struct kernel *kernel;
    const struct stage *stage;
};

static void print_expr(struct printer *printer, const struct expr *expr, enum precedence least);

static void put(struct printer *printer, const char *string)
{
    text_printf(&printer->text, "%s", string);
}

const char *array_keyword(enum array_kind kind)
{
    static const char *const keywords[] = {[ARRAY_INPUT] = "input",
                                           [ARRAY_OUTPUT] = "output",
                                           [ARRAY_LOCAL] = "local",
                                           [ARRAY_CONST] = "const"};

    return keywords[kind];
}

const char *type_text(struct arena *arena, struct type type)
{
    static const char *const roundings[] = {"", " round", " even"};

    if (type.kind == TYPE_FLOAT)
        return arena_printf(arena, "%sf%d", type.fraction == 7 ? "b" : "", type.bits);
    return arena_printf(arena, "%s%s%s",
                        type.kind == TYPE_INTEGER
                            ? arena_printf(arena, "%c%d", type.is_signed ? 'i' : 'u', type.bits)
                            : arena_printf(arena, "%sfixed(%d, %d)", type.is_signed ? "" : "u",
                                           type.bits - type.fraction, type.fraction),
                        roundings[type.rounding], type.saturates ? " saturate" : "");
}

const char *value_text(struct arena *arena, wide bits, struct type type)
{
    char text[REAL_TEXT_SIZE];

    if (type.kind == TYPE_INTEGER)
        return wide_text(arena, bits);
    return arena_printf(arena, "%s", real_text(text, bits, type));
}

/* Return a number as a literal, where -0 would be an integer and so lose its sign. */
static const char *literal_text(struct arena *arena, wide bits, struct type type)
{
    return type.kind == TYPE_FLOAT && bits == float_sign(type) ? "-0.0"
                                                               : value_text(arena, bits, type);
}

/* Return "type" without the words that the expressions spell out. */
static struct type plain_type(struct type type)
{
    type.rounding = ROUND_DOWN;
    type.saturates = false;
    return type;
}

const char *element_text(struct arena *arena, const char *name, int count, const wide *subscripts)
{
    struct text text = text_new(arena);

    text_printf(&text, "%s", name);
    for (int i = 0; i < count; i++)
        text_printf(&text, "%c%s", i ? ',' : '[',
                    subscripts[i] == UNKNOWN_SUBSCRIPT ? "?" : wide_text(arena, subscripts[i]));
    text_printf(&text, "%s", count ? "]" : "");
    return text.at;
}

/* Print a name and its subscripts, if any. A NULL subscript is that position's index. */
static void print_reference(struct printer *printer, const char *name, int count,
                            const struct expr *const *subscripts)
{
    put(printer, name);
    for (int i = 0; i < count; i++) {
        put(printer, i ? ", " : "[");
        if (subscripts[i])
            print_expr(printer, subscripts[i], PRECEDENCE_IF);
        else
            put(printer, printer->stage->indices[i].name);
    }
    put(printer, count ? "]" : "");
}

static void print_read(struct printer *printer, const char *name, struct type type,
                       const struct expr *read)
{
    put(printer, type.kind == TYPE_FIXED ? "bits(" : "");
    print_reference(printer, name, read->arg_count, read->args);
    put(printer, type.kind == TYPE_FIXED ? ")" : "");
}

static void print_loops(struct printer *printer, int first)
{
    for (int i = first; i < printer->stage->index_count; i++) {
        const struct index *index = &printer->stage->indices[i];

        text_printf(&printer->text, "%s%s in ", i > first ? ", " : "", index->name);
        print_expr(printer, index->lo, PRECEDENCE_IF);
        put(printer, "..");
        print_expr(printer, index->hi, PRECEDENCE_IF);
    }
}

static void print_call(struct printer *printer, const char *name, const struct expr *expr)
{
    put(printer, name);
    for (int i = 0; i < expr->arg_count; i++) {
        put(printer, i ? ", " : "(");
        print_expr(printer, expr->args[i], PRECEDENCE_IF);
    }
    put(printer, ")");
}

static void print_conversion(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->text.arena;
    struct type from = expr->operation->from, to = expr->operation->to;
    bool from_float = from.kind == TYPE_FLOAT, to_float = to.kind == TYPE_FLOAT;
    int scale = (to_float ? 0 : to.fraction) - (from_float ? 0 : from.fraction);

    if (to.rounding == ROUND_DOWN)
        put(printer,
            type_text(arena, to_float ? to : (struct type){to.bits, .is_signed = to.is_signed}));
    else
        put(printer, to.rounding == ROUND_UP ? "clamp(round_shift" : "clamp(round_even");
    put(printer, scale && from_float ? "(f64(" : "(");
    print_expr(printer, expr->args[0], scale ? PRECEDENCE_MUL : PRECEDENCE_IF);
    if (scale)
        text_printf(&printer->text, "%s * 0x1p%d", from_float ? ")" : "", scale);
    if (to.rounding != ROUND_DOWN)
        text_printf(&printer->text, ", 0), %s, %s", wide_text(arena, expr->range.lo),
                    wide_text(arena, expr->range.hi));
    put(printer, ")");
}

/* Return the integer operator that "expr" is written like, or its own kind. */
static enum expr_kind spelling(const struct expr *expr)
{
    static const enum expr_kind like[FLOAT_BITS + 1] = {
        [FLOAT_ADD] = EXPR_ADD, [FLOAT_SUB] = EXPR_SUB, [FLOAT_MUL] = EXPR_MUL,
        [FLOAT_DIV] = EXPR_DIV, [FLOAT_NEG] = EXPR_NEG, [FLOAT_EQ] = EXPR_EQ,
        [FLOAT_LT] = EXPR_LT,   [FLOAT_LE] = EXPR_LE};

    return expr->operation && like[expr->operation->kind] ? like[expr->operation->kind]
                                                          : expr->kind;
}

static void print_operator(struct printer *printer, const struct expr *expr)
{
    static const char *const conditional[] = {"if ", " then ", " else "};
    enum expr_kind op = spelling(expr);
    enum precedence precedence = operator_precedence(op);
    const char *text = expr->operation && op == EXPR_DIV ? "/" : operator_text(op);

    if (op == EXPR_IF) {
        for (int i = 0; i < 3; i++) {
            put(printer, conditional[i]);
            print_expr(printer, expr->args[i], i < 2 ? PRECEDENCE_OR : PRECEDENCE_IF);
        }
    } else if (op == EXPR_FLOAT && expr->operation->kind == FLOAT_CONVERT) {
        print_conversion(printer, expr);
    } else if (op == EXPR_FLOAT && expr->operation->kind == FLOAT_FLUSH) {
        print_expr(printer, expr->args[0], precedence);
    } else if (precedence == PRECEDENCE_CALL) {
        print_call(printer, op == EXPR_FLOAT ? float_name(expr->operation->kind) : text, expr);
    } else if (expr->arg_count == 1) {
        text_printf(&printer->text, "%s%s", text, op == EXPR_NOT ? " " : "");
        print_expr(printer, expr->args[0], precedence);
    } else {
        print_expr(printer, expr->args[0], precedence + operator_compares(op));
        text_printf(&printer->text, " %s ", text);
        print_expr(printer, expr->args[1], precedence + 1);
    }
}

static void print_constant(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->text.arena;
    const char *number = literal_text(arena, expr->value, expr->type);

    if (expr->type.kind == TYPE_FLOAT)
        text_printf(&printer->text, "%s(%s)", type_text(arena, expr->type), number);
    else
        put(printer, number);
}

/* Print "expr", in brackets if it binds less tightly than "least". */
static void print_expr(struct printer *printer, const struct expr *expr, enum precedence least)
{
    bool brackets = expr->kind >= EXPR_IF && operator_precedence(spelling(expr)) < least;

    put(printer, brackets ? "(" : "");
    switch (expr->kind) {
    case EXPR_INT: print_constant(printer, expr); break;
    case EXPR_INDEX: put(printer, printer->stage->indices[expr->index].name); break;
    case EXPR_SIZE: put(printer, printer->kernel->sizes.at[expr->index].name); break;
    case EXPR_ARRAY: print_read(printer, expr->array->name, expr->array->type, expr); break;
    case EXPR_VAR: print_read(printer, expr->var->name, expr->var->type, expr); break;
    case EXPR_REDUCE:
        text_printf(&printer->text, "%s(", reduction_name(expr->reduction));
        print_expr(printer, expr->args[0], PRECEDENCE_OR);
        put(printer, " for ");
        print_loops(printer, stage_kept(printer->stage));
        put(printer, ")");
        break;
    default: print_operator(printer, expr);
    }
    put(printer, brackets ? ")" : "");
}

/* Print "prefix" and "expr", unless that is NULL. */
static void print_clause(struct printer *printer, const char *prefix, const struct expr *expr)
{
    if (!expr)
        return;
    put(printer, prefix);
    print_expr(printer, expr, PRECEDENCE_IF);
}

static void print_stored(struct printer *printer, const struct expr *value, struct type type)
{
    put(printer, " = ");
    print_expr(printer, value, type.kind == TYPE_FIXED ? PRECEDENCE_MUL : PRECEDENCE_IF);
    if (type.kind == TYPE_FIXED)
        text_printf(&printer->text, " * 0x1p-%d", type.fraction);
}

const char *expr_text(struct arena *arena, const struct kernel *kernel, const struct stage *stage,
                      const struct expr *expr)
{
    struct printer printer = {text_new(arena), kernel, stage};

    print_expr(&printer, expr, PRECEDENCE_IF);
    return printer.text.at;
}

const char *domain_text(struct arena *arena, const struct kernel *kernel, const struct stage *stage)
{
    struct printer printer = {text_new(arena), kernel, stage};

    print_loops(&printer, 0);
    print_clause(&printer, " where ", stage->where);
    return printer.text.at;
}

const char *array_text(struct arena *arena, const struct kernel *kernel, const struct array *array)
{
    struct printer printer = {text_new(arena), kernel, NULL};

    text_printf(&printer.text, "%s %s", array_keyword(array->kind), array->name);
    for (int i = 0; i < array->rank; i++)
        print_clause(&printer, i ? ", " : "[", array->extent[i]);
    text_printf(&printer.text, "%s : %s", array->rank ? "]" : "", type_text(arena, array->type));
    if (array->has_default)
        text_printf(&printer.text, " default %s",
                    array->default_input ? array->default_input->name
                                         : literal_text(arena, array->default_value, array->type));
    if (array->border)
        text_printf(&printer.text, " border %s", border_name(array->border));
    return printer.text.at;
}

static const char *equation_text(struct arena *arena, const struct kernel *kernel,
                                 const struct stage *stage, const struct equation *equation)
{
    struct printer printer = {text_new(arena), kernel, stage};

    print_reference(&printer, equation->var->name, stage->index_count, equation->fixed);
    print_stored(&printer, equation->value, equation->var->type);
    print_clause(&printer, " when ", equation->when);
    return printer.text.at;
}

static const char *output_text(struct arena *arena, const struct kernel *kernel,
                               const struct stage *stage, const struct output *output)
{
    struct printer printer = {text_new(arena), kernel, stage};

    print_reference(&printer, output->array->name, output->array->rank, output->subscripts);
    print_stored(&printer, output->value, output->array->type);
    print_clause(&printer, " when ", output->when);
    return printer.text.at;
}

static void dump_array(FILE *out, struct arena *arena, const struct kernel *kernel,
                       const struct array *array)
{
    int64_t row = array->rank ? array->shape[array->rank - 1] : 1;
    struct array plain = *array;

    plain.type = plain_type(array->type);
    plain.default_input = NULL;
    fputs(array_text(arena, kernel, &plain), out);
    if (array->table) {
        fputs(" = {", out);
        for (int64_t i = 0; i < array->count; i++)
            fprintf(out, "%s%s,", i % row ? " " : "\n  ",
                    literal_text(arena, array->table[i], plain.type));
        fputs("\n}", out);
    }
    fputc('\n', out);
}

static void dump_stage(FILE *out, struct arena *arena, const struct kernel *kernel,
                       const struct stage *stage)
{
    if (stage->is_formula) {
        fprintf(out, "\n%s\n", output_text(arena, kernel, stage, stage->outputs.at));
        return;
    }
    fprintf(out, "\nsystem %s {\n", domain_text(arena, kernel, stage));
    vec_each (var, stage->vars)
        fprintf(out, "  var %s : %s\n", (*var)->name, type_text(arena, plain_type((*var)->type)));
    vec_each (equation, stage->equations)
        fprintf(out, "  %s\n", equation_text(arena, kernel, stage, equation));
    vec_each (output, stage->outputs)
        fprintf(out, "  %s\n", output_text(arena, kernel, stage, output));
    fputs("}\n", out);
}

void kernel_dump(FILE *out, const struct kernel *kernel)
{
    struct arena *arena = arena_new();

    fprintf(out, "kernel %s\n", kernel->name);
    vec_each (size, kernel->sizes)
        fprintf(out, "param %s = %s\n", size->name, wide_text(arena, size->max));
    vec_each (requirement, kernel->requirements)
        fprintf(out, "require %s\n", expr_text(arena, kernel, NULL, *requirement));
    vec_each (array, kernel->arrays)
        dump_array(out, arena, kernel, *array);
    vec_each (stage, kernel->stages)
        dump_stage(out, arena, kernel, *stage);
    arena_free(arena);
}
