"""Each stage's time and memory under DVC. After `dvc repro`: `python -m benchmarks.stages [STAGE...]`."""

import os
import subprocess
import sys
import time

from seascaffold.report.markdown import table


def measure(*command: str) -> list[str]:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=sys.stderr).pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return [*(f"{each:.1f}" for each in seconds), f"{usage.ru_maxrss / 1024:.0f}"]


def main() -> None:
    names = (
        sys.argv[1:] or subprocess.check_output(["dvc", "stage", "list", "--name-only"], text=True).split()
    )
    rows = [[name, *measure("dvc", "repro", "--force", "--single-item", name)] for name in names]
    rows += [
        [" ".join(command), *measure(*command)] for command in [("dvc", "repro"), ("seascaffold", "--help")]
    ]
    print(table(["Work", "Seconds", "CPU seconds", "Peak MB"], rows))


if __name__ == "__main__":
    main()
