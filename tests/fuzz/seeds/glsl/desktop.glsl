#version 150
in VS { vec2 uv; } fs; uniform sampler2D a;
void main() { gl_FragData[1] = texture(a, fs.uv); }
