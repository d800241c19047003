"""Kernels over Dask arrays equal the same kernels in one piece, bit for bit."""
import os
import signal

import dask.array as da
import numpy as np
import pytest
from distributed import Client, WorkerPlugin

import fragma as fg
import fragma.dask
from conftest import HEAT, diffuse

# It depends on the position, the size and the step, and reads in every way that can be paged.
STIRRED = """
uniform sampler2D state, source, table;
#pragma fragma reach(state, 2)
#pragma fragma reach(source, 3)
out vec2 next;
void main()
{
    ivec2 p = fg_pos();
    vec2 uv = gl_FragCoord.xy / vec2(fg_size());
    next = 0.25 * (fg_at(state, p + ivec2(-2, 1)).xy + fg_at(state, p + ivec2(1, -2)).yx)
         + 0.25 * texelFetch(state, p + ivec2(1, 1), 0).xy
         + 0.125 * texture(state, uv + vec2(-1, 2) / vec2(textureSize(state, 0))).xy
         + fg_at(source, p + ivec2(3, -3)).x * uv
         + fg_at(table, (p.x + p.y + fg_step() + fg_extent(source).x) % 5).x;
}
"""


@pytest.fixture
def use_device():
    yield lambda **options: fg.set_default_device(fg.Device(**options))
    fg.set_default_device(None)


@pytest.mark.parametrize("border, device", [
    ("mirror", {"api": "gles"}), ("wrap", {"pass_style": "in-place"}),
    ({"state": "zero", "source": "wrap"}, {}), ({"state": "wrap"}, {"max_texture": 24})])
def test_positions_and_borders_are_those_of_the_whole_array(border, device, use_device, random):
    use_device(**device)
    kernel = fg.Kernel(STIRRED, border=border)
    state, source = random.random((45, 38, 2), "f4"), random.random((45, 38), "f4")
    options = dict(source=source, table=random.random(5, "f4"), steps=7, feedback="state")
    wanted = np.asarray(kernel(state=state, **options))
    for chunks, every in [(((20, 1, 24), (13, 25), 1), 2), ((45, 10, 2), 7)]:
        ours = fragma.dask.apply(kernel, state=da.from_array(state, chunks), exchange_every=every,
                                 **options)
        assert ours.chunks[:2] == da.from_array(state, chunks).chunks[:2]
        np.testing.assert_array_equal(ours.compute(scheduler="sync"), wanted, strict=True)


def test_lines_and_kernels_without_inputs(random):
    heat, line = fg.Kernel(HEAT, border="zero"), random.random(50, "f4")
    ours = fragma.dask.apply(heat, da.from_array(line, 16), rate=0.2, steps=9, feedback="state")
    np.testing.assert_array_equal(ours, heat(line, rate=0.2, steps=9, feedback="state").tolist())
    places = fg.Kernel("out int place; void main() { place = fg_pos().y * 7 + fg_pos().x; }")
    np.testing.assert_array_equal(fragma.dask.apply(places, shape=(5, 7), chunks=3),
                                  np.arange(35, dtype="i4").reshape(5, 7), strict=True)


def test_a_reach_that_is_missing_or_broken_is_an_error():
    text = "uniform sampler2D a; out float b; void main() { b = fg_at(a, fg_pos() + 2).x; }"
    given = da.ones((16, 16), chunks=8, dtype="f4")
    with pytest.raises(fg.ArgumentError, match=r"reach\(a, N\)"):
        fragma.dask.apply(fg.Kernel(text), given)
    with pytest.raises(fg.ShaderError, match="further from its position than the reach"):
        fragma.dask.apply(fg.Kernel(text, reach=1), given).compute()
    with pytest.raises(fg.ShaderError, match="a is needed whole"):
        fragma.dask.apply(fg.Kernel("""uniform sampler2D a; out vec4 b;
            vec4 read(sampler2D s) { return texture(s, vec2(0.5)); }
            void main() { b = read(a); }""", reach=1), given)


def test_arrays_serve_as_chunks(random):
    given = random.random((8, 12), "f4")
    chunked = da.from_array(given, (4, 6)).map_blocks(fg.asarray)
    centred = (da.sqrt(chunked) - chunked.mean(axis=0)).compute()
    assert isinstance(centred, fg.Array)
    np.testing.assert_allclose(centred, np.sqrt(given) - given.mean(axis=0), atol=1e-6)


class DieMidway(WorkerPlugin):
    """Kills one worker, once, when it holds results that no other has."""

    def __init__(self, mark):
        self.mark, self.finished = mark, 0

    def setup(self, worker):
        self.is_victim = worker.name == "fragma-0"

    def transition(self, key, start, finish, **_):
        self.finished += start == "executing" and key[0].startswith("fragma-")
        if self.is_victim and self.finished == 8 and not self.mark.exists():
            self.mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_two_workers_give_the_same_bits_also_when_one_is_killed(random, tmp_path):
    heat, start = fg.Kernel(HEAT), random.random((96, 80), "f4")
    options = dict(rate=0.2, steps=100, feedback="state")
    wanted = np.asarray(heat(state=start, **options))
    np.testing.assert_allclose(wanted, diffuse(start, 0.2, 100), atol=1e-5)
    ours = fragma.dask.apply(heat, state=da.from_array(start, (48, 40)), exchange_every=10,
                             **options)
    with fragma.dask.local_cluster(["software"] * 2) as cluster, Client(cluster) as client:
        addresses = [client.scheduler.address, *client.nthreads()]
        assert len(addresses) == 3 and all("//127.0.0.1:" in address for address in addresses)
        np.testing.assert_array_equal(ours.compute(), wanted)
        assert all(client.run(lambda: fg.default_device().counters()["tiles"]).values())
        client.register_plugin(DieMidway(tmp_path / "killed"))
        np.testing.assert_array_equal(ours.compute(), wanted)
        assert (tmp_path / "killed").exists()
