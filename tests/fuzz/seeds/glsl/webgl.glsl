#ifdef GL_ES
precision mediump float;
#endif
#extension GL_OES_standard_derivatives : enable
uniform sampler2D texture; varying vec2 v; varying lowp vec4 vColor;
float round(float x) { return floor(x + .5); }
vec4 f(sampler2D texture) { return texture2D(texture, v); }
void main() { gl_FragColor = vColor * texture2D(texture, v) * round(gl_FragCoord.x) + f(texture); }
