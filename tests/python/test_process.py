"""Threads, signals, forks, the end of the process, and memory."""
import gc
import os
import signal
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fragma as fg
from conftest import HEAT, passes, run_script

PRELUDE = f"""
        import os, sys, threading, time, numpy as np, fragma as fg
        HEAT = {HEAT!r}
"""


def endless():
    return fg.Kernel(HEAT)(np.ones((64, 64), "f4"), rate=0.1, steps=10**9, feedback="state")


def test_threads_share_a_device_and_each_others_arrays():
    shared = fg.asarray(np.float32([1, 2])) + np.float32([1, 1])

    def work(number):
        total = shared
        for _ in range(30):
            total = total + np.float32([number, 1])
            assert total[0] >= 2
        return total.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [[2 + 30 * number, 33] for number in range(8)]


def test_other_threads_run_meanwhile_and_ctrl_c_interrupts():
    pending, garbage = endless(), [np.ones(4, "f4")]
    returned = weakref.ref(garbage[0])
    garbage[0] = fg.asarray(garbage[0]) + 1

    def interrupt():
        time.sleep(0.2)
        garbage.clear()
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        np.asarray(pending)
    signal.signal(signal.SIGINT, previous)
    assert returned() is None
    assert (fg.asarray(np.float32([1, 2])) + np.float32([1, 1])).tolist() == [2, 3]


def test_a_signal_handler_cannot_deadlock_the_device():
    pending = endless()
    previous = signal.signal(signal.SIGALRM, lambda *_: fg.ones(2))
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with pytest.raises(RuntimeError, match="signal handler"):
            np.asarray(pending)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_objects_go_in_any_order(random):
    for _ in range(4):
        device, given = fg.Device(), np.ones((4, 4), "f4")
        kernel, x = fg.Kernel(HEAT, device=device), fg.asarray(given, device=device)
        result, gone = kernel(x, rate=0.1), [weakref.ref(device), weakref.ref(given)]
        objects = [device, given, kernel, x]
        del device, given, kernel, x
        random.shuffle(objects)
        while objects:
            objects.pop()
        assert np.asarray(result).sum() == 16
        del result
        assert [reference() for reference in gone] == [None, None]


def test_a_forked_child_works_or_says_why_not():
    assert run_script(PRELUDE + """
        def in_child():
            if os.fork() == 0:
                try:
                    print((x + x).tolist(), flush=True)
                except fg.DeviceError as error:
                    print(x.tolist(), "spawn" in str(error), flush=True)
                sys.exit()
            assert os.wait()[1] == 0

        x = fg.asarray(np.float32([1, 2]))
        in_child()
        pending = x + x
        print((x + x).tolist(), flush=True)
        in_child()
        print(pending.tolist())
    """).splitlines() == ["[2.0, 4.0]", "[2.0, 4.0]", "[1.0, 2.0] True", "[2.0, 4.0]"]


def test_the_process_ends_while_a_daemon_thread_computes():
    assert run_script(PRELUDE + """
        pending = fg.Kernel(HEAT)(np.ones((64, 64), "f4"), rate=0.1, steps=10**9, feedback="state")
        threading.Thread(target=pending.tolist, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """) == "done\n"


def test_without_a_driver_the_error_says_what_to_install():
    assert "libegl-mesa0" in run_script(PRELUDE + """
        try:
            fg.ones(2)
        except fg.DeviceError as error:
            print(error)
    """, env={**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "absent.json"})


def test_a_loop_that_reads_a_summary_does_not_redo_its_past():
    x = fg.asarray(np.zeros(8, "f4"))
    for _ in range(30):
        x = x + 1
        assert len(fg.explain(x)[0].split("into")[0]) < 20 and x._contents.depth <= 3
        total = float(fg.sum(x))
    assert total == 240


def resident_kilobytes():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024


def test_100000_small_operations_leave_memory_flat():
    def work(count):
        x, step = fg.zeros(64, "f4"), fg.asarray(np.ones(64, "f4"))
        for number in range(count):
            x = x + step
            if number % 32 == 0:
                assert np.asarray(step + step)[0] == 2
        assert np.asarray(x)[0] == count

    gc.disable()
    try:
        work(64 * 50)
        before, drawn = resident_kilobytes(), passes()
        work(64 * 1563)
        assert resident_kilobytes() - before < 256 and passes() - drawn > 4000
    finally:
        gc.enable()
