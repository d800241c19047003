"""fragma devices --check. tests/engine/check.c gives it a driver that lies."""
import re

OPERATIONS = {"run", "job", "test", "resize", "convert", "planes", "mpv", "reduce", "dot", "fold",
              "scan", "window", "histogram", "compare", "eval", "guard", "photo", "effect"}


def test_every_operation_and_style_passes(fragma):
    found = fragma.json("devices", "--check", "--device", "llvmpipe")
    lines = {line["check"]: line for line in found}
    assert all(line["passed"] is True and line["detail"] for line in lines.values())
    passed = [name for name, line in lines.items() if line["outcome"] == "passed"]
    assert {re.split("[-/]", name)[0] for name in passed} >= OPERATIONS
    assert "in place" in lines["resize-large"]["detail"]
    assert "drawn" in lines["resize/fragment"]["detail"]
    assert "dispatched" in lines["resize/compute"]["detail"]
    assert "llvmpipe" in lines["device"]["detail"]
    assert "79 levels" in lines["quirk-nesting"]["detail"]
    assert lines["quirk-denormals"]["outcome"] == "note"


def test_the_report_and_its_filter(fragma):
    words = ["devices", "--check", "--filter"]
    report = fragma(*words, "doubles", env={"GALLIUM_DRIVER": "softpipe"}).stdout.decode()
    assert re.search(r"^note +device +softpipe", report, re.M)
    assert re.search(r"^skip +eval-doubles +the device has no doubles", report, re.M)
    assert "0 passed, 0 failed, 1 skipped" in report
    assert "no check has 'nothing'" in fragma.fails(2, *words, "nothing")
    assert "--check" in fragma.fails(2, "devices", "--filter", "resize")


def test_a_failure_is_named_and_exits_with_1(fragma, tmp_path):
    """Mesa is made to compile another shader in place of the one that it is given."""
    words = ["devices", "--check", "--filter", "run-borders", "--pass-style", "fragment"]
    plain = {"MESA_SHADER_CACHE_DISABLE": "true", "FRAGMA_CACHE_DIR": ""}
    fragma(*words, env={**plain, "MESA_SHADER_DUMP_PATH": str(tmp_path)})
    for shader in tmp_path.glob("FS_*"):
        shader.write_text(shader.read_text().replace("- 3 , 2", "- 3 , 1"))
    lines = fragma.json(*words, status=1, env={**plain, "MESA_SHADER_READ_PATH": str(tmp_path)})
    assert [line["check"] for line in lines if not line["passed"]] == ["run-borders"]
    assert "instead of" in lines[-1]["detail"]
