"""Each module is a topic: its docstring's first line is its title, and `run(bench)` prints it."""
