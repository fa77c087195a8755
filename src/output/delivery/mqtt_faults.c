#include "output/delivery/mqtt_faults.h"

#include <errno.h>
#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <string.h>

const char *mqtt_describe_result(int result, bool accepted)
{
    if (result == MOSQ_ERR_EAI) {
        return "its name is not known";
    }
    if (result == MOSQ_ERR_CONN_LOST && !accepted) {
        return "it hung up; check the port, and whether it takes mqtt:// or mqtts://";
    }
    /* EINTR is the watchdog's timeout. */
    if (result == MOSQ_ERR_KEEPALIVE || (result == MOSQ_ERR_ERRNO && errno == EINTR)) {
        return MQTT_NO_ANSWER;
    }
    return mosquitto_strerror(result);
}

const char *mqtt_describe_refusal(int code, bool has_user, bool has_password)
{
    switch (code) {
    case CONNACK_REFUSED_BAD_USERNAME_PASSWORD:
    case CONNACK_REFUSED_NOT_AUTHORIZED:
    case MQTT_RC_BAD_USERNAME_OR_PASSWORD:
    case MQTT_RC_NOT_AUTHORIZED:
        return !has_user      ? "it wants a user name, as in mqtt://USER@HOST"
               : has_password ? "it refused the user name or the password"
                              : "it refused the user name without a password; set "
                                "FOBRX_MQTT_PASSWORD, or mqtt-password in the configuration";
    default:
        return code >= MQTT_RC_UNSPECIFIED ? mosquitto_reason_string(code)
                                           : mosquitto_connack_string(code);
    }
}

const char *mqtt_describe_log_error(const char *text, bool accepted)
{
    if (strstr(text, "host name verification failed")) {
        return "its certificate is for another host name";
    }
    if (strstr(text, "certificate verify failed")) {
        return "its certificate has expired or is not trusted; --mqtt-ca names the authority that "
               "signed it";
    }
    if (!accepted && (strstr(text, "unexpected eof") || strstr(text, "wrong version"))) {
        return mqtt_describe_result(MOSQ_ERR_CONN_LOST, accepted);
    }
    return text;
}
