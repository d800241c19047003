/* fragma: computation as GLSL fragment passes. This header brings in the engine and every
 * operation, and names no GL type. <fragma/gl.h> adds embedding, and <fragma/io.h> files.
 * <fragma/base.h> states the conventions that all functions share. */
#ifndef FRAGMA_FRAGMA_H
#define FRAGMA_FRAGMA_H

#include <fragma/array.h>
#include <fragma/base.h>
#include <fragma/check.h>
#include <fragma/color.h>
#include <fragma/compare.h>
#include <fragma/context.h>
#include <fragma/convert.h>
#include <fragma/effect.h>
#include <fragma/eval.h>
#include <fragma/graph.h>
#include <fragma/histogram.h>
#include <fragma/job.h>
#include <fragma/kernel.h>
#include <fragma/mpv.h>
#include <fragma/photo.h>
#include <fragma/planes.h>
#include <fragma/reduce.h>
#include <fragma/resize.h>
#include <fragma/scan.h>
#include <fragma/test.h>
#include <fragma/window.h>

#endif
