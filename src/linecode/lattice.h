/* The places where the soft levels could have an edge, and the null that every code must beat.
 *
 * A clear signal has edges only where its levels cross zero. A faint one could have them almost
 * anywhere. The levels' log-likelihood of any string of pulses is the sum of its edges' `nats`. */
#ifndef FOBRX_LINECODE_LATTICE_H
#define FOBRX_LINECODE_LATTICE_H

#include "linecode/code.h"
#include "support/levels.h"
#include "support/scratch.h"

enum {
    GRID_LANES = 4, /* edges that are swept at once; `nats` has as many more */
    /* What decoding costs for each edge, as measured against filtering a sample. */
    DENSE_EDGE_STEPS = 12,
    LONE_EDGE_STEPS = 60
};

typedef struct {
    size_t count;
    float *cells; /* and one more, which is infinite */
    double *nats;
    double *null_nats; /* of the best pulses of any widths, or none, up to just after the edge */
    int *carriers;     /* FSK: the stretch of carrier that the edge lies in; otherwise -1 */
} edge_list;

typedef struct {
    edge_list edges[2]; /* by the level that follows: falling, then rising */
    const soft_levels *levels;
    size_t first_cell, cell_count;
    float most_nats;      /* that one cell may count for */
    double *sums;         /* of the tempered levels before each cell */
    float tempering;      /* the share of the levels' nats that counts, up to 1 */
    bool sharp;           /* noise moves edges less than a transmitter does */
    bool clear;           /* noise makes no false pulses */
    bool dense;           /* both kinds of edge lie at every step of the spacing */
    float spacing_cells;  /* of the edges, or 0 where they are the levels' crossings */
    float shortest_cells; /* the filter shows no shorter run */
    float typical_cells;  /* a run's width */
    float noise_cells;    /* how well the levels alone fix a width */
    float edge_nats;      /* what the null pays to say where an edge is */
} lattice;

/* Sets the lattice's scales, and no edges yet. `pulses` tell how long runs are. */
void lattice_measure(const soft_levels *levels, const span_list *pulses, lattice *built,
                     scratch *pool);

/* Noise makes runs shorter than any of these codes has, and the edges need not be that close. */
void lattice_coarsen(lattice *built, const line_code *codes, size_t count);

/* Finds the edges within `cells`. False if there are too many, or if memory runs out. */
bool lattice_build(lattice *built, span cells, scratch *pool);

/* The same edges with time running backwards, and without the null. */
bool lattice_reverse(const lattice *forward, lattice *reversed, scratch *pool);

/* The log odds of high over low between two cells. */
float lattice_level_nats(const lattice *edges, float from, float to);

/* The null's best score up to a cell, among the paths that are low just after it. */
double lattice_null_nats(const lattice *edges, float cell);

/* How many edges of one kind lie before a cell. */
size_t lattice_edges_before(const lattice *edges, size_t level, float cell);

/* For walking through all edges in order of time: which of the two at `next` comes first. */
static inline bool lattice_next(const lattice *edges, const size_t next[2], size_t *level)
{
    *level = edges->edges[HIGH].cells[next[HIGH]] < edges->edges[LOW].cells[next[LOW]];
    return next[*level] < edges->edges[*level].count;
}

#endif
