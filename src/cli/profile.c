#include "cli/profile.h"

#include "cli/json.h"

#include <math.h>
#include <string.h>

/* A sink remembers a failed write until its commit. */
static void put(fragma_sink *sink, const char *text)
{
    (void)fragma_sink_write(sink, text, strlen(text));
}

/* Prints an object from its byte `from` on, and frees it. */
static void put_object(fragma_sink *sink, cJSON *object, size_t from)
{
    char *text = cJSON_PrintUnformatted(object);
    put(sink, text + from);
    cJSON_free(text);
    cJSON_Delete(object);
}

void profile_begin(fragma_sink *sink)
{
    put(sink, "{\"traceEvents\":[\n"
              "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":\"fragma\"}}");
}

/* Kinds may overlap in time, and the slices of one track must not. */
static int track_of(const char *kind)
{
    static const char *const kinds[] = {"compile", "upload", "tile", "download"};
    size_t track = 0;
    while (track < COUNT_OF(kinds) && strcmp(kind, kinds[track]) != 0)
        track++;
    return (int)track + 1;
}

void profile_add(fragma_sink *sink, const fragma_event *event)
{
    const int64_t start_us = llround(event->start_ms * 1e3);
    const int64_t end_us = llround((event->start_ms + event->duration_ms) * 1e3);
    cJSON *slice = cJSON_CreateObject();
    cJSON_AddItemToObject(slice, "name", json_text(*event->name ? event->name : event->kind));
    cJSON_AddStringToObject(slice, "cat", event->kind);
    cJSON_AddStringToObject(slice, "ph", "X");
    cJSON_AddItemToObject(slice, "ts", json_integer(start_us));
    cJSON_AddItemToObject(slice, "dur", json_integer(end_us - start_us));
    cJSON_AddItemToObject(slice, "pid", json_integer(1));
    cJSON_AddItemToObject(slice, "tid", json_integer(track_of(event->kind)));
    put(sink, ",\n");
    put_object(sink, slice, 0);
}

fragma_status profile_end(fragma_sink *sink, const fragma_context *context)
{
    fragma_counters counters = {.size = sizeof counters};
    fragma_device_info device = {.size = sizeof device};
    if (context) {
        TRY(fragma_context_get_counters(context, &counters));
        TRY(fragma_context_get_info(context, &device));
    }
    cJSON *totals = cJSON_CreateObject();
    cJSON_AddItemToObject(totals, "device", json_text(device.name));
    cJSON_AddItemToObject(totals, "tiles", json_unsigned(counters.tiles));
    cJSON_AddItemToObject(totals, "tile_ms", json_number(counters.tile_ms));
    cJSON_AddItemToObject(totals, "longest_tile_ms", json_number(counters.longest_tile_ms));
    cJSON_AddItemToObject(totals, "peak_device_bytes", json_unsigned(counters.peak_device_bytes));
    cJSON_AddItemToObject(totals, "pages", json_unsigned(counters.pages));
    cJSON_AddItemToObject(totals, "programs_compiled", json_unsigned(counters.programs_compiled));
    cJSON_AddItemToObject(totals, "resets", json_unsigned(counters.resets));
    cJSON_AddItemToObject(totals, "uploaded_bytes", json_unsigned(counters.uploaded_bytes));
    cJSON_AddItemToObject(totals, "downloaded_bytes", json_unsigned(counters.downloaded_bytes));
    /* Without their opening brace, the totals close the object that the events began. */
    put(sink, "\n],");
    put_object(sink, totals, 1);
    put(sink, "\n");
    return fragma_sink_commit(sink);
}
