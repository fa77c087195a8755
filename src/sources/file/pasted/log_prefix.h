/* What a logger writes at the start of each line. Within a line, it shows where a break was lost.
 */
#ifndef FOBRX_SOURCES_FILE_PASTED_LOG_PREFIX_H
#define FOBRX_SOURCES_FILE_PASTED_LOG_PREFIX_H

/* Steps over the likes of "[12:00:01][I][remote.raw:041]: ", "12:00:01.120 -> " and
 * "Jul 06 12:00:01 pi run[71]: ". Returns `at` where there is none. */
const char *skip_log_prefix(const char *at);

#endif
