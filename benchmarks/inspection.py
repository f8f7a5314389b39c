"""How soon the inspection page shows its first frame, with 10,000 frames in its list.

Run it in a workspace after `dvc repro`, with chromium on PATH: python PATH/benchmarks/inspection.py
"""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from seascaffold.report.page import Page, Row
from seascaffold.report.signals import SUSPICIONS, worst_first
from seascaffold.workspace.artifacts import Artifacts

FRAMES, RUNS = 10_000, 5
FIRST_PAINT = "() => panels.length && performance.now()"


def main() -> None:
    artifacts, random = Artifacts(), np.random.default_rng(0)
    frame = artifacts[next(name for name, info in artifacts.index.items() if info.split == "train")]
    values = [{key: round(5 * random.random(), 3) for key in SUSPICIONS} for _ in range(FRAMES)]
    rows = [Row(f"voyage-{number // 100}/{number:06}", "train", each) for number, each in enumerate(values)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = Page(Path(folder))
        # Opening reads no other frame's file.
        for number, _ in worst_first(values, SUSPICIONS)[:2]:
            page.write_frame(number, replace(frame, name=rows[number].name))
        address = page.write_index("benchmark", rows).as_uri()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        wall, cpu = np.median([time_opening(browser, address) for _ in range(RUNS)], axis=0)
    print(f"The first frame shows after {wall:.2f} s, and {cpu:.2f} s of CPU in all of Chromium's processes.")


def time_opening(browser: Browser, address: str) -> tuple[float, float]:
    def cpu_times() -> dict[int, float]:
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        return {process["id"]: process["cpuTime"] for process in processes}

    with browser.new_page() as tab:
        before = cpu_times()
        tab.goto(address)
        wall = tab.wait_for_function(FIRST_PAINT).json_value() / 1000
        return wall, sum(used - before.get(process, 0) for process, used in cpu_times().items())


if __name__ == "__main__":
    main()
