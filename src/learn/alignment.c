/* Progressive alignment, as for DNA: each row is placed against a profile, which counts the ones
 * and zeros of the others in each column. Views compete by minimum description length. */
#include "learn/alignment.h"

#include <string.h>

#include "learn/widths.h"
#include "support/numeric.h"

/* The Beta prior of a column in a steady stretch. Small, since most such columns never change. */
static const double COLUMN_PRIOR = 0.08;
/* To say where a steady stretch lies. It keeps scattered chance agreements from counting. */
static const double STRETCH_COST_BITS = 6;
/* By which any view must beat the bits as decoded. */
static const double VIEW_MARGIN_BITS = 6;
/* A differential reading also hides a few changing columns by chance, and a byte chain hides a
 * command's copy. So each must gain more columns than these. */
static const double DIFFERENTIAL_MARGIN_COLUMNS = 3;
static const double XOR_CHAIN_MARGIN_COLUMNS = 9;
enum {
    PROFILE_ROWS = 32, /* different ones, which choose the view; the rest are placed against them */
    JUDGED_BITS = 1024,
    MOST_SHIFT = 64,
    PROFILE_COLUMNS = JUDGED_BITS + 2 * MOST_SHIFT,
    MOST_ROTATED_BITS = 160, /* the work grows with the square */
    NRZ_SLACK_BITS = 8,      /* of zeros, that the silence at either end may hide */
    MANCHESTER_SLACK_BITS = 2,
    REFINING_PASSES = 2
};

/* `offset` is added to a bit's index to give its column; modulo the length, if rows rotate. */
typedef struct {
    long offset;
    bool inverted;
} placement;

typedef struct {
    unsigned view;
    long slack;
    const aligned_row *rows[PROFILE_ROWS]; /* the longest first */
    size_t count;
    placement places[PROFILE_ROWS];
    uint8_t counts[PROFILE_COLUMNS][2];
    /* The bits saved by a value that so many of a column's rows share, and so many do not. */
    float gains[PROFILE_ROWS + 1][PROFILE_ROWS + 1];
} profile;

/* The best sum over stretches of columns that each pay STRETCH_COST_BITS: a two-state Viterbi. */
typedef struct {
    double inside, best;
} stretches;

static const stretches NO_STRETCHES = {-INFINITY, 0};

static void add_column(stretches *sum, double gain_bits)
{
    sum->inside = GREATER(sum->inside, sum->best - STRETCH_COST_BITS) + gain_bits;
    sum->best = GREATER(sum->best, sum->inside);
}

/* As in decode, the silence before a differential frame counts as a 1. */
static bool bit_in_view(unsigned view, const aligned_row *row, size_t at)
{
    const bool bit = row->bits[at] == '1';
    if (view & VIEW_DIFFERENTIAL) {
        return bit != (at == 0 || row->bits[at - 1] == '1');
    }
    return bit != (view & VIEW_XOR_CHAIN && at >= BYTE_BITS && row->bits[at - BYTE_BITS] == '1');
}

static size_t judged_count(const aligned_row *row)
{
    return LESSER(row->count, (size_t)JUDGED_BITS);
}

static size_t column_of(const profile *self, const aligned_row *row, placement place, size_t at)
{
    const size_t column = (size_t)(MOST_SHIFT + place.offset) + at;
    return self->view & VIEW_ROTATED && column >= MOST_SHIFT + row->count ? column - row->count
                                                                          : column;
}

static void count_row(profile *self, size_t index, int change)
{
    const aligned_row *row = self->rows[index];
    const placement place = self->places[index];
    for (size_t at = 0; at < judged_count(row); at++) {
        uint8_t *counts = self->counts[column_of(self, row, place, at)];
        counts[bit_in_view(self->view, row, at) != place.inverted] += change;
    }
}

/* A loop is gone round twice and the second lap counts, so that a stretch may cross its seam. */
static size_t laps_of(const profile *self)
{
    return self->view & VIEW_ROTATED ? 2 : 1;
}

static double fit_bits(const profile *self, const aligned_row *row, placement place)
{
    stretches sum = NO_STRETCHES;
    double before = 0;
    for (size_t lap = 0; lap < laps_of(self); lap++) {
        before = sum.best;
        for (size_t at = 0; at < judged_count(row); at++) {
            const uint8_t *counts = self->counts[column_of(self, row, place, at)];
            const bool bit = bit_in_view(self->view, row, at) != place.inverted;
            add_column(&sum, self->gains[counts[bit]][counts[!bit]]);
        }
    }
    return sum.best - before;
}

typedef struct {
    long least, most;
} offset_range;

/* A shorter row may have lost its start, its end, or some of each. */
static offset_range offsets_of(const profile *self, const aligned_row *row)
{
    if (self->view & VIEW_ROTATED) {
        return (offset_range){0, (long)row->count - 1};
    }
    if (!(self->view & VIEW_SHIFTED)) {
        return (offset_range){0, 0};
    }
    const long slack = LESSER(self->slack, (long)row->count / BYTE_BITS);
    const long spare = (long)self->rows[0]->count - (long)row->count;
    return (offset_range){-slack, CLAMPED(spare + slack, 0, MOST_SHIFT)};
}

static placement best_place(const profile *self, const aligned_row *row)
{
    const offset_range offsets = offsets_of(self, row);
    placement best = {0, false};
    double best_bits = fit_bits(self, row, best);
    for (int inverted = 0; inverted <= ((self->view & VIEW_INVERTED) != 0); inverted++) {
        for (long offset = offsets.least; offset <= offsets.most; offset++) {
            const placement tried = {offset, inverted};
            const double bits = fit_bits(self, row, tried);
            if (bits > best_bits) {
                best = tried;
                best_bits = bits;
            }
        }
    }
    return best;
}

static void place_rows(profile *self)
{
    memset(self->counts, 0, sizeof self->counts);
    for (size_t index = 0; index < self->count; index++) {
        self->places[index] = best_place(self, self->rows[index]);
        count_row(self, index, 1);
    }
    /* The first rows met a thin profile, and may have gone to a chance agreement. */
    for (size_t pass = 0; self->count > 2 && pass < REFINING_PASSES; pass++) {
        for (size_t index = 0; index < self->count; index++) {
            count_row(self, index, -1);
            self->places[index] = best_place(self, self->rows[index]);
            count_row(self, index, 1);
        }
    }
}

static double column_gain_bits(const profile *self, size_t column)
{
    const uint8_t *counts = self->counts[column];
    double bits = 0;
    for (size_t zeros = 0; zeros < counts[0]; zeros++) {
        bits += self->gains[zeros][0];
    }
    for (size_t ones = 0; ones < counts[1]; ones++) {
        bits += self->gains[ones][counts[0]];
    }
    return bits;
}

static double saved_bits(const profile *self)
{
    const bool rotated = self->view & VIEW_ROTATED;
    const size_t first = rotated ? MOST_SHIFT : 0;
    const size_t end = judged_count(self->rows[0]) + (size_t)(rotated ? 1 : 2) * MOST_SHIFT;
    stretches sum = NO_STRETCHES;
    double before = 0;
    for (size_t lap = 0; lap < laps_of(self); lap++) {
        before = sum.best;
        for (size_t column = first; column < end; column++) {
            add_column(&sum, column_gain_bits(self, column));
        }
    }
    double bits = sum.best - before;
    for (size_t index = 1; index < self->count; index++) {
        const offset_range offsets = offsets_of(self, self->rows[index]);
        bits -=
            log2((double)(offsets.most - offsets.least + 1)) + ((self->view & VIEW_INVERTED) != 0);
    }
    return bits;
}

static size_t index_in_profile(const profile *self, const aligned_row *row)
{
    size_t index = 0;
    while (index < self->count && (self->rows[index]->count != row->count ||
                                   memcmp(self->rows[index]->bits, row->bits, row->count) != 0)) {
        index++;
    }
    return index;
}

/* Returns the flags that the rows' lengths rule out. */
static unsigned gather(profile *self, const aligned_row *rows, size_t count)
{
    const aligned_row *longest = rows;
    bool same_length = true;
    for (const aligned_row *row = rows; row < rows + count; row++) {
        longest = row->count > longest->count ? row : longest;
        same_length = same_length && row->count == rows->count;
    }
    self->rows[self->count++] = longest;
    for (const aligned_row *row = rows; row < rows + count && self->count < PROFILE_ROWS; row++) {
        if (index_in_profile(self, row) == self->count) {
            self->rows[self->count++] = row;
        }
    }
    for (size_t same = 0; same <= self->count; same++) {
        for (size_t other = 0; same + other <= self->count; other++) {
            self->gains[same][other] = (float)log2(2 * ((double)same + COLUMN_PRIOR) /
                                                   ((double)(same + other) + 2 * COLUMN_PRIOR));
        }
    }
    return (same_length && longest->count <= MOST_ROTATED_BITS ? 0 : VIEW_ROTATED) |
           (same_length && longest->count % BYTE_BITS == 0 ? 0 : VIEW_XOR_CHAIN);
}

static alignment choose_view(profile *self, unsigned allowed)
{
    static const unsigned views[] = {VIEW_DIFFERENTIAL,
                                     VIEW_XOR_CHAIN,
                                     VIEW_INVERTED,
                                     VIEW_SHIFTED,
                                     VIEW_SHIFTED | VIEW_DIFFERENTIAL,
                                     VIEW_SHIFTED | VIEW_INVERTED,
                                     VIEW_ROTATED,
                                     VIEW_ROTATED | VIEW_INVERTED};
    double scores[VIEW_END];
    self->view = 0;
    place_rows(self);
    scores[0] = saved_bits(self);
    alignment best = {0, scores[0]};
    for (const unsigned *view = views; view < views + COUNT_OF(views); view++) {
        if (*view & ~allowed) {
            continue;
        }
        self->view = *view;
        place_rows(self);
        scores[*view] = saved_bits(self);
        /* Each flag must earn its place: the view has to beat itself without that flag. */
        bool earned = scores[*view] > best.saved_bits;
        for (unsigned flag = 1; flag < VIEW_END; flag *= 2) {
            const double columns = flag == VIEW_DIFFERENTIAL ? DIFFERENTIAL_MARGIN_COLUMNS
                                   : flag == VIEW_XOR_CHAIN  ? XOR_CHAIN_MARGIN_COLUMNS
                                                             : 0;
            const double margin_bits = VIEW_MARGIN_BITS + columns * (double)(self->count - 1);
            earned =
                earned && (!(*view & flag) || scores[*view] > scores[*view & ~flag] + margin_bits);
        }
        /* A differential code also looks inverted at random, and is by far the more common. */
        const bool is_rival = *view & VIEW_INVERTED && best.view & VIEW_DIFFERENTIAL;
        const double lead_bits =
            is_rival ? DIFFERENTIAL_MARGIN_COLUMNS * (double)(self->count - 1) : 0;
        if (earned && scores[*view] > best.saved_bits + lead_bits) {
            best = (alignment){*view, scores[*view]};
        }
    }
    return best;
}

/* A loop has no start, so the table opens with its longest run of still columns. */
static size_t start_of_loop(const profile *self)
{
    const size_t width = self->rows[0]->count;
    size_t start = 0;
    for (size_t column = 0, run = 0, longest = 0; column < 2 * width; column++) {
        const uint8_t *counts = self->counts[MOST_SHIFT + column % width];
        run = counts[0] && counts[1] ? 0 : run + 1;
        if (run > longest) {
            longest = run;
            start = (column + 1 - run) % width;
        }
    }
    return start;
}

unsigned alignment_views_of(fobrx_coding coding)
{
    /* Only where a bit is a level can its polarity be in doubt. */
    switch (coding) {
    case FOBRX_CODING_MANCHESTER:
        return VIEW_SHIFTED | VIEW_INVERTED | VIEW_DIFFERENTIAL | VIEW_XOR_CHAIN;
    case FOBRX_CODING_NRZ:
        return VIEW_SHIFTED | VIEW_INVERTED | VIEW_DIFFERENTIAL;
    default:
        return VIEW_SHIFTED;
    }
}

long alignment_slack_bits(fobrx_coding coding)
{
    switch (coding) {
    case FOBRX_CODING_NRZ:
    case FOBRX_CODING_RZ:
        return NRZ_SLACK_BITS;
    case FOBRX_CODING_MANCHESTER:
    case FOBRX_CODING_DIFF_MANCHESTER:
        return MANCHESTER_SLACK_BITS;
    default:
        return 0;
    }
}

alignment alignment_find(aligned_row *rows, size_t count, fobrx_coding coding, unsigned allowed)
{
    profile self = {.slack = alignment_slack_bits(coding)};
    const unsigned ruled_out = gather(&self, rows, count);
    const alignment best = choose_view(&self, allowed & ~ruled_out);
    self.view = best.view;
    place_rows(&self);
    const bool rotated = best.view & VIEW_ROTATED;
    const size_t start = rotated ? start_of_loop(&self) : 0;
    size_t leftmost = SIZE_MAX;
    for (aligned_row *row = rows; row < rows + count; row++) {
        const size_t index = index_in_profile(&self, row);
        const placement place = index < self.count ? self.places[index] : best_place(&self, row);
        row->inverted = place.inverted;
        row->first = rotated ? 0 : (size_t)(place.offset + MOST_SHIFT);
        row->rotation = rotated ? (start + row->count - (size_t)place.offset) % row->count : 0;
        leftmost = LESSER(leftmost, row->first);
    }
    for (aligned_row *row = rows; row < rows + count; row++) {
        row->first -= leftmost;
    }
    return best;
}

void alignment_spell(unsigned view, const aligned_row *row, char *bits)
{
    for (size_t at = 0; at < row->count; at++) {
        bits[at] = "01"[bit_in_view(view, row, (at + row->rotation) % row->count) != row->inverted];
    }
}

static const struct {
    const char *name, *explanation;
} view_words[] = {
    {"differential", "Read as a differential code: a 1 is a change from the bit before."},
    {"xor-chain", "Each byte is XORed with the one before it, which makes the serial stand still."},
    {"inverted", "Some messages came inverted, and are flipped into line."},
    {"shifted", "The messages start at different bits, and are shifted into line."},
    {"rotated", "The frames repeat with no mark at their start, and are rotated into line."}};

static size_t flag_index(view_flag flag)
{
    return (size_t)__builtin_ctz(flag);
}

const char *view_name(view_flag flag)
{
    return view_words[flag_index(flag)].name;
}

const char *view_explanation(view_flag flag)
{
    return view_words[flag_index(flag)].explanation;
}
