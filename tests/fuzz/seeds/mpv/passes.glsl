//!DESC Double
//!HOOK LUMA
//!HOOK ALPHA
//!BIND HOOKED
//!WIDTH HOOKED.w 2 *
//!HEIGHT NATIVE_CROPPED.height 2.0 *
//!OFFSET -0.5 -0.5
//!WHEN OUTPUT.w LUMA.w / 1.2 > ! 0 =
vec4 hook() { return HOOKED_tex(HOOKED_pos); }
//!HOOK CHROMA
//!BIND LUMA
//!BIND CHROMA
//!WIDTH LUMA.w 7 % 1 + 1 -
//!OFFSET ALIGN
vec4 hook() { return textureGather(LUMA_raw, vec2(0, 1)); /* note */ }
//!HOOK SIGMOID
//!SAVE KEPT
//!COMPONENTS 2
vec4 hook() { return linearize(vec4(1)); }
//!HOOK OUTPUT
//!BIND KEPT
vec4 hook() { return KEPT_texOff(1); }
