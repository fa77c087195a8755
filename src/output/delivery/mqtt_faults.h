/* What libmosquitto reports, as phrases that follow the broker's name and say what to do. */
#ifndef FOBRX_OUTPUT_DELIVERY_MQTT_FAULTS_H
#define FOBRX_OUTPUT_DELIVERY_MQTT_FAULTS_H

#include <stdbool.h>

#define MQTT_NO_ANSWER "it does not answer"

/* For a result other than MOSQ_ERR_SUCCESS, while errno still belongs to it. `accepted` is whether
 * the broker had accepted the connection. */
const char *mqtt_describe_result(int result, bool accepted);

/* For a CONNACK that refuses, of MQTT 5 or 3.1.1. */
const char *mqtt_describe_refusal(int code, bool has_user, bool has_password);

/* For an error in libmosquitto's log, which alone says why TLS failed. May return `text`. */
const char *mqtt_describe_log_error(const char *text, bool accepted);

#endif
