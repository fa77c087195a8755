/* Folders that a station writes to. */
#ifndef FOBRX_STATION_FOLDERS_H
#define FOBRX_STATION_FOLDERS_H

#include <sys/types.h>

/* As mkdir -p, and then checks that the folder may be written. Returns 0 or an errno value. */
int make_folders(const char *folder, mode_t mode);

#endif
