/* How the station and its subscribers tell the user of something, without knowing of a terminal. */
#ifndef FOBRX_STATION_NOTICE_H
#define FOBRX_STATION_NOTICE_H

typedef enum {
    NOTICE_ERROR,
    NOTICE_WARNING, /* the records may be wrong or incomplete */
    NOTICE_NOTE,
    NOTICE_DETAIL
} notice_level;

/* Each call makes one line. Any thread may call it, and users' text is safe to pass. */
typedef void (*notifier)(notice_level level, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For a station whose notices are for nobody. */
static inline void say_nothing(notice_level level, const char *format, ...)
{
    (void)level, (void)format;
}

#endif
