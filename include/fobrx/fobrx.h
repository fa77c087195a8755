/* fobrx: finds keyfob bursts in IQ samples and decodes them to bit frames.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_FOBRX_H
#define FOBRX_FOBRX_H

#include <fobrx/agc.h>
#include <fobrx/burst.h>
#include <fobrx/common.h>
#include <fobrx/json.h>
#include <fobrx/makes.h>
#include <fobrx/receiver.h>
#include <fobrx/record.h>

#endif
