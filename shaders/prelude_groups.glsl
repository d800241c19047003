// Goes before a user's own compute shader. It is dispatched a tile of work groups at a time, so what
// depends on the group's number comes from these variables, which fg_own_texel() sets.
uvec3 fg_own_gl_NumWorkGroups = uvec3(0u);
uvec3 fg_own_gl_WorkGroupID = uvec3(0u);
uvec3 fg_own_gl_GlobalInvocationID = uvec3(0u);

// Stores into the pass's output.
void fg_put(ivec2 position, vec4 value);
