/* A hidden semi-Markov model. The frame is a row of fields, each of some kind and length; each kind
 * gives a likelihood to its columns, given the first row. The forward-backward algorithm sums over
 * all ways to cut the frame, and gives each column's posterior of lying in a field that rolls.
 * Likelihoods and priors are held as log2. */
#include "learn/segmentation.h"

#include <stdlib.h>

#include "learn/widths.h"
#include "support/numeric.h"

enum {
    LONGEST_FIELD = 64,
    WIDEST_COUNTER = 16,
    /* Until a field is seen to roll, it must be wider than a command with its checksum: as wide as
     * the usual cipher, or less where several buttons show that its bits are all coin tosses. */
    USUAL_CIPHER_BITS = 32,
    NARROWEST_CIPHER_BITS = 20,
    TELLING_TOSSES = 80,
    FEWEST_LOCKSTEP_ROWS = 4 /* fewer vary in lockstep by chance */
};

typedef enum {
    KIND_FIXED,
    KIND_BUTTON,
    KIND_RANDOM,          /* anew in each message; this kind and all after it roll */
    KIND_RANDOM_BY_PRESS, /* the same in all messages of a press */
    COLUMN_KINDS,         /* the kinds above treat each column alone */
    KIND_COUNTER = COLUMN_KINDS
} field_kind_index;

/* The prior of a field of each kind, at a round length. They need not sum to 1. */
static const double KIND_PRIORS[] = {0.05, 0.06, 0.025, 0.025, 0.04};
static const struct {
    unsigned way;
    double share; /* a code whose long pulse is a 0 counts down */
} COUNTER_WAYS[] = {{0, 0.3},
                    {COUNTS_DOWN, 0.3},
                    {COUNTS_LOW_BIT_FIRST, 0.15},
                    {COUNTS_LOW_BIT_FIRST | COUNTS_DOWN, 0.15},
                    {COUNTS_LOW_BYTE_FIRST, 0.1},
                    {COUNTS_LOW_BYTE_FIRST | COUNTS_DOWN, 0.1}};
static const double SURE_COUNTER_CHANCE = 0.8;
/* The least chance of rolling for the rest of a likely checksum, and for other neighbours of a few
 * columns that vary. Both are over what a make relies on, and it falls back on the lower first. */
static const double CHECK_BYTE_CHANCE = 0.2;
static const double NEIGHBOUR_CHANCE = 0.06;
/* A counter that falls this far behind random bits is given up, to save work. */
static const double HOPELESS_BITS = 30;

typedef struct {
    const frame_table *table;
    const segmentation *found;
    size_t rows[MOST_SAMPLES]; /* those in use */
    size_t count, presses;
    bool varies_at_all, varies_by_press;
    double column_bits[COLUMN_KINDS][MOST_MAKE_BITS];
    /* By first column and length less one: prior and likelihood, summed over the kinds. */
    double steady_bits[MOST_MAKE_BITS][LONGEST_FIELD];
    double rolling_bits[MOST_MAKE_BITS][LONGEST_FIELD];
    double forward[MOST_MAKE_BITS + 1], backward[MOST_MAKE_BITS + 1];
} model;

static double log_sum(double one, double other)
{
    const double larger = fmax(one, other);
    return isinf(fmin(one, other)) ? larger : larger + log2(1 + exp2(-fabs(one - other)));
}

/* The first row in use with each row's group. */
static void find_leaders(const model *self, const grouping *sorted, size_t *leaders)
{
    for (size_t at = 0; at < self->count; at++) {
        size_t leader = 0;
        while (sorted->groups[self->rows[leader]] != sorted->groups[self->rows[at]]) {
            leader++;
        }
        leaders[at] = leader;
    }
}

static const sample *sample_at(const model *self, size_t at)
{
    return self->table->samples[self->rows[at]];
}

static char bit_at(const model *self, size_t at, size_t column)
{
    return self->table->rows[self->rows[at]][column];
}

static column_type weigh_column(model *self, const size_t *leaders, size_t column)
{
    bool varies = false;
    bool varies_in_a_press = false;
    double counts[2] = {1, 0}; /* the groups that have the first row's bit, and those that do not */
    double button_bits = 0;
    for (size_t at = 1; at < self->count; at++) {
        const char bit = bit_at(self, at, column);
        const bool is_new_press = sample_at(self, at)->press != sample_at(self, at - 1)->press;
        varies = varies || bit != bit_at(self, leaders[at], column);
        varies_in_a_press |= !is_new_press && bit != bit_at(self, at - 1, column);
        if (leaders[at] == at) {
            /* Laplace's rule of succession, which suits one bit for each button as well. */
            double *same = &counts[bit != bit_at(self, 0, column)];
            button_bits += log2((*same + 1) / (counts[0] + counts[1] + 2));
            ++*same;
        }
    }
    const column_type type = varies          ? COLUMN_VARIES
                             : counts[1] > 0 ? COLUMN_BY_GROUP
                                             : COLUMN_STILL;
    self->varies_at_all |= varies;
    self->varies_by_press |= varies && !varies_in_a_press;
    self->column_bits[KIND_FIXED][column] = type == COLUMN_STILL ? 0 : -INFINITY;
    self->column_bits[KIND_BUTTON][column] = varies ? -INFINITY : button_bits;
    self->column_bits[KIND_RANDOM][column] = 1 - (double)self->count;
    self->column_bits[KIND_RANDOM_BY_PRESS][column] =
        varies_in_a_press ? -INFINITY : 1 - (double)self->presses;
    return type;
}

/* Designers favour 4, 8, 16 and 32 bits, then other whole hex digits, and lone flags. */
static double length_share(size_t length)
{
    if (length % DIGIT_BITS != 0) {
        return length == 1 ? 0.3 : 0.1;
    }
    return (length & (length - 1)) == 0 ? 1 : 0.3;
}

static bool may_be_unseen_cipher(size_t length, size_t draws)
{
    return draws > 1 && (length >= USUAL_CIPHER_BITS || (length >= NARROWEST_CIPHER_BITS &&
                                                         length * (draws - 1) >= TELLING_TOSSES));
}

static bool is_possible(const model *self, field_kind_index kind, size_t length)
{
    switch (kind) {
    case KIND_BUTTON:
        return length <= WIDEST_COMMAND_BITS;
    case KIND_RANDOM:
        return self->varies_at_all || may_be_unseen_cipher(length, self->count);
    case KIND_RANDOM_BY_PRESS:
        return self->varies_by_press || may_be_unseen_cipher(length, self->presses);
    default:
        return true;
    }
}

size_t counter_place_column(counter_place counter, size_t weight)
{
    const size_t from_top = counter.count - 1 - weight;
    return counter.first + (counter.way & COUNTS_LOW_BIT_FIRST    ? weight
                            : counter.way & COUNTS_LOW_BYTE_FIRST ? from_top ^ BYTE_BITS
                                                                  : from_top);
}

/* The chance of a counter's step from one row to the next, of so many possible values. */
static double step_chance(const sample *before, const sample *after, double step, double values)
{
    const double missed = step > 1 ? 1 / (step * (step - 1)) : 0; /* sums to 1 */
    if (before->press == after->press) {
        return 0.45 * (step <= 1) + 0.08 * missed + 0.02 / values;
    }
    if (before->button == after->button) {
        return 0.7 * (step == 1) + 0.25 * missed + 0.05 / values;
    }
    /* Buttons are recorded in one sitting, but may be given in any order. */
    const double distance = fmin(step, values - step);
    return 0.25 * (step == 1) + (distance > 0 && distance < 128 ? 0.12 / pow(distance, 1.5) : 0) +
           0.15 / values;
}

static double counter_bits(const model *self, counter_place counter)
{
    if (counter.count < 2 || counter.count > WIDEST_COUNTER ||
        (counter.way & COUNTS_LOW_BYTE_FIRST && counter.count != 2 * (size_t)BYTE_BITS) ||
        self->found->types[counter_place_column(counter, 0)] != COLUMN_VARIES) {
        return -INFINITY;
    }
    const uint64_t mask = low_bits(counter.count);
    double bits = log2(KIND_PRIORS[KIND_COUNTER] * length_share(counter.count));
    uint64_t previous = 0;
    for (size_t at = 0; at < self->count; at++) {
        uint64_t value = 0;
        for (size_t weight = counter.count; weight-- > 0;) {
            value = 2 * value + (bit_at(self, at, counter_place_column(counter, weight)) == '1');
        }
        const uint64_t step =
            (counter.way & COUNTS_DOWN ? previous - value : value - previous) & mask;
        if (at > 0) {
            bits += log2(step_chance(sample_at(self, at - 1), sample_at(self, at), (double)step,
                                     (double)mask + 1));
        }
        if (bits < -(double)(at * counter.count) - HOPELESS_BITS) {
            return -INFINITY;
        }
        previous = value;
    }
    return bits;
}

static double counter_way_bits(const model *self, size_t first, size_t length, size_t way_index)
{
    return log2(COUNTER_WAYS[way_index].share) +
           counter_bits(self, (counter_place){first, length, COUNTER_WAYS[way_index].way});
}

static void weigh_fields(model *self, size_t first)
{
    double sums[COLUMN_KINDS] = {0};
    for (size_t length = 1; length <= LONGEST_FIELD && first + length <= self->table->width;
         length++) {
        double bits[2] = {-INFINITY, -INFINITY}; /* steady, rolling */
        for (field_kind_index kind = 0; kind < COLUMN_KINDS; kind++) {
            sums[kind] += self->column_bits[kind][first + length - 1];
            /* A fixed stretch is a preamble, a serial and flags together, so of any length. */
            const double share = fmax(length_share(length), kind == KIND_FIXED ? 0.5 : 0);
            if (!isinf(sums[kind]) && is_possible(self, kind, length)) {
                double *total = &bits[kind >= KIND_RANDOM];
                *total = log_sum(*total, log2(KIND_PRIORS[kind] * share) + sums[kind]);
            }
        }
        for (size_t way = 0; length <= WIDEST_COUNTER && way < COUNT_OF(COUNTER_WAYS); way++) {
            bits[1] = log_sum(bits[1], counter_way_bits(self, first, length, way));
        }
        self->steady_bits[first][length - 1] = bits[0];
        self->rolling_bits[first][length - 1] = bits[1];
    }
}

static double field_bits(const model *self, size_t first, size_t length)
{
    return log_sum(self->steady_bits[first][length - 1], self->rolling_bits[first][length - 1]);
}

static void sum_over_cuts(model *self)
{
    const size_t width = self->table->width;
    for (size_t done = 1; done <= width; done++) {
        double *ahead = &self->forward[done];
        double *behind = &self->backward[width - done];
        *ahead = *behind = -INFINITY;
        for (size_t length = 1; length <= LESSER(done, (size_t)LONGEST_FIELD); length++) {
            *ahead = log_sum(*ahead, self->forward[done - length] +
                                         field_bits(self, done - length, length));
            *behind = log_sum(*behind, field_bits(self, width - done, length) +
                                           self->backward[width - done + length]);
        }
    }
}

/* The posterior of a field that has this weight. */
static double chance_of(const model *self, size_t first, size_t length, double bits)
{
    return exp2(self->forward[first] + bits + self->backward[first + length] - self->backward[0]);
}

static void spread_chances(const model *self, segmentation *found)
{
    const size_t width = self->table->width;
    double counter_chances[MOST_MAKE_BITS] = {0}; /* by the column of the lowest bit */
    double best_chance = 0;
    for (size_t first = 0; first < width; first++) {
        double chance = 0; /* of the rolling fields from `first` that are this long, or longer */
        for (size_t length = LESSER(width - first, (size_t)LONGEST_FIELD); length > 0; length--) {
            chance += chance_of(self, first, length, self->rolling_bits[first][length - 1]);
            found->rolling_chances[first + length - 1] += chance;
            for (size_t way = 0; length <= WIDEST_COUNTER && way < COUNT_OF(COUNTER_WAYS); way++) {
                const counter_place tried = {first, length, COUNTER_WAYS[way].way};
                const double counting =
                    chance_of(self, first, length, counter_way_bits(self, first, length, way));
                if (counting > 0) {
                    counter_chances[counter_place_column(tried, 0)] += counting;
                }
                found->counter = counting > best_chance ? tried : found->counter;
                best_chance = fmax(best_chance, counting);
            }
        }
    }
    if (best_chance > 0 &&
        counter_chances[counter_place_column(found->counter, 0)] < SURE_COUNTER_CHANCE) {
        found->counter = (counter_place){0};
    }
}

static bool moves(const segmentation *found, size_t column)
{
    return found->types[column] == COLUMN_VARIES || found->types[column] == COLUMN_CHECKED;
}

static void raise_chances(segmentation *found, long first, long end, double chance)
{
    for (long column = GREATER(first, 0); column < LESSER(end, MOST_MAKE_BITS); column++) {
        found->rolling_chances[column] = fmax(found->rolling_chances[column], chance);
    }
}

/* The model knows plain counters and random bits. Other fields also move slowly, a few bits at a
 * time: a checksum over a counter, or a counter in some code. So their neighbours are suspect. */
static void doubt_neighbours(size_t width, segmentation *found)
{
    long columns[MOST_MAKE_BITS];
    size_t count = 0;
    for (size_t column = 0; column < width; column++) {
        columns[count] = (long)column;
        count += moves(found, column);
    }
    if (count < 2 || !found->varies) {
        return; /* a toggle at most */
    }
    size_t before_check = count - 1;
    while (before_check > 0 && columns[before_check - 1] + BYTE_BITS > columns[count - 1]) {
        before_check--;
    }
    if (before_check > 0) {
        raise_chances(found, columns[count - 1] + 1 - BYTE_BITS, columns[before_check] + BYTE_BITS,
                      CHECK_BYTE_CHANCE);
    }
    /* Something must count the presses, unless it is there in a cipher. */
    for (size_t at = 0; found->counter.count == 0 && count < WIDEST_COUNTER && at < count; at++) {
        if (found->types[columns[at]] == COLUMN_VARIES &&
            (at < before_check || before_check == 0)) {
            raise_chances(found, columns[at] - BYTE_BITS, columns[at] + 1 + BYTE_BITS,
                          NEIGHBOUR_CHANCE);
        }
    }
}

/* Where a digit or more varies in lockstep, as one bit does, each button has two codes in turn. */
static bool has_two_codes(const model *self)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t column = 0; column < self->table->width; column++) {
        if (self->found->types[column] != COLUMN_VARIES) {
            continue;
        }
        first = count++ ? first : column;
        const bool differs = bit_at(self, 0, column) != bit_at(self, 0, first);
        for (size_t at = 1; at < self->count; at++) {
            if ((bit_at(self, at, column) != bit_at(self, at, first)) != differs) {
                return false;
            }
        }
    }
    return count >= DIGIT_BITS && self->count >= FEWEST_LOCKSTEP_ROWS;
}

bool segmentation_find(const frame_table *table, const grouping *sorted, const checksum *check,
                       segmentation *found)
{
    model *self = calloc(1, sizeof *self);
    if (!self) {
        return false;
    }
    *found = (segmentation){0};
    self->table = table;
    self->found = found;
    for (size_t row = 0; row < table->count; row++) {
        self->rows[self->count] = row;
        self->count += sorted->groups[row] != GROUP_UNUSED;
    }
    for (size_t at = 0; at < self->count; at++) {
        self->presses += at == 0 || sample_at(self, at)->press != sample_at(self, at - 1)->press;
    }
    size_t leaders[MOST_SAMPLES];
    find_leaders(self, sorted, leaders);
    for (size_t column = 0; column < table->width; column++) {
        const bool is_checked = column - check->at_first < check->at_count;
        found->types[column] = is_checked ? COLUMN_CHECKED : weigh_column(self, leaders, column);
        /* A checked column passes for fixed, and keeps the fields beside it from reaching in. */
        for (field_kind_index kind = KIND_BUTTON; is_checked && kind < COLUMN_KINDS; kind++) {
            self->column_bits[kind][column] = -INFINITY;
        }
    }
    found->varies = self->varies_at_all;
    if (!has_two_codes(self)) {
        for (size_t first = 0; first < table->width; first++) {
            weigh_fields(self, first);
        }
        sum_over_cuts(self);
        spread_chances(self, found);
        doubt_neighbours(table->width, found);
    }
    free(self);
    return true;
}
