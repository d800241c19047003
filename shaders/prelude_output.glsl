// One array that a pass stores into in place. Goes after the shader, once for each, with the macros
// that src/glsl/outputs.c sets.

layout(std430, binding = FG_BINDING) buffer FG_OUTPUT_NAME(fg_buffer_)
{
    // llvmpipe stores lane by lane and component by component, so two are faster than four. Words
    // that pass through a double also keep their last operations out of that loop.
#if __VERSION__ >= 400 && !defined(GL_ES)
    dvec2 FG_OUTPUT_NAME(fg_cells_)[];
#define FG_AS_STORED(words) dvec2(packDouble2x32(words.xy), packDouble2x32(words.zw))
#else
    uvec4 FG_OUTPUT_NAME(fg_cells_)[];
#define FG_AS_STORED(words) words
#endif
};
uniform ivec4 FG_OUTPUT_NAME(fg_stored_); // The window that the buffer holds.
uniform int FG_OUTPUT_NAME(fg_stride_);   // Cells from one of its rows to the next.

ivec4 FG_OUTPUT_NAME(fg_held_stored_) = ivec4(0);
int FG_OUTPUT_NAME(fg_held_stride_) = 0;

void FG_OUTPUT_NAME(fg_hold_output_)()
{
    FG_OUTPUT_NAME(fg_held_stored_) = FG_OUTPUT_NAME(fg_stored_) + fg_zero;
    FG_OUTPUT_NAME(fg_held_stride_) = FG_OUTPUT_NAME(fg_stride_) + fg_zero;
}

void FG_OUTPUT_NAME(fg_store_)(ivec2 fg_p, uvec4 fg_value)
{
    fg_p -= FG_OUTPUT_NAME(fg_held_stored_).xy;
    if (fg_inside(fg_p, FG_OUTPUT_NAME(fg_held_stored_).zw) && !fg_spare)
        FG_OUTPUT_NAME(fg_cells_)[fg_p.y * FG_OUTPUT_NAME(fg_held_stride_) + fg_p.x] =
            FG_AS_STORED(fg_value);
}
