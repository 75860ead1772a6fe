#include "front/loops/typename.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static size_t word_length(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$' ||
           text[length] & 0x80)
        length++;
    return length;
}

/* Return the first place where "word" stands alone in "text", or NULL. */
static const char *find_word(const char *text, const char *word)
{
    for (size_t length; *text; text += MAX(length, 1))
        if ((length = word_length(text)) == strlen(word) && strncmp(text, word, length) == 0)
            return text;
    return NULL;
}

/* Return the last declaration of this name, "length" bytes long, that stands before "limit". */
static struct binding *binding_named(const struct reader *reader, const char *name, size_t length,
                                     const struct binding *limit)
{
    struct binding *found = NULL;

    for (int k = 0; k < reader->bindings.len && reader->bindings.at[k] != limit; k++) {
        const char *own = binding_name(reader->bindings.at[k]);

        if (strlen(own) == length && strncmp(own, name, length) == 0)
            found = reader->bindings.at[k];
    }
    return found;
}

static struct ctype builtin_type(const char *base)
{
    bool is_signed = !find_word(base, "unsigned"), is_long = find_word(base, "long") != NULL;

    if (find_word(base, "struct") || find_word(base, "union") || find_word(base, "_Complex") ||
        find_word(base, "__int128") || strstr(base, "__attribute__"))
        return (struct ctype){0};
    if (find_word(base, "float") || find_word(base, "double"))
        return (struct ctype){is_long ? 0 : find_word(base, "float") ? 32 : 64, true, true};
    if (find_word(base, "_Bool") || find_word(base, "bool"))
        return (struct ctype){1, false, false};
    if (find_word(base, "char"))
        return (struct ctype){8, is_signed && (find_word(base, "signed") || CHAR_MIN < 0), false};
    if (is_long)
        return (struct ctype){strstr(base, "long long") ? 64 : CHAR_BIT * sizeof(long), is_signed,
                              false};
    if (find_word(base, "short"))
        return (struct ctype){16, is_signed, false};
    if (find_word(base, "enum"))
        return (struct ctype){32, false, false};
    return (struct ctype){find_word(base, "int") ? 32 : 0, is_signed, false};
}

/* Add the dimensions of "text", then those of the typedef that it names. */
static void spell(const struct reader *reader, const char *text, const struct binding *limit,
                  struct spelling *spelling)
{
    const char *base = arena_printf(reader->arena, "%.*s", (int)strcspn(text, "*(["), text);
    const char *rest = text + strlen(base);
    bool holds_pointers = rest[0] == '*';

    spelling->is_const |= find_word(base, "const") != NULL;
    for (; *rest; rest += *rest == '[' ? strcspn(rest, "]") : 1) {
        if ((*rest == '*' || *rest == '[') && spelling->rank++ < MAX_RANK)
            spelling->extents[spelling->rank - 1] =
                *rest == '[' && !holds_pointers ? rest + 1 : NULL;
    }
    spelling->type = builtin_type(base);
    for (const char *word = base; *word && !spelling->type.bits;
         word += MAX(word_length(word), 1)) {
        const struct binding *named = binding_named(reader, word, word_length(word), limit);

        if (named && ast_is(named->node, "TypedefDecl")) {
            spell(reader, ast_type(named->node, "type"), named, spelling);
            return;
        }
    }
}

struct spelling typename_of(const struct reader *reader, const json_t *node, const char *key)
{
    struct spelling spelling = {0};

    spell(reader, ast_type(node, key), NULL, &spelling);
    return spelling;
}

bool binding_is_plain(const struct reader *reader, const struct binding *binding)
{
    struct spelling spelling = typename_of(reader, binding->node, "type");

    return strstr(ast_text(binding->node, "kind"), "VarDecl") && spelling.type.bits &&
           spelling.rank <= MAX_RANK && (!spelling.rank || spelling.extents[0]);
}

_Noreturn void typename_refuse(struct span at, const char *spelling)
{
    diag_error(at,
               "the type '%s' is not supported\nnote: use arrays and scalars of C's integer "
               "types, float and double; give each member of a struct an array of its own",
               spelling);
}

struct ctype reader_type(const struct reader *reader, const json_t *node, const char *key)
{
    struct spelling spelling = typename_of(reader, node, key);

    if (ast_is(node, "StringLiteral"))
        diag_error(ast_span(reader->unit, node), "a string is not supported\nnote: list its "
                                                 "characters in a const array, as in {'a', 'b'}");
    if (spelling.rank > 0)
        diag_error(ast_span(reader->unit, node),
                   "pointer arithmetic is not supported\nnote: subscript the array itself, as in "
                   "p[i * n + j] for *(p + i * n + j) or *p++");
    if (!spelling.type.bits)
        typename_refuse(ast_span(reader->unit, node), ast_type(node, key));
    return spelling.type;
}

/* The text of an extent. Clang has folded it unless it names a variable. */
struct extent_parser {
    struct reader *reader;
    const struct binding *array;
    const char *at;
};

static const struct term *parse_extent(struct extent_parser *parser, int level);

static bool accept(struct extent_parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " ");
    if (strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

static const struct term *parse_operand(struct extent_parser *parser)
{
    struct reader *reader = parser->reader;

    if (accept(parser, "(")) {
        const struct term *inner = parse_extent(parser, 0);

        return accept(parser, ")") ? inner : NULL;
    }

    const char *word = parser->at;
    size_t length = word_length(word);
    struct binding *named = length ? binding_named(reader, word, length, parser->array) : NULL;

    parser->at += length;
    if (isdigit((unsigned char)*word))
        return term_int(reader->poly, CTYPE_INT, strtoll(word, NULL, 10));
    if (!named)
        return length && *parser->at == ' ' ? parse_operand(parser) : NULL; /* a qualifier */
    if (ast_is(named->node, "VarDecl"))
        binding_object(reader, named, reader->program->span);
    if (named->object && named->object->initial->value &&
        named->object->initial->value->kind == TERM_INDEX)
        return term_cast(reader->poly, CTYPE_INT, named->object->initial->value);
    if (!named->known.term || named->known.depth > 0)
        return NULL;
    return term_cast(reader->poly, CTYPE_INT, named->known.term);
}

/* extent = product {("+" | "-") product}; product = operand {("*" | "/") operand} */
static const struct term *parse_extent(struct extent_parser *parser, int level)
{
    static const char *const operators[2][2] = {{"+", "-"}, {"*", "/"}};
    const struct term *left = level ? parse_operand(parser) : parse_extent(parser, 1);

    for (int k = 0; left && k < 2; k++) {
        if (!accept(parser, operators[level][k]))
            continue;

        const struct term *right = level ? parse_operand(parser) : parse_extent(parser, 1);

        /* A product of sizes is for the subscripts to take apart. */
        if (!right || (level && left->kind != TERM_INT && right->kind != TERM_INT))
            return NULL;
        left = binary_operation(parser->reader, operators[level][k], CTYPE_INT, left, right);
        k = -1;
    }
    return left;
}

isl_aff *typename_extent(struct reader *reader, const struct binding *array, const char *text)
{
    struct extent_parser parser = {reader, array, text};
    const struct term *extent = text ? parse_extent(&parser, 0) : NULL;
    struct form form = {reader->poly, poly_universe(reader->poly, 0), true};

    return extent && accept(&parser, "]") ? form_plain(form, extent) : NULL;
}

const char *typename_first_extent(const struct reader *reader, const struct binding *binding)
{
    const char *name = binding_name(binding), *at = strchr(reader->unit->prototype, '(');

    at = at && ast_is(binding->node, "ParmVarDecl") ? find_word(at, name) : NULL;
    return at && at[strlen(name)] == '[' ? at + strlen(name) + 1 : NULL;
}

/* Mark the names in the extents of "array" as sizes. */
bool typename_mark_sizes(struct reader *reader, const struct binding *array)
{
    const char *first = typename_first_extent(reader, array), *type = ast_type(array->node, "type");
    const char *text = arena_printf(reader->arena, "%s %.*s", type + strcspn(type, "["),
                                    first ? (int)strcspn(first, "]") : 0, first ? first : "");
    bool changed = false;

    for (size_t length; *text; text += MAX(length, 1)) {
        struct binding *named =
            (length = word_length(text)) ? binding_named(reader, text, length, array) : NULL;

        if (named && !named->is_size)
            changed = named->is_size = true;
    }
    return changed;
}
