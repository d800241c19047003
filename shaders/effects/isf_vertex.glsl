// What an ISF host gives a vertex shader, whose global names have been prefixed with fg_vertex_.

vec4 fg_vertex_gl_Position = vec4(0.0);
vec2 fg_isf_corner = vec2(0.0);

vec4 fg_isf_position()
{
    return vec4(fg_isf_corner * 2.0 - 1.0, 0.0, 1.0);
}

void isf_vertShaderInit()
{
    fg_vertex_gl_Position = fg_isf_position();
    isf_FragNormCoord = fg_isf_corner;
}

#define vv_vertShaderInit isf_vertShaderInit
#define ftransform fg_isf_position
