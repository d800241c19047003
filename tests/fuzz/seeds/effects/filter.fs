/*{"ISFVSN": "2", "INPUTS": [
{"NAME": "k", "TYPE": "float", "DEFAULT": "0.5", "MIN": 0, "MAX": 1e1, "LABEL": "\"K\u00e9\""},
{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "a", "TYPE": "audio", "MAX": 4},
{"NAME": "m", "TYPE": "long", "VALUES": [1, 2], "LABELS": ["a", "b"]},
{"NAME": "c", "TYPE": "color", "DEFAULT": [0, 0, 1]}, {"NAME": "b", "TYPE": "bool", "DEFAULT": true}],
"IMPORTED": {"p": {"PATH": "p.png"}}, "PERSISTENT_BUFFERS": ["t", "u"],
"PASSES": [{"TARGET": "t", "WIDTH": "max(floor($WIDTH * $k), 1)", "HEIGHT": 2, "FLOAT": true}, {}]}*/
void main() { gl_FragColor = IMG_THIS_PIXEL(t); }
