/* Each connection is a new libmosquitto client, since an old one would send what it still holds,
 * however late. What is sent cannot be called back, so one message is under way at a time, and only
 * to a broker that has just answered. */
#include "output/delivery/mqtt.h"

#include <errno.h>
#include <math.h>
#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "output/delivery/mqtt_faults.h"
#include "output/delivery/mqtt_presence.h"
#include "output/delivery/watchdog.h"

#define FIRST_RETRY_S 0.25
#define LONGEST_RETRY_S 4.0 /* well within the life of an event */
#define CONNECT_S 3.5       /* for each of the broker's addresses: time for two lost SYNs */
#define ANSWER_S 10.0       /* for the broker to take a connection or an announcement */
#define PROBE_S 5.0 /* to show that it is there; leaves a message time for a new connection */
#define JUST_ANSWERED_S 0.05
#define LEAST_ANSWER_S                                                                             \
    1.0 /* for a message that set out near the end of its life, or a farewell                      \
         */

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
    mqtt_presence presence;
    char name[2 * MQTT_PART_SIZE];
    char client_id[sizeof "fobrx-ffffffffffffffff"];
    outbox *box;
    queued_message *next_up; /* taken, and not yet sent */
    char told_reason[REASON_SIZE];
    json_t *denied_topics; /* those that have had their warning, as keys */

    /* The connection at hand. */
    struct mosquitto *client;
    int protocol;
    bool protocol_refused;
    bool accepted;
    bool leaving;
    /* libmosquitto holds a lock during a callback, so those only note what is to be sent. */
    bool subscription_due;
    size_t unanswered;
    json_t *unanswered_topics; /* of the publishes among those, by id_key */
    double answered_s;
    double answer_due_s;
    queued_message *under_way;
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
    if (result != MOSQ_ERR_SUCCESS) {
        fail(self, mqtt_describe_result(result, self->accepted));
    }
}

static void tell_failure(publisher *self, const char *reason)
{
    outbox_set_stalled(self->box, true);
    outbox_set_error(self->box, ENOTCONN);
    if (strcmp(reason, self->told_reason) != 0) {
        outbox_say(self->box, true, "%s %s: %s", self->accepted ? "lost" : "cannot connect to",
                   self->name, reason);
        snprintf(self->told_reason, sizeof self->told_reason, "%s", reason);
    }
}

typedef struct {
    char text[sizeof "-2147483648"];
} id_text;

static id_text id_key(int id)
{
    id_text key;
    snprintf(key.text, sizeof key.text, "%d", id);
    return key;
}

/* Returns the message's id. */
static int publish(publisher *self, const char *topic, const char *text, bool retain)
{
    int id = 0;
    check(self, mosquitto_publish(self->client, &id, topic, (int)strlen(text), text, AT_LEAST_ONCE,
                                  retain));
    if (json_object_set_new(self->unanswered_topics, id_key(id).text, json_string(topic)) != 0) {
        check(self, MOSQ_ERR_NOMEM);
    }
    if (self->unanswered++ == 0) {
        self->answer_due_s = outbox_clock_s() + ANSWER_S;
    }
    return id;
}

static void publish_retained(void *user, const char *topic, const char *text)
{
    publish(user, topic, text, true);
}

static void on_connect(struct mosquitto *client, void *user, int refusal)
{
    (void)client;
    publisher *self = user;
    self->protocol_refused = refusal == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION;
    if (refusal) {
        fail(self, mqtt_describe_refusal(refusal, self->url.user[0], self->password));
        return;
    }
    self->accepted = self->subscription_due = true;
    self->told_reason[0] = '\0';
    outbox_set_stalled(self->box, false);
    outbox_set_error(self->box, 0);
    outbox_say(self->box, false, "publishing to %s%s", self->name,
               self->protocol == MQTT_PROTOCOL_V5
                   ? ""
                   : " by MQTT 3.1.1, which cannot report what an ACL denies");
}

static void on_answer(struct mosquitto *client, void *user, int id)
{
    (void)client, (void)id;
    publisher *self = user;
    self->unanswered -= self->unanswered > 0;
    self->answered_s = outbox_clock_s();
    if (!self->under_way && !self->leaving) {
        self->answer_due_s = outbox_clock_s() + ANSWER_S;
    }
}

static void tell_denial(publisher *self, const char *topic, int code)
{
    if (topic && !json_object_get(self->denied_topics, topic)) {
        json_object_set_new(self->denied_topics, topic, json_null());
        outbox_say(self->box, true, "%s refused a message to %s: %s", self->name, topic,
                   code == MQTT_RC_NOT_AUTHORIZED ? "its ACL does not let this user write there"
                                                  : mosquitto_reason_string(code));
    }
}

static void on_publish_answer(struct mosquitto *client, void *user, int id, int code,
                              const mosquitto_property *properties)
{
    (void)properties;
    publisher *self = user;
    const id_text key = id_key(id);
    const bool denied = code >= MQTT_RC_UNSPECIFIED;
    if (denied) {
        tell_denial(self, json_string_value(json_object_get(self->unanswered_topics, key.text)),
                    code);
    }
    json_object_del(self->unanswered_topics, key.text);
    if (self->under_way && id == self->under_way_id) {
        outbox_settle(self->box, self->under_way, !denied);
        self->under_way = NULL;
    } else if (denied) {
        outbox_count_drop(self->box);
    }
    on_answer(client, user, id);
}

static void on_message(struct mosquitto *client, void *user,
                       const struct mosquitto_message *message)
{
    (void)client;
    presence_take_message(&((publisher *)user)->presence, message);
}

static void on_log(struct mosquitto *client, void *user, int level, const char *text)
{
    (void)client;
    publisher *self = user;
    if (level == MOSQ_LOG_ERR) {
        fail(self, mqtt_describe_log_error(text, self->accepted));
    }
}

/* Said at once, since the call may go on to another address, or be stuck in the resolver. */
static void on_connect_timeout(void *user)
{
    publisher *self = user;
    if (!self->told_reason[0]) {
        tell_failure(self, MQTT_NO_ANSWER);
    }
}

/* mosquitto_connect has no timeout, and mosquitto_connect_async tries only a host's first address.
 * When its `connect` is interrupted, the blocking call moves on to the next. */
static void connect_in_time(publisher *self)
{
    watchdog timer = {.timeout_s = CONNECT_S, .on_timeout = on_connect_timeout, .user = self};
    if (!watchdog_start(&timer)) {
        fail(self, strerror(errno));
        return;
    }
    check(self, mosquitto_connect(self->client, self->url.host, self->url.port, KEEPALIVE_S));
    watchdog_stop(&timer);
}

static void connect_client(publisher *self)
{
    struct mosquitto *client = self->client;
    mosquitto_connect_callback_set(client, on_connect);
    mosquitto_publish_v5_callback_set(client, on_publish_answer);
    mosquitto_unsubscribe_callback_set(client, on_answer);
    mosquitto_message_callback_set(client, on_message);
    mosquitto_log_callback_set(client, on_log);
    mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, self->protocol);
    mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    check(self, mosquitto_will_set(client, self->presence.status_topic, (int)strlen("offline"),
                                   "offline", AT_LEAST_ONCE, true));
    if (self->url.user[0]) {
        check(self, mosquitto_username_pw_set(client, self->url.user, self->password));
    }
    if (self->url.tls) {
        check(self, self->ca_path ? mosquitto_tls_set(client, self->ca_path, NULL, NULL, NULL, NULL)
                                  : mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1));
    }
    if (!self->reason[0]) {
        connect_in_time(self);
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

static void update_presence(publisher *self)
{
    if (self->subscription_due) {
        self->subscription_due = false;
        check(self, presence_subscribe(&self->presence, self->client));
        if (presence_must_look(&self->presence)) {
            probe(self);
        }
    }
    if (self->accepted && !self->leaving &&
        (!presence_must_look(&self->presence) || self->unanswered == 0)) {
        presence_update(&self->presence, outbox_source_is_online(self->box));
    }
}

static void send_next(publisher *self)
{
    queued_message *next = self->next_up ? self->next_up : outbox_take(self->box, TURN_MS * 1e-3);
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
        /* Home Assistant shows no event while it takes the radio to be offline. */
        update_presence(self);
        self->under_way = next;
        self->under_way_id = publish(self, topic, next->text, false);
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
                fail(self, MQTT_NO_ANSWER);
            }
        } else if (self->leaving) {
            mosquitto_disconnect(self->client);
            return;
        } else if (outbox_is_done(self->box)) {
            self->leaving = true;
            presence_leave(&self->presence);
            self->answer_due_s = outbox_clock_s() + LEAST_ANSWER_S;
        } else if (retained_stage(self->presence.retained) != RESTORE_DONE &&
                   !outbox_is_closing(self->box)) {
            poll(NULL, 0, TURN_MS); /* events wait for the radio to be told online */
        } else {
            send_next(self);
        }
        check(self, mosquitto_loop(self->client, is_waiting(self) ? TURN_MS : 0, 1));
        update_presence(self);
    }
}

/* Returns at the end of the connection, with `reason` set if it failed. */
static void run_connection(publisher *self, int protocol)
{
    self->protocol = protocol;
    self->protocol_refused = self->accepted = self->leaving = false;
    self->unanswered = 0;
    json_object_clear(self->unanswered_topics);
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

static void work(outbox *box, void *worker)
{
    publisher *self = worker;
    self->box = box;
    double retry_s = FIRST_RETRY_S;
    do {
        const double began_s = outbox_clock_s();
        /* Only MQTT 5 reports a publish that is denied, but some brokers speak only 3.1.1. */
        run_connection(self, MQTT_PROTOCOL_V5);
        if (self->protocol_refused) {
            run_connection(self, MQTT_PROTOCOL_V311);
        }
        if (self->leaving) {
            return;
        }
        tell_failure(self, self->reason);
        const bool lasted = self->accepted && outbox_clock_s() - began_s > retry_s;
        retry_s = lasted ? FIRST_RETRY_S : retry_s;
        outbox_drop_older_than(box, MQTT_OLDEST_S);
        for (const double until_s = (lasted ? outbox_clock_s() : began_s) + retry_s;
             outbox_clock_s() < until_s && !outbox_is_closing(box);) {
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
    presence_free(&self->presence);
    json_decref(self->denied_topics);
    json_decref(self->unanswered_topics);
    free(self);
    mosquitto_lib_cleanup();
}

static bool copy_text(char **copy, const char *text)
{
    *copy = text ? strdup(text) : NULL;
    return *copy || !text;
}

outbox *mqtt_start(const mqtt_settings *settings, const queue_policy *policy)
{
    publisher *self = calloc(1, sizeof *self);
    if (!self) {
        retained_destroy(settings->retained);
        return NULL;
    }
    mosquitto_lib_init();
    const mqtt_url *url = &settings->url;
    self->url = *url;
    snprintf(self->name, sizeof self->name,
             strchr(url->host, ':') ? "the broker [%s]:%d" : "the broker %s:%d", url->host,
             url->port);
    /* The same in each connection, so that the broker ends a dead one; but no other run's. */
    snprintf(self->client_id, sizeof self->client_id, "fobrx-%08x%08x", (unsigned)getpid(),
             (unsigned)(fmod(outbox_clock_s(), 1) * 1e9));
    self->presence = (mqtt_presence){.retain = publish_retained, .user = self};
    self->denied_topics = json_object();
    self->unanswered_topics = json_object();
    if (!presence_init(&self->presence, settings) || !self->denied_topics ||
        !self->unanswered_topics || !copy_text(&self->password, settings->password) ||
        !copy_text(&self->ca_path, settings->ca_path)) {
        free_publisher(self);
        return NULL;
    }
    return outbox_start(&(outbox_job){work, free_publisher, self, OUTBOX_BYTES}, policy);
}
