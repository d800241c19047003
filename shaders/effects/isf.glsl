// What an ISF host declares. The shader's inputs, parameters and buffers follow.
#define FG_Y_UP

uniform float fg_isf_TIME; // At step 0.
uniform float fg_isf_TIMEDELTA;
uniform int fg_isf_FRAMEINDEX; // At step 0.
uniform vec4 fg_isf_DATE;

float fg_isf_step_seconds = fg_isf_TIMEDELTA != 0.0 ? fg_isf_TIMEDELTA : 1.0 / 60.0;

// No constant, since the code of other passes may then be invalid, as in list[PASSINDEX - 1].
int PASSINDEX = FG_ISF_PASS;
vec2 RENDERSIZE = vec2(fg_size());
int FRAMEINDEX = fg_isf_FRAMEINDEX + fg_step();
float TIME = fg_isf_TIME + float(fg_step()) * fg_isf_step_seconds;
float TIMEDELTA = FRAMEINDEX == 0 ? 0.0 : fg_isf_step_seconds;
vec4 DATE = fg_isf_DATE;
vec2 isf_FragNormCoord = gl_FragCoord.xy / RENDERSIZE;
#define vv_FragNormCoord isf_FragNormCoord

#define IMG_SIZE(image) vec2(textureSize(image, 0))
#define IMG_NORM_PIXEL(image, at) textureLod(image, at, 0.0)
#define IMG_PIXEL(image, at) textureLod(image, (at) / IMG_SIZE(image), 0.0)
#define IMG_THIS_NORM_PIXEL(image) textureLod(image, isf_FragNormCoord, 0.0)
#define IMG_THIS_PIXEL(image) textureLod(image, isf_FragNormCoord, 0.0)

// An event's uniform is the step in which it fires, plus 1.
#define FG_ISF_IMAGE(name) uniform sampler2D name;
#define FG_ISF_PARAMETER(type, name, setting) uniform type setting; type name = setting;
#define FG_ISF_EVENT(type, name, setting) uniform int setting; type name = setting == fg_step() + 1;
