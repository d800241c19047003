/* Names the passes that a plan skips. */
#ifndef MPV_REPORT_H
#define MPV_REPORT_H

#include "dialects/mpv/plan.h"

/* Logs a line for each, or for each reason in a file that has many. It is a warning where nothing
 * of the file runs, and otherwise a notice. */
fragma_status mpv_report_skipped(const struct mpv_plan *plan, fragma_log_callback log, void *user);

#endif
