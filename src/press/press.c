#include "press/press.h"

#include "linecode/score.h"
#include "linecode/tuning.h"
#include "press/pattern.h"
#include "press/tuning.h"
#include "support/numeric.h"

/* A bit for each message that is taken to have been sent. */
typedef uint32_t sent_set;

typedef struct {
    const message *const *heard;
    size_t count;
    float alone_nats[MOST_PRESS_MESSAGES];                   /* to believe each as it stands */
    kinship kin[MOST_PRESS_MESSAGES][MOST_PRESS_MESSAGES];   /* of the first to the second */
    bool together[MOST_PRESS_MESSAGES][MOST_PRESS_MESSAGES]; /* from one emitter */
    double emitter_dbfs[MOST_PRESS_MESSAGES]; /* of the loudest from the same emitter */
    sent_set colliders[MOST_PRESS_MESSAGES];  /* whose overlap each could be */
} press;

static sent_set only(size_t index)
{
    return (sent_set)1 << index;
}

static bool outranks(const press *self, size_t one, size_t other)
{
    return self->emitter_dbfs[one] != self->emitter_dbfs[other]
               ? self->emitter_dbfs[one] > self->emitter_dbfs[other]
               : self->heard[one]->evidence > self->heard[other]->evidence;
}

/* To state a message from another, which may be a member or not. The very same frames again share
 * the fate of the first, at no cost. */
static float damage_nats(const press *self, sent_set sent, size_t index, size_t model)
{
    const kinship *kin = &self->kin[index][model];
    return kin->is_same && !(sent & only(model)) ? kin->own_nats : kin->repeat_nats;
}

/* What explains a message best; `count` if nothing can. That may be one that is damaged itself, as
 * an image has pieces. It must then outrank it, so that each chain ends at a member. */
static size_t model_of(const press *self, sent_set sent, size_t index)
{
    size_t model = self->count;
    float least = INFINITY;
    for (size_t other = 0; other < self->count; other++) {
        const bool may_explain = (sent & only(other)) || outranks(self, other, index);
        if (may_explain && damage_nats(self, sent, index, other) < least) {
            least = damage_nats(self, sent, index, other);
            model = other;
        }
    }
    return model;
}

/* An emitter's first message is free, and each further one is stated from an earlier member. */
static float member_nats(const press *self, sent_set sent, size_t index)
{
    float least = INFINITY;
    bool first = true;
    for (size_t other = 0; other < index; other++) {
        if (!(sent & only(other))) {
            continue;
        }
        const float nats =
            fmaxf(self->kin[index][other].own_nats, self->kin[other][index].own_nats);
        if (isinf(nats)) {
            return INFINITY;
        }
        first &= !self->together[index][other];
        least = self->together[index][other] || nats < 0 ? fminf(least, nats) : least;
    }
    return self->alone_nats[index] + (first ? fminf(least, 0) : least);
}

/* Where one fob starts before another of its kind has ended, their frames splice, and alike in
 * every repeat. If both were sent, the garbage and its repeats need no other cause. */
static float collision_nats(const press *self, sent_set sent, size_t index)
{
    const sent_set pair = self->colliders[index];
    return pair && (sent & pair) == pair ? SYSTEMATIC_NATS + MOST_GARBLE_NATS : 0;
}

static float description_nats(const press *self, sent_set sent)
{
    float nats = 0;
    for (size_t index = 0; index < self->count; index++) {
        if (sent & only(index)) {
            nats += member_nats(self, sent, index);
        } else {
            const size_t model = model_of(self, sent, index);
            nats += model < self->count
                        ? damage_nats(self, sent, index, model) - collision_nats(self, sent, index)
                        : IMPOSSIBLE_NATS;
        }
    }
    return nats;
}

/* Adds, removes or exchanges one member at a time, while that shortens the description. */
static sent_set descend(const press *self, sent_set best)
{
    float least = description_nats(self, best);
    for (sent_set before = ~best; before != best;) {
        before = best;
        for (size_t one = 0; one < self->count; one++) {
            for (size_t other = 0; other <= one; other++) {
                const sent_set tried = best ^ (only(one) | only(other));
                const bool exchange = !(best & only(one)) != !(best & only(other));
                const float nats = one == other || exchange ? description_nats(self, tried) : least;
                if (nats < least) {
                    least = nats;
                    best = tried;
                }
            }
        }
    }
    return best;
}

/* One long piece of garbage can explain two messages, and two damaged frames can vouch for each
 * other. No single step leads away from either, so a second descent starts from all that repeat. */
static sent_set shortest_description(const press *self)
{
    sent_set repeated = 0;
    for (size_t index = 0; index < self->count; index++) {
        repeated |= self->heard[index]->frames > 1 ? only(index) : 0;
    }
    const sent_set one = descend(self, 0);
    const sent_set other = repeated && repeated != one ? descend(self, repeated) : one;
    return description_nats(self, other) < description_nats(self, one) ? other : one;
}

/* How much likelier a member is a message of its own than a repeat of another member, whatever
 * scraps it would help to explain. */
static float lead_nats(const press *self, sent_set sent, size_t index)
{
    float own_nats = 0;
    float repeat_nats = INFINITY;
    for (size_t other = 0; other < self->count; other++) {
        const kinship *kin = &self->kin[index][other];
        if (other != index && (sent & only(other))) {
            own_nats = fminf(own_nats, kin->own_nats);
            repeat_nats = fminf(repeat_nats, kin->repeat_nats);
        }
    }
    return repeat_nats - own_nats;
}

static double chance_sent(const press *self, sent_set sent, size_t index)
{
    const float least = description_nats(self, sent);
    double rivals = 0;
    for (size_t other = 0; other < self->count; other++) {
        /* To exchange it for its very copy would change no bit. */
        if (other == index || (!(sent & only(other)) && !self->kin[other][index].is_same)) {
            rivals += expf(least - description_nats(self, sent ^ (only(index) | only(other))));
        }
    }
    return 1 / (1 + fmax(rivals, expf(-lead_nats(self, sent, index))));
}

/* NRZ spells any pulses, so nothing speaks for it but that they keep time. And a frame seldom
 * echoes itself. */
static double misread_odds(const message *sent)
{
    float mark_nats = 0;
    for (size_t at = 0; sent->code.coding == FOBRX_CODING_NRZ && at < sent->count; at++) {
        mark_nats = fmaxf(mark_nats, sent->odds[sent->first + at].mark_nats);
    }
    return MISFIT_NRZ_ODDS * expf(mark_nats - MOST_MARK_NATS) +
           (sent->frames == 1 && pattern_echoes(sent) ? ECHO_ODDS : 0);
}

/* That a message is not itself the largest piece of one that was never heard whole. The more of the
 * emitter's frames are damaged, the likelier that is, until a repeat or a message of the same shape
 * confirms its limits. */
static double chance_whole(const press *self, const press_verdict *verdicts, size_t index,
                           bool let_go)
{
    double damaged = 0;
    size_t frames = 0;
    for (size_t other = 0; other < self->count; other++) {
        const message *near = self->heard[other];
        if (!self->together[index][other]) {
            continue;
        }
        if (verdicts[other].damage != DAMAGE_NONE) {
            /* A piece that reaches beyond it is worse news than one that lies within it. */
            const kinship *kin = &self->kin[other][index];
            const bool is_within = kin->damage == DAMAGE_CUT ||
                                   (kin->damage == DAMAGE_MISREAD && kin->repeat_nats < 0);
            damaged += message_chance_real(near) * (is_within ? 1 : OVERHANG_WEIGHT);
        } else if (other == index ||
                   ((self->kin[index][other].own_nats < 0 || near->count >= TELLING_SYMBOLS) &&
                    message_has_shape_of(near, self->heard[index]))) {
            frames += near->frames;
        }
    }
    const double more = (double)frames - 1;
    const double odds =
        (LONE_PIECE_ODDS + misread_odds(self->heard[index])) * pow(SAME_PIECE_CHANCE, more) +
        PIECE_ODDS_PER_DAMAGE * fmax(damaged - let_go, 0) * pow(SAME_DAMAGE_CHANCE, more);
    return 1 / (1 + odds);
}

/* A sender seldom breaks off its repeats for one frame of something else. */
static bool interrupts(const message *suspect, const message *model)
{
    return suspect->frames == 1 && suspect->whole.start_sample > model->whole.start_sample &&
           suspect->whole.end_sample < model->whole.end_sample;
}

/* Repeats of the suspect's emitter and line code, but of another length. */
static bool may_have_collided(const message *sent, const message *suspect)
{
    return sent->frames > 1 && message_shares_emitter(sent, suspect) &&
           code_resembles(&sent->code, &suspect->code) && !message_has_shape_of(sent, suspect);
}

/* The two best-attested messages of one shape that the suspect lies between; none if there is no
 * such pair. */
static sent_set find_colliders(const press *self, const message *suspect)
{
    sent_set pair = 0;
    float most_nats = 0;
    for (size_t first = 0; first < self->count; first++) {
        const message *before = self->heard[first];
        for (size_t second = first + 1; second < self->count; second++) {
            const message *after = self->heard[second];
            const float nats = fminf(before->evidence, after->evidence);
            if (nats > most_nats && before->whole.end_sample < suspect->whole.start_sample &&
                suspect->whole.end_sample < after->whole.start_sample &&
                may_have_collided(before, suspect) && may_have_collided(after, suspect) &&
                message_has_shape_of(before, after) && !self->kin[second][first].is_same) {
                pair = only(first) | only(second);
                most_nats = nats;
            }
        }
    }
    return pair;
}

static void compare_all(press *self, scratch *pool)
{
    for (size_t index = 0; index < self->count; index++) {
        const message *suspect = self->heard[index];
        self->emitter_dbfs[index] = -INFINITY;
        self->alone_nats[index] = score_code_nats(&suspect->code) / 2 +
                                  (suspect->was_image ? MOST_SAVED_NATS + MOST_SPUR_NATS : 0) -
                                  (float)log(fmax(message_confidence(suspect), LEAST_CHANCE));
        for (size_t other = 0; other < self->count; other++) {
            const message *model = self->heard[other];
            kinship *kin = &self->kin[index][other];
            self->together[index][other] = message_shares_emitter(suspect, model);
            if (self->together[index][other]) {
                self->emitter_dbfs[index] =
                    fmax(self->emitter_dbfs[index], model->measures.level_dbfs);
            }
            *kin = other == index || suspect->is_piece ? (kinship){.repeat_nats = INFINITY}
                                                       : kinship_of(suspect, model, pool);
            kin->repeat_nats -=
                self->together[index][other] && interrupts(suspect, model) ? INTERRUPTION_NATS : 0;
        }
    }
    for (size_t index = 0; index < self->count; index++) {
        self->colliders[index] = find_colliders(self, self->heard[index]);
    }
}

/* Follows the chain of damage to the member at its end, and names the worst on the way. */
static press_verdict verdict_on(const press *self, sent_set sent, size_t index)
{
    press_verdict verdict = {.damage = DAMAGE_NONE, .model = self->count};
    for (size_t at = index; at < self->count && !(sent & only(at)); at = verdict.model) {
        verdict.model = model_of(self, sent, at);
        if (verdict.model < self->count) {
            verdict.damage = GREATER(verdict.damage, self->kin[at][verdict.model].damage);
        }
    }
    return verdict;
}

/* An image is one as a whole: what else it gives while its source is on is no message either. */
static void spread_images(const press *self, press_verdict *verdicts)
{
    for (size_t image = 0; image < self->count; image++) {
        const size_t source = verdicts[image].model;
        for (size_t index = 0;
             verdicts[image].damage == DAMAGE_IMAGE && source < self->count && index < self->count;
             index++) {
            if (verdicts[index].damage == DAMAGE_NONE && self->together[index][image] &&
                !self->together[index][source] && outranks(self, image, index) &&
                self->kin[index][source].repeat_nats <= MOST_SPUR_NATS) {
                verdicts[index] = verdicts[image];
            }
        }
    }
}

void press_resolve(const message *const *heard, size_t count, press_verdict *verdicts,
                   scratch *pool)
{
    press self;
    self.heard = heard;
    self.count = count;
    compare_all(&self, pool);
    const sent_set sent = shortest_description(&self);
    for (size_t index = 0; index < count; index++) {
        verdicts[index] = verdict_on(&self, sent, index);
    }
    spread_images(&self, verdicts);
    for (size_t index = 0; index < count; index++) {
        if ((sent & only(index)) && verdicts[index].damage == DAMAGE_NONE) {
            const double chance = chance_sent(&self, sent, index);
            verdicts[index].chance = chance * chance_whole(&self, verdicts, index, true);
            verdicts[index].chance_so_far = chance * chance_whole(&self, verdicts, index, false);
        }
    }
}
