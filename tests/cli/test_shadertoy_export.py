"""Shadertoy's exported JSON in `run`."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PICTURE = np.random.default_rng(5).integers(0, 256, (4, 4, 3), dtype=np.uint8)
IDS = dict(zip("ABCD", ["4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"]))


def tab(name, body, *inputs):
    is_buffer = name in IDS
    return {"name": f"Buffer {name}" if is_buffer else name,
            "type": "buffer" if is_buffer else name.lower(),
            "code": body if name in ("Common", "Sound")
            else f"void mainImage(out vec4 colour, vec2 at) {{\n{body}\n}}",
            "outputs": [{"id": IDS.get(name, "4dfGRr"), "channel": 0}],
            "inputs": [{"channel": index, **entry} for index, entry in enumerate(inputs)]}


def buffer(letter, **sampler):
    return {"type": "buffer", "id": IDS[letter], "sampler": sampler}


def texture(path="/media/a/wall.png", **sampler):
    return {"type": "texture", "id": path, "filepath": path, "sampler": {
        "filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false", **sampler}}


def write(*tabs):
    shader = {"info": {"name": "Mine"}, "renderpass": tabs}
    Path("toy.json").write_text(json.dumps(shader, indent=1))


def render(fragma, *words):
    fragma("run", "toy.json", "--size", "4x4", *words, "-o", "out.npy")
    return np.load("out.npy")


def close(got, wanted, tolerance=1e-5):
    np.testing.assert_allclose(got, np.broadcast_to(wanted, np.shape(got)), rtol=0, atol=tolerance)


def test_buffers_run_in_order_and_last(fragma):
    write(tab("Image", "colour = vec4(AT(iChannel0).x, AT(iChannel1).xy, iTime);",
              buffer("B"), buffer("A")),
          tab("B", "colour = AT(iChannel0) + AT(iChannel1) + AT(iChannel2);",
              buffer("A"), buffer("B"), buffer("D")),
          tab("Sound", "vec2 mainSound(int n, float t) { return vec2(0); }"),
          tab("A", "colour = vec4(AT(iChannel0).x + height(at), iFrame, 0, 0);", buffer("B")),
          tab("Common", "#define AT(c) texelFetch(c, ivec2(at), 0)\n"
              "float height(vec2 at) { return at.y / iResolution.y; }"))
    a = b = 0
    for _ in range(4):
        a = b + np.arange(3.5, 0, -1)[:, None] / 4
        b = a + b
    wanted = np.dstack(np.broadcast_arrays(b, a, np.full((4, 4), 3), 0.3))
    close(render(fragma, "--steps", 4, "--fps", 10, "-o", "BufferA=a.npy"), wanted)
    close(np.load("a.npy")[..., 0], a)
    fragma("run", "toy.json", "--size", "4x4", "--frames", 4, "--fps", 10, "-o", "{frame}.npy")
    close(np.load("000003.npy"), wanted)


def test_each_channel_has_its_own_sampler(fragma):
    Path("media/a").mkdir(parents=True)
    Image.fromarray(PICTURE).save("media/a/wall.png")
    write(tab("Image", """vec2 uv = at / 4.0;
              colour = vec4(texture(iChannel0, uv + vec2(0.3, 0)).r, texture(iChannel1, uv).r,
                            texture(iChannel2, uv + vec2(0.125, 0)).r,
                            texture(iChannel3, uv).r);""",
              texture(wrap="repeat"), texture(vflip="false"), texture(filter="linear"),
              texture(srgb=True)))
    red = PICTURE[..., 0] / 255
    linear = np.where(red <= 0.04045, red / 12.92, ((red + 0.055) / 1.055) ** 2.4)
    close(render(fragma), np.dstack([np.roll(red, -1, 1), red[::-1],
                                     (red + red[:, [1, 2, 3, 3]]) / 2, linear]), 0.004)


def test_mipmaps_are_those_of_the_channel(fragma):
    write(tab("A", "colour = vec4(at.x * at.y);"),
          tab("Image", """colour = vec4(textureLod(iChannel0, at / 4.0, 2.0).x,
              textureLod(iChannel1, at / 4.0, 2.0).x, texture(iChannel0, at).x, 0);""",
              buffer("A", filter="mipmap", wrap="repeat"), buffer("A", filter="linear")))
    values = np.outer(np.arange(3.5, 0, -1), np.arange(0.5, 4))
    close(render(fragma)[..., :3], np.dstack(np.broadcast_arrays(4, values, 4)), 0.01)


def test_missing_media_is_named_and_can_be_given(fragma):
    write(tab("A", "colour = texture(iChannel0, at / 4.0);", texture("/media/a/other.jpg")),
          tab("Image", """colour = texture(iChannel0, at / 4.0) - texture(iChannel1, at / 4.0) * 2.0
              + texelFetch(iChannel2, ivec2(65, 0), 0).x;""",
              texture(), buffer("A"), {"type": "keyboard"}))
    words = "run", "toy.json", "--size", "4x4", "-o", "out.npy"
    Image.fromarray(PICTURE).save("wall.png")
    Image.fromarray(PICTURE[::-1]).save("mine.png")
    message = fragma.fails(2, *words)
    assert "/media/a/other.jpg is missing" in message and "BufferA.iChannel0" in message
    close(render(fragma, "-i", "BufferA.iChannel0=mine.png")[..., :3],
          (PICTURE - PICTURE[::-1] * 2.0) / 255)
    inputs = fragma.json("run", "toy.json", "--describe")[0]["inputs"]
    assert {entry["name"]: entry["required"] for entry in inputs} == {
        "iChannel0": False, "iChannel2": False, "BufferA.iChannel0": True}


def test_the_form_that_the_api_gives_and_opaque_pictures(fragma):
    first = {**tab("A", "colour = vec4(0.2, 0.4, 0.6, 0);"), "name": "Buf A",
             "outputs": [{"id": 257}]}
    image = tab("Image", "colour = texture(iChannel0, at);", {"ctype": "buffer", "id": 257})
    Path("toy.json").write_bytes(json.dumps({"Shader": {"renderpass": [image, first]}}, indent=1)
                                 .replace("\n", "\r\n").encode("utf-8-sig"))
    fragma("run", "toy.json", "--size", "2x2", "-o", "out.png")
    assert Image.open("out.png").getpixel((1, 1)) == (51, 102, 153, 255)


@pytest.mark.parametrize("tabs, status, cause", [
    ([tab("A", "")], 2, "toy.json:5: there is no Image"),
    ([tab("Image", "", texture(filter="cubic"))], 2, "toy.json:23: filter must be"),
    ([tab("Image", "", {"type": "buffer", "id": "other"})], 2, "no tab writes"),
    ([tab("Image", "", {"type": "keyboard", "channel": 4})], 2, "from 0 to 3"),
    ([tab("Image", "\0")], 2, "zero character"),
    ([tab("Image", ""), tab("B", "\noops;")], 2, "toy.json (Buffer B):3:"),
    ([tab("Image", ""), tab("Common", "\nint a = oops;")], 2, "toy.json (Common):2:"),
    ([tab("Image", "colour = texture(iChannel0, at);", {"type": "video", "filepath": "/a.webm"})],
     2, "iChannel0 (video /a.webm)"),
    ([tab("Image", "colour = texture(iChannel0, at.xyy);", {"type": "cubemap"})],
     3, "iChannel0 of Image is a cubemap")])
def test_what_cannot_run_is_named(fragma, tabs, status, cause):
    write(*tabs)
    assert cause in fragma.fails(status, "run", "toy.json", "--size", "1x1", "-o", "out.npy")


def test_broken_json_is_told_by_its_line(fragma):
    for text, cause in [('{\n"renderpass": [\n', "toy.json:2: the JSON ends"),
                        ('{\n"a": 1,,\n"b": 2}', "toy.json:2: the JSON is malformed near"),
                        ('{"name": "a package"}', "no export from Shadertoy"),
                        ("[{}, {}]", "lists 2 shaders")]:
        Path("toy.json").write_text(text)
        assert cause in fragma.fails(2, "run", "toy.json", "--describe")
