/* The results as one HTML page, which needs no other file and no script. */
#include "cli/testing/markup.h"

#include <stdlib.h>
#include <string.h>

#define OPENING "<!DOCTYPE html>\n<!-- Made by fragma test. -->\n"

static const char head[] = OPENING
    "<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Shader tests</title>\n<style>\n"
    ":root { color-scheme: light dark; --faint: #8882; --bad: #d33; }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 1500px; margin: 0 auto;"
    " padding: 8px 24px 40px; overflow-wrap: anywhere; }\n"
    "h1 { font-size: 22px; margin-bottom: 0; }\n"
    "h2 { font-size: 17px; margin: 0; }\n"
    "section { border-left: 4px solid var(--bad); padding-left: 16px; margin: 32px 0; }\n"
    "pre { background: var(--faint); padding: 10px 12px; white-space: pre-wrap; }\n"
    ".faint, figcaption span { opacity: 0.7; font-weight: normal; }\n"
    ".row { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 12px; }\n"
    "figure { margin: 0; }\n"
    "figcaption { font-weight: 600; }\n"
    "figure p { margin: 4px 0; font-size: 13px; }\n"
    ".frame { position: relative; }\n"
    ".frame img { display: block; width: 100%; min-height: 24px; max-height: 120vh;"
    " image-rendering: pixelated; outline: 1px solid var(--faint);"
    " background: repeating-conic-gradient(#999 0 25%, #666 0 50%) 0 0 / 16px 16px; }\n"
    ".frame i { position: absolute; width: 20px; height: 20px; margin: -12px; border-radius: 50%;"
    " border: 2px solid #fff; box-shadow: 0 0 0 1px #000; }\n"
    ".none { background: var(--faint); padding: 32px 0; text-align: center; }\n"
    "input:checked ~ .row { grid-template-columns: repeat(3, max-content); overflow: auto; }\n"
    "input:checked ~ .row .frame { width: max-content; }\n"
    "input:checked ~ .row img { width: auto; min-height: 0; max-height: none; }\n"
    "</style>\n</head>\n<body>\n";

bool is_own_page(const char *path)
{
    char start[sizeof OPENING] = "";
    size_t got;
    fragma_source *source;
    if (fragma_source_open(path, &source) == FRAGMA_OK)
        (void)fragma_source_read(source, start, sizeof start - 1, &got);
    fragma_source_destroy(source);
    return strcmp(start, OPENING) == 0;
}

static void write_base64(fragma_sink *sink, struct bytes bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes.data[at + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        (void)fragma_sink_write(sink, group, 4);
    }
}

static void write_figure(fragma_sink *sink, const struct evidence *evidence, int role)
{
    static const char *const titles[PICTURE_ROLES] = {"Expected", "Actual", "Difference"};
    markup(sink, "<figure><figcaption>%s</figcaption>\n", titles[role]);
    if (evidence->pictures[role].data) {
        markup(sink, "<div class=\"frame\"><img alt=\"%s\" src=\"data:image/png;base64,",
               titles[role]);
        write_base64(sink, evidence->pictures[role]);
        markup(sink, "\">");
        if (role == PICTURE_DIFFERENCE)
            markup(sink, "<i style=\"left: %.3f%%; top: %.3f%%\"></i>",
                   (evidence->worst[0] + 0.5) * 100 / evidence->extent.width,
                   (evidence->worst[1] + 0.5) * 100 / evidence->extent.height);
        markup(sink, "</div>\n");
    } else {
        markup(sink, "<div class=\"none faint\">No picture</div>\n");
    }
    markup(sink, "<p class=\"faint\">");
    markup_text(sink, evidence->paths[role] ? evidence->paths[role] : "");
    markup(sink, "</p></figure>\n");
}

/* `number` tells the page's checkboxes apart. */
static void write_evidence(fragma_sink *sink, const struct evidence *evidence, int number)
{
    markup(sink,
           "<div><input type=\"checkbox\" id=\"size%d\"> <label for=\"size%d\">Actual size</label>"
           "\n<div class=\"row\">\n",
           number, number);
    for (int role = 0; role < PICTURE_ROLES; role++)
        write_figure(sink, evidence, role);
    markup(sink, "</div>\n<p class=\"faint\">");
    markup_text(sink, evidence->note ? evidence->note : "");
    if (evidence->pictures[PICTURE_DIFFERENCE].data)
        markup(sink, " Differences run from red to yellow, and the ring marks the largest.");
    markup(sink, "</p></div>\n");
}

static void write_title(fragma_sink *sink, const struct test_result *result)
{
    markup(sink, "<span class=\"faint\">");
    markup_text(sink, result->suite);
    markup(sink, ":</span> ");
    markup_text(sink, result->name);
}

static void write_failures(fragma_sink *sink, const struct tester *tester)
{
    int number = 0;
    for (int i = 0; i < tester->count; i++) {
        const struct test_result *result = &tester->results[i];
        if (!result->message)
            continue;
        markup(sink, "<section>\n<h2>");
        write_title(sink, result);
        markup(sink, "</h2>\n<pre>");
        markup_text(sink, result->message);
        markup(sink, "</pre>\n");
        for (const struct evidence *at = result->evidence; at; at = at->next)
            write_evidence(sink, at, number++);
        markup(sink, "</section>\n");
    }
}

static void write_passes(fragma_sink *sink, const struct tester *tester)
{
    markup(sink, "<details><summary>%d passed</summary><ul>\n", tester->count - tester->failed);
    for (int i = 0; i < tester->count; i++)
        if (!tester->results[i].message) {
            markup(sink, "<li>");
            write_title(sink, &tester->results[i]);
            markup(sink, "</li>\n");
        }
    markup(sink, "</ul></details>\n");
}

void write_page(fragma_sink *sink, const struct tester *tester)
{
    fragma_context *context;
    fragma_device_info device = {.size = sizeof device};
    if (session_context(tester->session, &context) == FRAGMA_OK)
        (void)fragma_context_get_info(context, &device);
    char *summary = tester_summary(tester);
    markup(sink, "%s<h1>%s</h1>\n<p class=\"faint\">fragma %s on ", head, summary,
           fragma_version());
    markup_text(sink, device.name);
    markup(sink, ", ");
    markup_text(sink, device.gl_version);
    markup(sink, "</p>\n");
    write_failures(sink, tester);
    if (tester->failed < tester->count)
        write_passes(sink, tester);
    markup(sink, "</body>\n</html>\n");
    free(summary);
}
