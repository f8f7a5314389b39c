"""The inspection page in headless Chromium, opened from disk."""

import shlex
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.classes import PALETTE
from seascaffold.report.frame import DetectorFrame, WeightedCrop
from seascaffold.report.page import Page, Row
from tests.inspected import frame, labels, score, sea

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

TAG = "<img src=x onerror=alert('1')></script> & 100%"
BOAT = (24, 20, 40, 30)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(browser):
    """No test may cause an error, open an alert or reach past the disk."""
    tab, problems = browser.new_page(), []
    for event in ("pageerror", "dialog"):
        tab.on(event, lambda problem: problems.append(problem))
    tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request))
    yield tab
    tab.close()
    assert problems == []


def training_frame(name, certainty):
    crops = [WeightedCrop((40, 30, 88, 78), 0, 0.25)]
    detector = DetectorFrame([TAG], FrameBoxes(2 * np.array([BOAT]), np.array([0])), crops, weight=1)
    return frame(
        [BOAT],
        name=name,
        split="train",
        partial=labels(sea()),
        similarity=np.full((3, 48, 64), 0.6),
        pseudo={"round1": labels(certainty)},
        detector=detector,
    )


def colour_at(tab, x, y, panel=0):
    """Of the stage, at shares of the frame."""
    script = """([panel, x, y]) => [...$("stage").getContext("2d")
        .getImageData(...toScreen(panels[panel], x, y), 1, 1).data]"""
    return pytest.approx(tab.evaluate(script, [panel, x, y])[:3], abs=2)


def over_grey(colour, opacity):
    return (opacity * colour + (1 - opacity) * 100).tolist()


def test_layers_zoom_paging_filters_and_export_with_a_frame_named_like_a_tag(tab, tmp_path):
    page = Page(tmp_path / "a #page")
    frames = [
        frame(name="calm"),
        training_frame(TAG, 0.5 * sea(BOAT)),
        frame(name="missed", score=score(fn=[[10, 70, 20, 80]])),
    ]
    rows = [page.write_frame(number, each) for number, each in enumerate(frames)]
    tab.goto(page.write_index(TAG, rows, [TAG]).as_uri())
    for part in ("#name", "#title", "#notes", "#rows .name >> nth=0"):
        expect(tab.locator(part)).to_have_text(TAG)
    expect(tab.locator("#cards button")).to_have_text(["Empty box", f"{TAG}weight 0.25"])
    assert tab.locator("img").count() == 0

    assert colour_at(tab, 0.5, 0.5) == over_grey(0.5 * PALETTE[0], 0.6)
    tab.keyboard.press("2")
    tab.get_by_label("Opacity of Partial labels").fill("0.8")
    assert colour_at(tab, 0.5, 0.5) == over_grey(PALETTE[1], 0.8)
    tab.keyboard.down("Space")
    assert colour_at(tab, 0.5, 0.5) == [100] * 3
    tab.keyboard.up("Space")
    tab.hover("#stage")
    expect(tab.locator("#pixel")).to_contain_text("Similarity to sky0.60Pseudo labelsobstacle 0.50")
    tab.mouse.wheel(0, -600)
    tab.wait_for_function("() => view.zoom === 4")
    tab.keyboard.press("g")
    assert tab.evaluate("panels.length") == 8

    tab.keyboard.press("x")
    tab.click("#export")
    assert shlex.split(tab.input_value("#command"))[-2:] == ["--", TAG]
    tab.keyboard.press("Escape")
    tab.keyboard.press("ArrowRight")
    expect(tab.locator("#cards button")).to_have_text(["FN, in danger zone"])
    tab.reload()
    expect(tab.locator("#name")).to_have_text("missed")
    tab.click("#flags [value=empty-box]")
    expect(tab.locator("#rows .name")).to_have_text([TAG])
    tab.fill("#search", "calm")
    expect(tab.locator("#name")).to_have_text("No frame matches.")


def test_another_revision_lies_on_the_left_and_the_most_changed_frame_first(tab, tmp_path):
    page, before = Page(tmp_path, against=TAG), training_frame("", sea())
    rows = [
        page.write_frame(0, training_frame("same", sea()), before),
        page.write_frame(1, training_frame("changed", sea(BOAT)), before),
        page.write_frame(2, frame(name="new")),
    ]
    tab.goto(page.write_index("boat", rows).as_uri())
    expect(tab.locator("#name")).to_have_text("changed")
    assert colour_at(tab, 0.5, 0.5, panel=0) == over_grey(PALETTE[1], 0.6)
    assert colour_at(tab, 0.5, 0.5, panel=1) == over_grey(PALETTE[0], 0.6)
    tab.keyboard.press("End")
    expect(tab.locator("#name")).to_have_text("new")


def test_ten_thousand_frames_make_only_the_rows_in_view(tab, tmp_path):
    page = Page(tmp_path)
    rows = [Row(f"bay/{number}", "val", {"fp": number}) for number in range(10_000)]
    page.write_frame(9999, frame(name="bay/9999"))
    page.write_frame(0, frame(name="from a later run"))
    tab.goto(page.write_index("boat", rows).as_uri())
    expect(tab.locator("#name")).to_have_text("bay/9999")
    tab.keyboard.press("End")
    expect(tab.locator("#rows [aria-current=true] .name")).to_have_text("bay/0")
    expect(tab.locator("#rows [aria-current=true]")).to_be_in_viewport()
    expect(tab.locator("#name")).to_contain_text("Reload the page")
    assert tab.locator("#rows > div").count() < 30
