/* A timetable as an image. A message has the colour of the node that tells it from the others. */
#include "base/wide.h"
#include "soft/collective/collective.h"

#include <math.h>

enum { MARGIN = 30, TITLE = 20, SPACING = 56, RADIUS = 10, PAGE_WIDTH = 1200 };

struct spot {
    double x, y;
};

/* Return the columns of a network that is drawn as a grid, or 0 for a circle. */
static int grid_columns(const struct topology *topology)
{
    return topology->side_count == 2 && topology->sides[0] > 1 ? topology->sides[1] : 0;
}

static struct spot extent_of(const struct topology *topology)
{
    int columns = grid_columns(topology);
    double across = MAX(2 * SPACING, topology->nodes * SPACING / 4);

    return columns ? (struct spot){(columns - 1) * SPACING, (topology->sides[0] - 1) * SPACING}
                   : (struct spot){across, across};
}

static struct spot spot_of(const struct topology *topology, int node)
{
    int columns = grid_columns(topology), row = columns ? node / columns : 0;
    double radius = extent_of(topology).x / 2, angle = 2 * M_PI * node / topology->nodes;

    if (columns)
        return (struct spot){node % columns * SPACING, row * SPACING};
    return (struct spot){radius * (1 + sin(angle)), radius * (1 - cos(angle))};
}

/* Draw an arc, "aside" to its right. One that wraps round a grid bows clear of its nodes. */
static void draw_arc(FILE *out, const struct topology *topology, int from, int to, double aside,
                     const char *more)
{
    struct spot a = spot_of(topology, from), b = spot_of(topology, to);
    double length = hypot(b.x - a.x, b.y - a.y), dx = (b.x - a.x) / length,
           dy = (b.y - a.y) / length;
    double bow =
        aside +
        (grid_columns(topology) && length > SPACING + 1 ? (from < to ? 4 : -4) * RADIUS : 0);

    fprintf(out, "<path d=\"M%.1f %.1fQ%.1f %.1f %.1f %.1f\"%s/>", a.x + RADIUS * dx - aside * dy,
            a.y + RADIUS * dy + aside * dx, (a.x + b.x) / 2 - bow * dy, (a.y + b.y) / 2 + bow * dx,
            b.x - RADIUS * dx - aside * dy, b.y - RADIUS * dy + aside * dx, more);
}

static void draw_network(FILE *out, const struct topology *topology)
{
    fputs("<defs><marker id=\"head\" viewBox=\"0 0 6 6\" refX=\"6\" refY=\"3\" markerWidth=\"4\" "
          "markerHeight=\"4\" orient=\"auto\"><path d=\"M0 0L6 3L0 6z\" fill=\"#333\"/></marker>\n"
          "<g id=\"network\" stroke=\"#ccc\">\n",
          out);
    vec_each (arc, topology->arcs)
        if (arc->from < arc->to)
            draw_arc(out, topology, arc->from, arc->to, 0, "");
    for (int node = 0; node < topology->nodes; node++) {
        struct spot spot = spot_of(topology, node);

        fprintf(out,
                "\n<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"hsl(%d,70%%,85%%)\"/>"
                "<text x=\"%.1f\" y=\"%.1f\" fill=\"#000\" stroke=\"none\" "
                "text-anchor=\"middle\">%d</text>",
                spot.x, spot.y, RADIUS, 360 * node / topology->nodes, spot.x, spot.y + 3.5, node);
    }
    fputs("\n</g></defs>\n", out);
}

static void draw_transfer(FILE *out, const struct collective *collective,
                          const struct transfer *transfer)
{
    int node = collective->pattern == PATTERN_SCATTER ? transfer->target : transfer->origin;

    fprintf(
        out,
        "<g class=\"transfer\" stroke=\"hsl(%d,70%%,45%%)\" stroke-width=\"1.6\"><title>from %d",
        360 * node / collective->topology->nodes, transfer->origin);
    if (transfer->target != EVERYONE)
        fprintf(out, " to %d", transfer->target);
    fputs("</title>", out);
    for (int k = 1; k < transfer->length; k++)
        draw_arc(out, collective->topology, transfer->path[k - 1], transfer->path[k], 3,
                 k + 1 < transfer->length ? "" : " marker-end=\"url(#head)\"");
    fputs("</g>\n", out);
}

void collective_draw(FILE *out, const struct collective *collective,
                     const struct timetable *timetable)
{
    struct spot extent = extent_of(collective->topology);
    int width = (int)extent.x + 2 * MARGIN, height = (int)extent.y + 2 * MARGIN + TITLE;
    int panels = MAX(1, timetable->steps), across = MAX(1, MIN(panels, PAGE_WIDTH / width)),
        next = 0;

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" fill=\"none\" "
            "font-family=\"sans-serif\" font-size=\"10\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            across * width, (panels + across - 1) / across * height);
    draw_network(out, collective->topology);
    for (int step = 0; step < panels; step++) {
        fprintf(out,
                "<g transform=\"translate(%d %d)\"><text y=\"-%d\" fill=\"#000\" "
                "font-size=\"13\">step %d</text><use href=\"#network\"/>\n",
                step % across * width + MARGIN, step / across * height + MARGIN + TITLE, MARGIN,
                step + 1);
        for (; next < timetable->transfers.len && timetable->transfers.at[next].step == step;
             next++)
            draw_transfer(out, collective, &timetable->transfers.at[next]);
        fputs("</g>\n", out);
    }
    fputs("</svg>\n", out);
}
