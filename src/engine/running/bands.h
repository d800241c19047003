/* Moving the present band of a transfer: wrapping, folding, layers and the driver's packings. */
#ifndef ENGINE_BANDS_H
#define ENGINE_BANDS_H

#include "engine/running/transfer.h"

/* As the driver moves them. */
size_t band_texel_bytes(const struct transfer *transfer);
size_t band_bytes(const struct transfer *transfer);

/* Whether the transfer's bands need no copy of their own on the host. */
bool band_is_direct(const struct transfer *transfer);

fragma_status band_upload(fragma_context *context, const struct transfer *transfer);

/* Waits for the device. */
fragma_status band_download(fragma_context *context, const struct transfer *transfer);

/* A download that does not wait: the second follows once a fence after the first is passed. */
fragma_status band_request(fragma_context *context, struct transfer *transfer);
fragma_status band_collect(fragma_context *context, const struct transfer *transfer);

#endif
