// Shadertoy's variables. In the shader, each NAME has been renamed to fg_toy_NAME.

uniform float iTime; // At step 0.
uniform float iTimeDelta;
uniform int iFrame; // At step 0.
uniform vec4 iMouse;
uniform vec4 iDate;

const float fg_toy_iSampleRate = 44100.0;
vec3 fg_toy_iChannelResolution[4] = vec3[4](vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
vec3 fg_toy_iResolution;
float fg_toy_iTime, fg_toy_iGlobalTime, fg_toy_iTimeDelta, fg_toy_iFrameRate;
float fg_toy_iChannelTime[4];
int fg_toy_iFrame;
vec4 fg_toy_iMouse, fg_toy_iDate, fg_toy_color = vec4(0.0);

void fg_toy_start()
{
    fg_toy_iResolution = vec3(fg_size(), 1.0);
    fg_toy_iMouse = iMouse;
    fg_toy_iDate = iDate;
    fg_toy_iFrame = iFrame + fg_held_step;
    fg_toy_iTimeDelta = iTimeDelta != 0.0 ? iTimeDelta : 1.0 / 60.0;
    fg_toy_iFrameRate = 1.0 / fg_toy_iTimeDelta;
    float now = iTime + float(fg_held_step) * fg_toy_iTimeDelta;
    fg_toy_iTime = fg_toy_iGlobalTime = now;
    fg_toy_iChannelTime = float[4](now, now, now, now);
}
