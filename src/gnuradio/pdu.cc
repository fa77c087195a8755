#include "pdu.h"

#include <memory>
#include <new>
#include <vector>

#include "output/json.h"

namespace gr::fobrx
{
namespace
{

pmt::pmt_t to_pmt(json_t *value);

pmt::pmt_t to_dict(json_t *object)
{
    std::vector<const char *> keys;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        keys.push_back(json_object_iter_key(at));
    }
    // dict_add prepends, and Message Debug should show the keys in JSON's order.
    pmt::pmt_t dict = pmt::make_dict();
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
        dict = pmt::dict_add(dict, pmt::intern(*key), to_pmt(json_object_get(object, *key)));
    }
    return dict;
}

pmt::pmt_t to_vector(json_t *array)
{
    pmt::pmt_t vector = pmt::make_vector(json_array_size(array), pmt::PMT_NIL);
    for (size_t i = 0; i < json_array_size(array); i++) {
        pmt::vector_set(vector, i, to_pmt(json_array_get(array, i)));
    }
    return vector;
}

// Where long has 32 bits, a frequency in hertz may not fit one.
pmt::pmt_t to_integer(json_int_t value)
{
    auto narrow = static_cast<long>(value);
    return narrow == value ? pmt::from_long(narrow) : pmt::from_double(static_cast<double>(value));
}

pmt::pmt_t to_pmt(json_t *value)
{
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return to_dict(value);
    case JSON_ARRAY:
        return to_vector(value);
    case JSON_STRING:
        return pmt::intern(json_string_value(value));
    case JSON_INTEGER:
        return to_integer(json_integer_value(value));
    case JSON_REAL:
        return pmt::from_double(json_real_value(value));
    case JSON_TRUE:
    case JSON_FALSE:
        return pmt::from_bool(json_is_true(value));
    case JSON_NULL:
        break;
    }
    return pmt::PMT_NIL;
}

} // namespace

pmt::pmt_t record_to_pdu(const fobrx_record &record)
{
    std::unique_ptr<json_t, void (*)(json_t *)> json(record_to_json(&record, nullptr), json_decref);
    if (!json) {
        throw std::bad_alloc();
    }
    return pmt::cons(to_pmt(json.get()), pmt::init_u8vector(record.bit_count, record.bits));
}

} // namespace gr::fobrx
