/* The makes that can be named. */
#ifndef FOBRX_MAKES_REGISTRY_H
#define FOBRX_MAKES_REGISTRY_H

#include "makes/make.h"

/* Of makes that fit equally well the earlier one wins, so the more particular goes first. */
#define EVERY_MAKE(X)                                                                              \
    X(ev1527)                                                                                      \
    X(nice_flo)                                                                                    \
    X(holtek_ht12)                                                                                 \
    X(came)                                                                                        \
    X(cardin_s466)                                                                                 \
    X(dooya)                                                                                       \
    X(faac_slh)                                                                                    \
    X(gate_tx)                                                                                     \
    X(hcs362)                                                                                      \
    X(holtek_ht6)                                                                                  \
    X(honeywell_doorbell)                                                                          \
    X(hormann_hsm)                                                                                 \
    X(intertechno)                                                                                 \
    X(keeloq)                                                                                      \
    X(kia)                                                                                         \
    X(honda)                                                                                       \
    X(linear)                                                                                      \
    X(linear_delta3)                                                                               \
    X(marantec)                                                                                    \
    X(megacode)                                                                                    \
    X(nice_flor_s)                                                                                 \
    X(smc5326)                                                                                     \
    X(somfy_rts)                                                                                   \
    X(x10)

#define DECLARE_MAKE(id) extern const make make_##id;
EVERY_MAKE(DECLARE_MAKE)

#define NUMBER_MAKE(id) MAKE_INDEX_##id,
enum {
    EVERY_MAKE(NUMBER_MAKE) MAKE_COUNT
};

extern const make *const registered_makes[MAKE_COUNT];

#endif
