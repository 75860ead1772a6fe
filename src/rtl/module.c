/* Modules, their scopes and their names. */
#include "rtl/netlist.h"

#include "base/reserved.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct scope *scope_new(struct module *module, const char *label)
{
    struct scope *scope = arena_make(module->netlist->arena, struct scope);

    scope->module = module;
    scope->label = label ? module_name(module, label) : NULL;
    return scope;
}

/* Spell a hint such as "tile i-k" with letters, digits and underscores. */
static const char *identifier(struct arena *arena, const char *hint)
{
    size_t size = 2;

    for (const char *at = hint; *at; at++)
        size += *at == '+' || *at == '-' ? strlen("_minus_") : 1;

    char *name = arena_array(arena, char, size), *end = name;

    for (const char *at = hint; *at; at++) {
        bool is_sign = *at == '+' || *at == '-';

        if (end == name && isdigit((unsigned char)*at))
            *end++ = 'y';
        if ((is_sign || *at == ' ') && end > name && end[-1] != '_')
            *end++ = '_';
        if (is_sign)
            end = stpcpy(end, *at == '+' ? "plus_" : "minus_");
        else if (isalnum((unsigned char)*at) || *at == '_')
            *end++ = *at;
    }
    return name;
}

struct taken {
    const char *name;
    int twins; /* the numbered names that have been tried in its place */
};

/* Case alone does not set names apart, for people or for tools that also read VHDL. */
static struct taken *find_slot(const struct name_set *set, const char *name)
{
    size_t at = 0;

    for (const char *letter = name; *letter; letter++)
        at = (at + (size_t)tolower((unsigned char)*letter)) * 16777619U;
    for (at ^= at >> 24; set->slots[at % set->size].name; at++)
        if (strcasecmp(set->slots[at % set->size].name, name) == 0)
            break;
    return &set->slots[at % set->size];
}

/* Return false if the name is there already. */
static bool add_name(struct arena *arena, struct name_set *set, const char *name)
{
    if (2 * set->count >= set->size) {
        struct name_set old = *set;

        set->size = 4 * old.size + 61;
        set->slots = arena_array(arena, struct taken, set->size);
        for (size_t at = 0; at < old.size; at++)
            if (old.slots[at].name)
                *find_slot(set, old.slots[at].name) = old.slots[at];
    }
    if (find_slot(set, name)->name)
        return false;
    find_slot(set, name)->name = name;
    set->count++;
    return true;
}

static const char *take_name(struct arena *arena, struct name_set *names, const char *hint)
{
    const char *stem = identifier(arena, hint), *name = stem;
    size_t length = strlen(stem);
    size_t suffix =
        length > 2 && stem[length - 2] == '_' && strchr("ioq", stem[length - 1]) ? 2 : 0;

    while (!add_name(arena, names, name) || reserved_word(name))
        name = arena_printf(arena, "%.*s_%d%s", (int)(length - suffix), stem,
                            ++find_slot(names, stem)->twins + 1, stem + length - suffix);
    return name;
}

struct module *module_new(struct netlist *netlist, const char *name)
{
    struct module *module = arena_make(netlist->arena, struct module);

    /* Each is a file. The top's name is the user's, and is already a legal one. */
    *module = (struct module){.netlist = netlist, .name = name};
    if (netlist->modules.len > 0)
        module->name = take_name(netlist->arena, &netlist->module_names, name);
    module->body = scope_new(module, NULL);
    /* Verilator takes a signal with the top module's name to hide that module. */
    if (netlist->modules.len > 0)
        add_name(netlist->arena, &module->names, netlist->top);
    vec_push(netlist->arena, netlist->modules, module);
    return module;
}

const char *module_name(struct module *module, const char *hint)
{
    return take_name(module->netlist->arena, &module->names, hint);
}

const char *module_stem(struct module *module, const char *hint)
{
    return take_name(module->netlist->arena, &module->stems, hint);
}

struct signal *signal_new(struct module *module, const char *hint, enum signal_kind kind, int width)
{
    struct signal *signal = arena_make(module->netlist->arena, struct signal);

    *signal = (struct signal){.name = module_name(module, hint),
                              .kind = kind,
                              .width = width,
                              .read = arena_array(module->netlist->arena, bool, width)};
    return signal;
}

struct signal *module_port(struct module *module, const char *hint, enum signal_kind kind,
                           int width)
{
    struct signal *port = signal_new(module, hint, kind, width);

    vec_push(module->netlist->arena, module->ports, port);
    return port;
}

struct signal *scope_signal(struct scope *scope, const char *hint, enum signal_kind kind, int width)
{
    struct signal *signal = signal_new(scope->module, hint, kind, width);

    vec_push(scope->module->netlist->arena, scope->declared, signal);
    return signal;
}

void scope_add(struct scope *scope, struct item item)
{
    vec_push(scope->module->netlist->arena, scope->items, item);
}

struct signal *scope_wire(struct scope *scope, const char *hint, const struct net *value)
{
    struct signal *wire = signal_new(scope->module, hint, SIGNAL_WIRE, value->width);

    scope_add(scope, (struct item){ITEM_WIRE, .signal = wire, .value = value});
    return wire;
}

void scope_assign(struct scope *scope, const struct net *target, const struct net *value)
{
    scope_add(scope, (struct item){ITEM_ASSIGN, .target = target, .value = value});
}

struct signal *module_reset(struct module *module)
{
    if (!module->reset)
        module->reset = module_port(module, "rst_i", SIGNAL_INPUT, 1);
    return module->reset;
}

void scope_update(struct scope *scope, struct update update)
{
    if (update.reset)
        module_reset(scope->module);
    vec_push(scope->module->netlist->arena, scope->updates, update);
}

struct instance_item *scope_instance(struct scope *scope, const char *module, const char *hint)
{
    struct arena *arena = scope->module->netlist->arena;
    struct instance_item *instance = arena_make(arena, struct instance_item);

    instance->module = module;
    instance->name = module_name(scope->module, arena_printf(arena, "u_%s", hint));
    scope_add(scope, (struct item){ITEM_INSTANCE, .instance = instance});
    return instance;
}

void name_list_add(struct arena *arena, name_list *names, const char *name)
{
    vec_each (known, *names)
        if (strcmp(*known, name) == 0)
            return;
    vec_push(arena, *names, name);
}

struct instance_item *scope_template(struct scope *scope, const char *kind, const char *hint)
{
    struct netlist *netlist = scope->module->netlist;

    name_list_add(netlist->arena, &netlist->templates, kind);

    struct instance_item *instance =
        scope_instance(scope, arena_printf(netlist->arena, "%s_%s", netlist->top, kind), hint);

    instance->kind = kind;
    return instance;
}

void instance_set(struct scope *scope, struct instance_item *instance, const char *parameter,
                  const struct net *value)
{
    vec_push(scope->module->netlist->arena, instance->parameters,
             (struct binding){parameter, value});
}

void instance_connect(struct scope *scope, struct instance_item *instance, const char *port,
                      const struct net *net)
{
    vec_push(scope->module->netlist->arena, instance->ports, (struct binding){port, net});
}
