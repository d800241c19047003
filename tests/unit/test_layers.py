"""tools/check_layers.py finds each kind of fault, in made-up source trees."""
import subprocess
import sys
from pathlib import Path

import pytest

CHECKER = Path(__file__).resolve().parents[2] / "tools/check_layers.py"
SOUND = {
    "docs/architecture.md": "## Layers\n\n| Folder | Job |\n|---|---|\n| `include/fragma/` | |\n"
                            "| `src/base/` | Not `src/cli/` |\n| `src/engine/data/` | |\n"
                            "| `src/engine/` | |\n| `src/cli/` | |\n\n## Other\n| `src/new/` | |\n",
    "include/fragma/api.h": "#include <stdio.h>",
    "src/base/text.h": "#include <fragma/api.h>",
    "src/base/text.c": '#include "base/text.h"\n/* --flag\n#include "cli/main.h" */\n'
                       'char quote = \'"\'; int i = --count; char *glsl = "i--; a--b";',
    "src/engine/data/store.h": '#include "base/text.h"',
    "src/engine/job.h": '#include "engine/data/store.h"',
    "src/engine/tiler.h": '#include "engine/job.h"',
    "src/engine/stage.h": '#include "engine/tiler.h"',
    "src/cli/main.h": '#include <fragma/api.h>\nchar *advice = "give --size";',
    "src/cli/run/frames.h": '#include "cli/main.h"',
}


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    result = subprocess.run([sys.executable, CHECKER, root], capture_output=True, text=True)
    return result.returncode, result.stderr


def test_a_sound_tree_passes(tmp_path):
    assert check(tmp_path, SOUND) == (0, "")


@pytest.mark.parametrize("name, text, fault", [
    ("src/base/a.c", '\n#include "engine/job.h"', "a.c:2: includes src/engine/job.h, but"),
    ("src/base/a.c", '#  include "../engine/job.h"', "src/engine/ lies below src/base/"),
    ("src/engine/data/a.c", '#include "engine/job.h"', "lies below src/engine/data/"),
    ("include/fragma/a.h", '#include "base/text.h"', "lies below include/fragma/"),
    ("src/cli/run/a.c", "#include <base/text.h>", "only public headers"),
    ("src/cli/a.c", '#include "cli/run/frames.h"', "these folders include each other"),
    ("src/engine/job.c", '#include "stage.h"', "these modules include each other"),
    ("src/new/a.c", "", "src/new/: has no row"),
    ("src/engine/a.c", 'char *m = "give --max-memory";', "names --max-memory"),
])
def test_a_fault_is_found(tmp_path, name, text, fault):
    status, message = check(tmp_path, {**SOUND, name: text})
    assert status == 1 and fault in message
