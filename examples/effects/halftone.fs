/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Prints a picture as round dots on paper",
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "cell", "TYPE": "float", "LABEL": "Dot spacing", "DEFAULT": 8, "MIN": 2, "MAX": 64},
        {"NAME": "paper", "TYPE": "color", "DEFAULT": [1.0, 0.98, 0.92, 1.0]}
    ],
    "PASSES": [
        {"TARGET": "cells", "WIDTH": "$WIDTH / $cell", "HEIGHT": "$HEIGHT / $cell"},
        {}
    ]
}*/

void main()
{
    if (PASSINDEX == 0) {
        gl_FragColor = IMG_THIS_NORM_PIXEL(inputImage);
        return;
    }
    vec2 at = isf_FragNormCoord * IMG_SIZE(cells);
    vec4 ink = IMG_PIXEL(cells, floor(at) + 0.5);
    float radius = 0.62 * sqrt(1.0 - 0.8 * dot(ink.rgb, vec3(0.2126, 0.7152, 0.0722)));
    float outside = (length(fract(at) - 0.5) - radius) * cell + 0.5;
    gl_FragColor = mix(ink, paper, clamp(outside, 0.0, 1.0));
}
