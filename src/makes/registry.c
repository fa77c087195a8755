#include "makes/registry.h"

#define LIST_MAKE(id) &make_##id,
const make *const registered_makes[MAKE_COUNT] = {EVERY_MAKE(LIST_MAKE)};
