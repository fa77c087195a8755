/* Measures in and out of JSON, where null stands for NaN. */
#ifndef FOBRX_INSPECT_VALUES_H
#define FOBRX_INSPECT_VALUES_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>

static inline json_t *json_rounded(double value, int decimals)
{
    const double scale = pow(10, decimals);
    const double steps = round(value * scale) + 0.0; /* adding zero turns -0.0 into 0.0 */
    if (!(fabs(steps) < 1e18)) {
        return json_null();
    }
    return decimals > 0 ? json_real(steps / scale) : json_integer((json_int_t)steps);
}

static inline double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Empty where there is none. */
static inline const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline bool flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* Takes over `value`. If that fails, frees the array and returns null; null stays null. */
static inline json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

static inline const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

#endif
