/* The hand-written modules of hdl_templates/. */
#include "verilog/print.h"

#include "base/embedded.h"

#include <string.h>

static const char PREFIX[] = "systole_";

static const char *template_text(struct arena *arena, const char *kind)
{
    return embedded_file(arena_printf(arena, "hdl_templates/%s%s.v", PREFIX, kind));
}

void verilog_close_templates(struct netlist *netlist)
{
    for (int k = 0; k < netlist->templates.len; k++) {
        const char *at = template_text(netlist->arena, netlist->templates.at[k]);

        while ((at = strstr(at, PREFIX))) {
            at += strlen(PREFIX);

            int length = (int)strspn(at, "abcdefghijklmnopqrstuvwxyz");
            const char *kind = arena_printf(netlist->arena, "%.*s", length, at);
            bool known = false;

            vec_each (other, netlist->templates)
                known |= strcmp(*other, kind) == 0;
            if (!known)
                vec_push(netlist->arena, netlist->templates, kind);
        }
    }
}

const char *verilog_template(struct arena *arena, const char *top, const char *kind)
{
    return text_replace(arena, template_text(arena, kind), PREFIX, arena_printf(arena, "%s_", top));
}
