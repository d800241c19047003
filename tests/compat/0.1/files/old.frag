uniform sampler2D picture;
uniform float exposure = 1.0;
varying vec2 uv;
void main() { gl_FragColor = exposure * texture2D(picture, uv); }
