#include "glsl/outputs.h"

#include "base/shape.h"
#include "glsl/files.h"
#include "glsl/reading.h"

static void declare_locations(struct text *text, const struct source *source, enum style style)
{
    for (const struct source_output *output = source->outputs;
         output < source->outputs + source->output_count; output++)
        for (int at = output->location; at < output->location + output->elements; at++) {
            const char *prefix = type_prefix(output->type);
            if (style == STYLE_DRAW)
                text_format(text, "layout(location = %d) out %svec4 fg_location_%d;\n", at, prefix,
                            at);
            else
                text_format(text, "%svec4 fg_location_%d = %svec4(0);\n", prefix, at, prefix);
        }
}

static void declare_image(struct text *text, struct output_form form, int location)
{
    const fragma_type type = (fragma_type)form.type, seen = type_in_shader(type);
    const char *suffix = seen == FRAGMA_F32   ? type_is_float(type) ? "f" : ""
                         : seen == FRAGMA_I32 ? "i"
                                              : "ui";
    text_format(text,
                "layout(binding = %d, %.*s%zu%s) writeonly uniform highp %simage2D fg_image_%d;\n",
                location, form.channels, "rgba", 8 * fragma_type_size(type), suffix,
                type_prefix(seen), location);
}

static void declare_buffer(struct text *text, int index)
{
    text_format(text, "#undef FG_OUTPUT_NAME\n#define FG_OUTPUT_NAME(name) name##%d\n", index);
    text_format(text, "#undef FG_BINDING\n#define FG_BINDING %d\n", index + 1);
    text_add(text, embedded_text("prelude_output.glsl"));
}

static void write_stores(struct text *text, enum style style, struct output_form form, int index,
                         int location)
{
    for (int y = 0; y < form.block_y; y++)
        for (int x = 0; x < form.block_x; x++, location++)
            if (style == STYLE_COMPUTE)
                text_format(text,
                            "if (!fg_spare) imageStore(fg_image_%d, fg_texel, fg_location_%d);\n",
                            location, location);
            else
                text_format(text,
                            "fg_store_%d(fg_position * ivec2(%d, %d) + ivec2(%d, %d), "
                            "fg_location_%d);\n",
                            index, form.block_x, form.block_y, x, y, location);
}

/* Puts one element's values into the cell that is being filled, and stores each that is full. */
static void write_element(struct text *text, struct output_form form, int index, int element)
{
    const struct shape shape = {1, 1, form.channels, (fragma_type)form.type};
    const int size = (int)fragma_type_size(shape.type), unit = shape_packing_unit(shape);
    text_format(text, "fg_bits = fg_encode_%s(fg_location_%d);\n", fragma_type_name(shape.type),
                index);
    for (int channel = 0; channel < form.channels; channel++) {
        const int byte = (element * form.channels + channel) * size;
        text_format(text, "fg_cell[%d][%d] %s fg_bits[%d] << %d;\n", index, byte / 4 % 4,
                    byte % 4 ? "|=" : "=", channel, byte % 4 * 8);
        if ((byte + size) % 16 == 0)
            text_format(text,
                        "fg_store_%d(ivec2(int(uint(fg_first) / %du) * %d + %d, fg_row), "
                        "fg_cell[%d]);\n",
                        index, unit, unit * form.channels * size / 16, byte / 16, index);
    }
}

static void write_group(struct text *text, const struct output_form *outputs, int count,
                        int elements)
{
    text_format(text,
                "void fg_run_group()\n{\nuvec4 fg_bits, fg_cell[%d];\n"
                "int fg_row = fg_slice * fg_held_size.y + fg_position.y;\n",
                count);
    for (int element = 0; element < elements; element++) {
        text_format(text, "fg_run_element(%d);\n", element);
        for (int i = 0; i < count; i++)
            write_element(text, outputs[i], i, element);
    }
    text_add(text, "}\n");
}

void outputs_write(struct text *text, const struct source *source, enum style style,
                   const struct output_form outputs[MAX_OUTPUTS], int elements)
{
    int count = 0, firsts[MAX_OUTPUTS + 1] = {0};
    declare_locations(text, source, style);
    for (; count < MAX_OUTPUTS && outputs[count].channels; count++) {
        firsts[count + 1] = firsts[count] + outputs[count].block_x * outputs[count].block_y;
        for (int at = firsts[count]; style == STYLE_COMPUTE && at < firsts[count + 1]; at++)
            declare_image(text, outputs[count], at);
        if (style == STYLE_IN_PLACE)
            declare_buffer(text, count);
    }
    text_add(text, "void fg_hold_outputs()\n{\n");
    for (int i = 0; style == STYLE_IN_PLACE && i < count; i++)
        text_format(text, "fg_hold_output_%d();\n", i);
    text_add(text, "}\n");
    if (elements) {
        write_group(text, outputs, count, elements);
        return;
    }
    if (source->is_compute)
        text_add(text, "void fg_put_texel(ivec2 fg_p, vec4 fg_value)\n"
                       "{\nimageStore(fg_image_0, fg_p, fg_value);\n}\n");
    text_add(text, "void fg_write_outputs()\n{\n");
    for (int i = 0; i < count && !source->is_compute; i++)
        write_stores(text, style, outputs[i], i, firsts[i]);
    text_add(text, "}\n");
}
