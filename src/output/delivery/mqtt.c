/* Each connection is a new libmosquitto client, since an old one would send what it still holds,
 * however late. What is sent cannot be called back, so one parcel is under way at a time, and only
 * to a broker that has just answered. */
#include "output/delivery/mqtt.h"

#include <errno.h>
#include <math.h>
#include <mosquitto.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define FIRST_RETRY_S 0.25
#define LONGEST_RETRY_S 4.0 /* well within the life of an event */
#define ANSWER_S 10.0       /* for the broker to take a connection or an announcement */
#define PROBE_S 5.0 /* to show that it is there; leaves a parcel time for a new connection */
#define JUST_ANSWERED_S 0.05
#define LEAST_ANSWER_S 1.0 /* for a parcel that set out near the end of its life, or a farewell */

enum {
    KEEPALIVE_S = 30,
    TURN_MS = 50,
    AT_LEAST_ONCE = 1,
    TOPIC_SIZE = 2048,
    REASON_SIZE = 512
};

typedef struct {
    mqtt_url url;
    char *password;
    char *ca_path;
    json_t *announcements;
    char *birth_topic;
    char *withdrawn_filter;
    char name[2 * MQTT_PART_SIZE];
    char status_topic[2 * MQTT_PART_SIZE];
    char client_id[sizeof "fobrx-ffffffffffffffff"];
    outbox *box;
    parcel *next_up; /* taken, and not yet sent */
    char told_reason[REASON_SIZE];

    /* The connection at hand. */
    struct mosquitto *client;
    bool accepted;
    bool leaving;
    /* libmosquitto holds a lock during a callback, so those only note what is to be sent. */
    bool subscription_due;
    bool announcement_due;
    json_t *withdrawals_due;
    size_t unanswered;
    double answered_s;
    double answer_due_s;
    parcel *under_way;
    int under_way_id;
    char reason[REASON_SIZE]; /* why it failed; the first is the most telling */
} publisher;

static void fail(publisher *self, const char *reason)
{
    if (!self->reason[0]) {
        snprintf(self->reason, sizeof self->reason, "%s", reason);
    }
}

static void check(publisher *self, int result)
{
    if (result == MOSQ_ERR_EAI) {
        fail(self, "its name is not known");
    } else if (result == MOSQ_ERR_CONN_LOST && !self->accepted) {
        fail(self, "it hung up; check the port, and whether it takes mqtt:// or mqtts://");
    } else if (result != MOSQ_ERR_SUCCESS) {
        fail(self, mosquitto_strerror(result));
    }
}

static void publish(publisher *self, const char *topic, const char *text, bool retain, int *id)
{
    check(self, mosquitto_publish(self->client, id, topic, (int)strlen(text), text, AT_LEAST_ONCE,
                                  retain));
    if (self->unanswered++ == 0) {
        self->answer_due_s = outbox_clock_s() + ANSWER_S;
    }
}

static void announce(publisher *self)
{
    const char *topic;
    json_t *payload;
    json_object_foreach(self->announcements, topic, payload)
    {
        publish(self, topic, json_string_value(payload), true, NULL);
    }
    publish(self, self->status_topic, "online", true, NULL);
}

static void subscribe(publisher *self, const char *filter)
{
    if (filter) {
        check(self, mosquitto_subscribe(self->client, NULL, filter, 0));
    }
}

static void send_what_is_due(publisher *self)
{
    if (self->subscription_due) {
        subscribe(self, self->withdrawn_filter);
        subscribe(self, self->birth_topic);
        subscribe(self, self->status_topic);
    }
    if (self->announcement_due) {
        announce(self);
    }
    for (size_t i = 0; i < json_array_size(self->withdrawals_due); i++) {
        publish(self, json_string_value(json_array_get(self->withdrawals_due, i)), "", true, NULL);
    }
    self->subscription_due = self->announcement_due = false;
    json_array_clear(self->withdrawals_due);
}

static void on_connect(struct mosquitto *client, void *user, int refusal)
{
    (void)client;
    enum {
        BAD_CREDENTIALS = 4,
        NOT_AUTHORISED = 5
    };
    publisher *self = user;
    if (refusal == BAD_CREDENTIALS || refusal == NOT_AUTHORISED) {
        fail(self, !self->url.user[0] ? "it wants a user name, as in mqtt://USER@HOST"
                   : self->password   ? "it refused the user name or the password"
                                      : "it refused the user name without a password; set "
                                        "FOBRX_MQTT_PASSWORD, or mqtt-password in the configuration");
    } else if (refusal) {
        fail(self, mosquitto_connack_string(refusal));
    } else {
        self->accepted = true;
        self->told_reason[0] = '\0';
        outbox_set_stalled(self->box, false);
        outbox_set_error(self->box, 0);
        outbox_say(self->box, false, "publishing to %s", self->name);
        self->subscription_due = self->announcement_due = true;
    }
}

static void on_answer(struct mosquitto *client, void *user, int id)
{
    (void)client;
    publisher *self = user;
    self->unanswered -= self->unanswered > 0;
    self->answered_s = outbox_clock_s();
    if (self->under_way && id == self->under_way_id) {
        outbox_settle(self->box, self->under_way, true);
        self->under_way = NULL;
    }
    if (!self->under_way && !self->leaving) {
        self->answer_due_s = outbox_clock_s() + ANSWER_S;
    }
}

static bool says(const struct mosquitto_message *message, const char *topic, const char *text)
{
    return topic && strcmp(message->topic, topic) == 0 &&
           (size_t)message->payloadlen == strlen(text) &&
           memcmp(message->payload, text, strlen(text)) == 0;
}

static bool is_withdrawn(const publisher *self, const char *topic)
{
    bool covered = false;
    if (self->withdrawn_filter) {
        mosquitto_topic_matches_sub(self->withdrawn_filter, topic, &covered);
    }
    return covered && !json_object_get(self->announcements, topic);
}

static void on_message(struct mosquitto *client, void *user,
                       const struct mosquitto_message *message)
{
    (void)client;
    publisher *self = user;
    if (self->leaving) {
        return;
    }
    if (message->retain) {
        if (is_withdrawn(self, message->topic)) {
            json_array_append_new(self->withdrawals_due, json_string(message->topic));
        }
    } else if (says(message, self->birth_topic, "online") ||
               /* The will of a run that lost its power, or the farewell of a trial beside us. */
               says(message, self->status_topic, "offline")) {
        self->announcement_due = true;
    }
}

/* Only the log says why TLS failed. */
static void on_log(struct mosquitto *client, void *user, int level, const char *text)
{
    (void)client;
    if (level != MOSQ_LOG_ERR) {
        return;
    }
    if (strstr(text, "host name verification failed")) {
        fail(user, "its certificate is for another host name");
    } else if (strstr(text, "certificate verify failed")) {
        fail(user, "its certificate has expired or is not trusted; --mqtt-ca names the authority "
                   "that signed it");
    } else if (!((publisher *)user)->accepted &&
               (strstr(text, "unexpected eof") || strstr(text, "wrong version"))) {
        check(user, MOSQ_ERR_CONN_LOST);
    } else {
        fail(user, text);
    }
}

static void connect_client(publisher *self)
{
    struct mosquitto *client = self->client;
    mosquitto_connect_callback_set(client, on_connect);
    mosquitto_publish_callback_set(client, on_answer);
    mosquitto_unsubscribe_callback_set(client, on_answer);
    mosquitto_message_callback_set(client, on_message);
    mosquitto_log_callback_set(client, on_log);
    mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    check(self, mosquitto_will_set(client, self->status_topic, (int)strlen("offline"), "offline",
                                   AT_LEAST_ONCE, true));
    if (self->url.user[0]) {
        check(self, mosquitto_username_pw_set(client, self->url.user, self->password));
    }
    if (self->url.tls) {
        check(self, self->ca_path ? mosquitto_tls_set(client, self->ca_path, NULL, NULL, NULL, NULL)
                                  : mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1));
    }
    if (!self->reason[0]) {
        check(self, mosquitto_connect(client, self->url.host, self->url.port, KEEPALIVE_S));
    }
    self->answer_due_s = outbox_clock_s() + ANSWER_S;
}

/* libmosquitto has no call for a ping. Giving up a filter that was never taken does as well. */
static void probe(publisher *self)
{
    check(self, mosquitto_unsubscribe(self->client, NULL, self->url.prefix));
    self->unanswered++;
    self->answer_due_s = outbox_clock_s() + PROBE_S;
}

static void send_next(publisher *self)
{
    parcel *next = self->next_up ? self->next_up : outbox_take(self->box, TURN_MS * 1e-3);
    const bool probed = self->next_up != NULL;
    self->next_up = NULL;
    if (!next) {
        return;
    }
    if (outbox_clock_s() - next->born_s > MQTT_OLDEST_S) {
        outbox_settle(self->box, next, false);
    } else if (!probed && outbox_clock_s() - self->answered_s > JUST_ANSWERED_S) {
        self->next_up = next;
        probe(self);
    } else {
        char topic[TOPIC_SIZE];
        snprintf(topic, sizeof topic, "%s/%s", self->url.prefix, next->topic);
        self->under_way = next;
        publish(self, topic, next->text, false, &self->under_way_id);
        self->answer_due_s = fmax(next->born_s + MQTT_OLDEST_S, outbox_clock_s() + LEAST_ANSWER_S);
    }
}

static bool is_waiting(const publisher *self)
{
    return !self->accepted || self->unanswered > 0;
}

static void converse(publisher *self)
{
    while (!self->reason[0]) {
        if (is_waiting(self)) {
            if (outbox_clock_s() > self->answer_due_s) {
                fail(self, "it does not answer");
            }
        } else if (self->leaving) {
            mosquitto_disconnect(self->client);
            return;
        } else if (outbox_is_done(self->box)) {
            self->leaving = true;
            publish(self, self->status_topic, "offline", true, NULL);
            self->answer_due_s = outbox_clock_s() + LEAST_ANSWER_S;
        } else {
            send_next(self);
        }
        check(self, mosquitto_loop(self->client, is_waiting(self) ? TURN_MS : 0, 1));
        send_what_is_due(self);
    }
}

/* Returns at the end of the connection, with `reason` set if it failed. */
static void run_connection(publisher *self)
{
    self->accepted = self->leaving = false;
    self->unanswered = 0;
    self->reason[0] = '\0';
    self->client = mosquitto_new(self->client_id, true, self);
    if (!self->client) {
        fail(self, strerror(errno));
        return;
    }
    connect_client(self);
    converse(self);
    if (self->under_way) {
        /* A plain close would leave the kernel to deliver it whenever the network is back. */
        const struct linger discard = {.l_onoff = 1, .l_linger = 0};
        setsockopt(mosquitto_socket(self->client), SOL_SOCKET, SO_LINGER, &discard, sizeof discard);
        outbox_settle(self->box, self->under_way, false);
        self->under_way = NULL;
    }
    mosquitto_destroy(self->client);
}

static void tell_failure(publisher *self)
{
    outbox_set_stalled(self->box, true);
    outbox_set_error(self->box, ENOTCONN);
    if (strcmp(self->reason, self->told_reason) != 0) {
        outbox_say(self->box, true, "%s %s: %s", self->accepted ? "lost" : "cannot connect to",
                   self->name, self->reason);
        memcpy(self->told_reason, self->reason, sizeof self->reason);
    }
}

static void work(outbox *box, void *worker)
{
    publisher *self = worker;
    self->box = box;
    double retry_s = FIRST_RETRY_S;
    do {
        const double began_s = outbox_clock_s();
        run_connection(self);
        if (self->leaving) {
            return;
        }
        tell_failure(self);
        const bool lasted = self->accepted && outbox_clock_s() - began_s > retry_s;
        retry_s = lasted ? FIRST_RETRY_S : retry_s;
        for (const double until_s = outbox_clock_s() + retry_s;
             outbox_clock_s() < until_s && !outbox_is_closing(box);) {
            outbox_drop_older_than(box, MQTT_OLDEST_S);
            poll(NULL, 0, TURN_MS);
        }
        retry_s = fmin(2 * retry_s, LONGEST_RETRY_S);
    } while (!outbox_is_closing(box));
}

static void free_publisher(void *worker)
{
    publisher *self = worker;
    free(self->next_up);
    free(self->password);
    free(self->ca_path);
    json_decref(self->announcements);
    json_decref(self->withdrawals_due);
    free(self->birth_topic);
    free(self->withdrawn_filter);
    free(self);
    mosquitto_lib_cleanup();
}

static bool copy_text(char **copy, const char *text)
{
    *copy = text ? strdup(text) : NULL;
    return *copy || !text;
}

outbox *mqtt_start(const mqtt_settings *settings, const outbox_manners *manners)
{
    publisher *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    mosquitto_lib_init();
    const mqtt_url *url = &settings->url;
    self->url = *url;
    snprintf(self->name, sizeof self->name,
             strchr(url->host, ':') ? "the broker [%s]:%d" : "the broker %s:%d", url->host,
             url->port);
    snprintf(self->status_topic, sizeof self->status_topic, "%s/status", url->prefix);
    /* The same in each connection, so that the broker ends a dead one; but no other run's. */
    snprintf(self->client_id, sizeof self->client_id, "fobrx-%08x%08x", (unsigned)getpid(),
             (unsigned)(fmod(outbox_clock_s(), 1) * 1e9));
    self->announcements = json_deep_copy(settings->announcements);
    self->withdrawals_due = json_array();
    if (!self->withdrawals_due || (settings->announcements && !self->announcements) ||
        !copy_text(&self->password, settings->password) ||
        !copy_text(&self->ca_path, settings->ca_path) ||
        !copy_text(&self->birth_topic, settings->birth_topic) ||
        !copy_text(&self->withdrawn_filter, settings->withdrawn_filter)) {
        free_publisher(self);
        return NULL;
    }
    return outbox_start(&(outbox_job){work, free_publisher, self}, manners);
}
