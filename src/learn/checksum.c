/* One message fixes a check's constant, and each further one that is linearly independent of those
 * before tests every changing bit of it. Dependent messages prove nothing: any linear rule that
 * fits the others fits them. From those bits of evidence goes what it takes to name the rule. */
#include "learn/checksum.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"

static const double LEAST_ODDS_BITS = 7;
/* To name a rule's type, width, end and bit order; and a place that is not on a hex digit. */
static const double PARITY_COST_BITS = 2;
static const double TOTAL_COST_BITS = 5;
static const double CRC_COST_BITS = 6;
static const double COPY_COST_BITS = 8;
static const double ODD_PLACE_COST_BITS = 2;
static const double UNCOVERED_COST_BITS = 4;
enum {
    MOST_ROWS = 48, /* that are searched; the rule is then tried on all */
    MOST_COLUMNS = 512,
    MOST_STILL_END_BITS = 3, /* of a check, after the last column that changes */
    UNCOVERED_BITS = 8,      /* of flags, that may lie between a check and what it covers */
    NARROWEST_CRC = 3,
    WIDEST_CHECK = 16,
    WIDEST_COPY = 32
};

typedef struct {
    const bit_table *table;
    bit_string rows[MOST_ROWS]; /* all different */
    size_t count;
    size_t first, end;                   /* the columns that every message has */
    size_t first_changing, changing_end; /* within those */
    uint64_t flips[MOST_COLUMNS];        /* a bit for each row that differs from the first */
    uint16_t places[MOST_COLUMNS];       /* 0, 1, 2... */
    size_t uncovered;                    /* bits before the checks that are being tried */
    checksum best;
} search;

static void read_row(const search *self, size_t row, bit_string *bits)
{
    for (bits->count = 0; bits->count < self->end; bits->count++) {
        bits->at[bits->count] =
            bits->count >= self->first && self->table->rows[row][bits->count] == '1';
    }
}

static void gather(search *self)
{
    const bit_table *table = self->table;
    self->end = LESSER(table->width, (size_t)MOST_COLUMNS);
    for (size_t row = 0; row < table->count; row++) {
        while (self->first < self->end && table->rows[row][self->first] == ' ') {
            self->first++;
        }
        while (self->first < self->end && table->rows[row][self->end - 1] == ' ') {
            self->end--;
        }
    }
    for (size_t row = 0; row < table->count && self->count < MOST_ROWS; row++) {
        read_row(self, row, &self->rows[self->count]);
        size_t same = 0;
        while (memcmp(self->rows[same].at, self->rows[self->count].at, self->end) != 0) {
            same++;
        }
        self->count += same == self->count;
    }
    self->first_changing = self->end;
    for (size_t column = 0; column < self->end; column++) {
        self->places[column] = (uint16_t)column;
        for (size_t row = 1; row < self->count; row++) {
            self->flips[column] |=
                (uint64_t)(self->rows[row].at[column] != self->rows[0].at[column]) << row;
        }
        if (self->flips[column]) {
            self->first_changing = LESSER(self->first_changing, column);
            self->changing_end = column + 1;
        }
    }
}

static double evidence_bits(const search *self, const checksum *tried)
{
    uint64_t basis[MOST_ROWS];
    size_t rank = 0;
    for (size_t column = tried->over_first; column < tried->over_first + tried->over_count;
         column++) {
        uint64_t rest = self->flips[column];
        for (size_t i = 0; i < rank; i++) {
            rest = LESSER(rest, rest ^ basis[i]);
        }
        if (rest) {
            basis[rank++] = rest;
        }
    }
    size_t changing = 0;
    for (size_t i = 0; i < tried->at_count; i++) {
        changing += self->flips[tried->at_first + i] != 0;
    }
    return (double)(rank * changing);
}

static check_rule rule_of(const search *self, const checksum *tried)
{
    return (check_rule){.type = tried->type,
                        .over = {self->places + tried->over_first, tried->over_count, 0},
                        .at = {self->places + tried->at_first, tried->at_count, 0},
                        .poly = tried->poly,
                        .init = tried->init,
                        .xor_out = tried->xor_out,
                        .reflect = tried->reflect};
}

static bool holds_in(const search *self, const checksum *tried, const bit_string *bits)
{
    const check_rule rule = rule_of(self, tried);
    size_t checked_bits;
    return checks_run(&rule, bits, &checked_bits) == FOBRX_CHECK_OK;
}

static void offer(search *self, const checksum *tried)
{
    bool holds = tried->odds_bits >= self->best.odds_bits;
    for (size_t row = self->count; holds && row-- > 0;) {
        holds = holds_in(self, tried, &self->rows[row]);
    }
    for (size_t row = 0; holds && row < self->table->count; row++) {
        bit_string bits;
        read_row(self, row, &bits);
        holds = holds_in(self, tried, &bits);
    }
    if (holds && tried->odds_bits > self->best.odds_bits) {
        self->best = *tried;
    } else if (holds) {
        self->best.has_rival = true;
    }
}

/* What the first message's check differs by from the rule's. */
static uint64_t residue(const search *self, const checksum *tried)
{
    const check_rule rule = rule_of(self, tried);
    return check_value(&rule, self->rows) ^ choice_value(self->rows, rule.at, 0, rule.at.count);
}

/* The bits before a check, in as many whole words as there are. */
static checksum placed(const search *self, check_type type, size_t width, size_t end, bool reflect)
{
    const size_t word_bits = reflect && (type == CHECK_CRC || width < 8) ? 8
                             : type == CHECK_CRC                         ? 1
                                                                         : width;
    const size_t over_end = end - width - self->uncovered;
    const size_t over_count = (over_end - self->first) / word_bits * word_bits;
    checksum tried = {type,  over_end - over_count, over_count, end - width,
                      width, .reflect = reflect};
    tried.odds_bits = evidence_bits(self, &tried) - (end % 4 ? ODD_PLACE_COST_BITS : 0) -
                      (self->uncovered ? UNCOVERED_COST_BITS : 0);
    return tried;
}

static void try_totals(search *self, size_t width, size_t end)
{
    checksum tried = placed(self, width == 1 ? CHECK_PARITY : CHECK_XOR, width, end, false);
    tried.odds_bits -= width == 1 ? PARITY_COST_BITS : TOTAL_COST_BITS;
    tried.init = residue(self, &tried);
    offer(self, &tried);
    for (unsigned way = 0; way < (width == 8 ? 4 : 2) && width >= 4; way++) {
        tried = placed(self, CHECK_SUM, width, end, way >= 2);
        tried.odds_bits -= TOTAL_COST_BITS;
        tried.xor_out = way % 2 ? low_bits(width) : 0;
        /* A bit of `init` changes no lower bit of the sum, so they are settled from the lowest. */
        for (size_t weight = 0; weight < width; weight++) {
            const size_t shown = tried.reflect ? width - 1 - weight : weight;
            tried.init |= (residue(self, &tried) >> shown & 1U) << weight;
        }
        offer(self, &tried);
    }
}

/* Polynomials over GF(2), highest power first, without leading zeros. */
static void trim(bit_string *poly)
{
    const uint8_t *top = memchr(poly->at, 1, poly->count);
    const size_t zeros = top ? (size_t)(top - poly->at) : poly->count;
    poly->count -= zeros;
    memmove(poly->at, poly->at + zeros, poly->count);
}

static void reduce(bit_string *poly, const bit_string *divisor)
{
    for (size_t at = 0; at + divisor->count <= poly->count; at++) {
        for (size_t i = poly->at[at] ? divisor->count : 0; i-- > 0;) {
            poly->at[at + i] ^= divisor->at[i];
        }
    }
    trim(poly);
}

/* A CRC's polynomial divides the difference of any two messages, and so their common divisor. */
static void common_divisor(const search *self, const checksum *tried, bit_string *common)
{
    common->count = 0;
    for (size_t row = 1; row < self->count && common->count != 1; row++) {
        bit_string other = {.count = tried->over_count + tried->at_count};
        for (size_t i = 0; i < other.count; i++) {
            const size_t turned =
                i < tried->over_count ? i ^ 7U : other.count - 1 - (i - tried->over_count);
            const size_t first = tried->over_first + (i < tried->over_count ? 0 : self->uncovered);
            other.at[i] = self->flips[first + (tried->reflect ? turned : i)] >> row & 1U;
        }
        for (trim(&other); other.count > 0;) {
            bit_string rest = *common;
            reduce(&rest, &other);
            *common = other;
            other = rest;
        }
    }
}

static bool divides(uint64_t poly, size_t width, const bit_string *common)
{
    uint64_t rest = 0;
    for (size_t at = 0; at < common->count; at++) {
        rest = rest << 1 | common->at[at];
        rest ^= rest >> width ? poly | (uint64_t)1 << width : 0;
    }
    return rest == 0;
}

/* Bits that never change only add a constant. A start that needs none is likely the true one. */
static void choose_start(const search *self, checksum *tried)
{
    const size_t step = tried->reflect ? 8 : 4;
    for (size_t skipped = 0;
         tried->over_first + skipped <= self->first_changing && skipped < tried->over_count;
         skipped += step) {
        for (unsigned ones = 0; ones < 2; ones++) {
            checksum plain = *tried;
            plain.over_first += skipped;
            plain.over_count -= skipped;
            plain.init = ones ? low_bits(plain.at_count) : 0;
            if (residue(self, &plain) == 0) {
                *tried = plain;
                return;
            }
        }
    }
    tried->xor_out = residue(self, tried);
}

static void try_crcs(search *self, size_t width, size_t end, bool reflect)
{
    checksum shape = placed(self, CHECK_CRC, width, end, reflect);
    shape.odds_bits -= CRC_COST_BITS + (double)(width - 1);
    if (shape.odds_bits < self->best.odds_bits) {
        return;
    }
    bit_string common;
    common_divisor(self, &shape, &common);
    for (shape.poly = 1; common.count > width && shape.poly <= low_bits(width); shape.poly += 2) {
        if (divides(shape.poly, width, &common)) {
            checksum tried = shape;
            choose_start(self, &tried);
            offer(self, &tried);
        }
    }
}

static void try_copies(search *self, size_t width)
{
    for (size_t first = self->first; first + 2 * width <= self->end; first++) {
        const uint8_t *word = self->rows[0].at + first;
        checksum tried = {word[0] == word[width] ? CHECK_REPEAT : CHECK_COMPLEMENT,
                          first,
                          width,
                          first + width,
                          width,
                          .reflect = false};
        const double evidence = evidence_bits(self, &tried);
        /* A copy has no constant to fix, so the first message counts too, unless it is blank. */
        const bool telling = evidence > 0 && memchr(word, !word[0], width);
        tried.odds_bits = evidence + (telling ? (double)width : 0) - COPY_COST_BITS -
                          ODD_PLACE_COST_BITS * ((first % 4 != 0) + (width % 4 != 0));
        offer(self, &tried);

        /* A copy XORed with a constant, which is then often the serial. */
        tried.type = CHECK_XOR;
        tried.odds_bits -= (telling ? (double)width : 0) + 1;
        tried.init = residue(self, &tried);
        offer(self, &tried);
    }
}

static void try_final_checks(search *self, size_t uncovered)
{
    self->uncovered = uncovered;
    const size_t last_end = LESSER(self->end, self->changing_end + MOST_STILL_END_BITS);
    for (size_t width = 1; width <= WIDEST_CHECK; width++) {
        for (size_t end = GREATER(self->changing_end, self->first_changing + uncovered + width + 1);
             end <= last_end; end++) {
            if ((width & (width - 1)) == 0) {
                try_totals(self, width, end);
            }
            for (unsigned reflect = 0; width >= NARROWEST_CRC && reflect < 2; reflect++) {
                try_crcs(self, width, end, reflect);
            }
        }
    }
}

bool checksum_find(const bit_table *table, checksum *found)
{
    search *self = calloc(1, sizeof *self);
    if (!self) {
        return false;
    }
    self->table = table;
    self->best.odds_bits = LEAST_ODDS_BITS;
    gather(self);
    for (size_t width = 4; self->count > 2 && width <= WIDEST_COPY; width++) {
        try_copies(self, width);
    }
    if (self->count > 2) {
        try_final_checks(self, 0);
        try_final_checks(self, UNCOVERED_BITS);
    }
    *found = self->best;
    free(self);
    return found->at_count > 0;
}

void checksum_describe(const checksum *found, char text[CHECKSUM_TEXT_SIZE])
{
    int used = snprintf(text, CHECKSUM_TEXT_SIZE, "{type: %s, over: %zu-%zu, at: %zu",
                        check_type_names[found->type], found->over_first,
                        found->over_first + found->over_count - 1, found->at_first);
    if (found->at_count > 1) {
        used += snprintf(text + used, CHECKSUM_TEXT_SIZE - (size_t)used, "-%zu",
                         found->at_first + found->at_count - 1);
    }
    const char *const names[] = {"poly", "init", "xor_out"};
    const uint64_t values[] = {found->poly, found->init, found->xor_out};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (values[i]) {
            used += snprintf(text + used, CHECKSUM_TEXT_SIZE - (size_t)used, ", %s: 0x%02x",
                             names[i], (unsigned)values[i]);
        }
    }
    snprintf(text + used, CHECKSUM_TEXT_SIZE - (size_t)used, "%s}",
             found->reflect ? ", reflect: true" : "");
}
