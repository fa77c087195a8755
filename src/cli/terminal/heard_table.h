/* The table with which listen ends. */
#ifndef FOBRX_CLI_TERMINAL_HEARD_TABLE_H
#define FOBRX_CLI_TERMINAL_HEARD_TABLE_H

#include "output/subscribers/heard.h"

/* On standard error, unless -q is given or nothing was heard. */
void say_heard_table(const heard_list *heard);

#endif
