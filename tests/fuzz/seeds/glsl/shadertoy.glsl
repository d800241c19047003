float t = iTime * 2.;
void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, p / iResolution.xy) + texelFetch(iChannel1, ivec2(p), 0) + iChannelResolution[2].x + t + iMouse + dFdy(p.x); }
