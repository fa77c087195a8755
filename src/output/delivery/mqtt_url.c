#include "output/delivery/mqtt_url.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define USUAL_FORM "mqtt:// or mqtts://[USER@]HOST[:PORT][/PREFIX]"

enum {
    PLAIN_PORT = 1883,
    TLS_PORT = 8883,
    HIGHEST_PORT = 65535
};

static bool copy_part(char part[MQTT_PART_SIZE], const char *text, size_t length)
{
    if (length == 0 || length >= MQTT_PART_SIZE) {
        return false;
    }
    snprintf(part, MQTT_PART_SIZE, "%.*s", (int)length, text);
    return true;
}

static bool has_only(const char *text, const char *punctuation)
{
    while (*text && (isalnum((unsigned char)*text) || strchr(punctuation, *text))) {
        text++;
    }
    return !*text;
}

bool mqtt_prefix_is_valid(const char *prefix)
{
    const size_t length = strlen(prefix);
    return length > 0 && length < MQTT_PART_SIZE && has_only(prefix, "-_./") && prefix[0] != '/' &&
           prefix[length - 1] != '/';
}

static const char *parse_prefix(const char *path, mqtt_url *url)
{
    path += strspn(path, "/");
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/') {
        length--;
    }
    return length == 0 ||
                   (copy_part(url->prefix, path, length) && mqtt_prefix_is_valid(url->prefix))
               ? NULL
               : "a prefix of up to 255 letters, digits and - _ . /";
}

static const char *parse_address(const char *text, mqtt_url *url)
{
    const bool bracketed = text[0] == '[';
    text += bracketed;
    const size_t length = strcspn(text, bracketed ? "]" : ":/");
    if (!copy_part(url->host, text, length) || !has_only(url->host, "-_.:%") ||
        (bracketed && text[length] != ']')) {
        return USUAL_FORM;
    }
    text += length + bracketed;
    if (*text == ':') {
        char *end;
        const long port = strtol(text + 1, &end, 10);
        if (!isdigit((unsigned char)text[1]) || port < 1 || port > HIGHEST_PORT) {
            return "a port from 1 to 65535 (an IPv6 address goes in brackets)";
        }
        url->port = (int)port;
        text = end;
    }
    return *text && *text != '/' ? USUAL_FORM : parse_prefix(text, url);
}

const char *mqtt_url_parse(const char *text, mqtt_url *url)
{
    const bool tls = strncasecmp(text, "mqtts://", strlen("mqtts://")) == 0;
    if (!tls && strncasecmp(text, "mqtt://", strlen("mqtt://")) != 0) {
        return USUAL_FORM;
    }
    *url = (mqtt_url){.tls = tls, .port = tls ? TLS_PORT : PLAIN_PORT, .prefix = "fobrx"};
    text += strlen("mqtt://") + tls;
    const char *at_sign = strrchr(text, '@');
    if (!at_sign) {
        return parse_address(text, url);
    }
    if (memchr(text, ':', (size_t)(at_sign - text))) {
        return "no password, which goes in FOBRX_MQTT_PASSWORD or the configuration's "
               "mqtt-password";
    }
    return copy_part(url->user, text, (size_t)(at_sign - text)) ? parse_address(at_sign + 1, url)
                                                                : USUAL_FORM;
}
