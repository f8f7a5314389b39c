"""The paired bootstrap, and the runs of frames that it draws."""

import numpy as np
import pytest
from scipy import stats

from seascaffold.errors import InputError
from seascaffold.evaluation.comparison import compare
from seascaffold.evaluation.printing import format_comparison
from seascaffold.evaluation.runs import find_runs


def frames(errors, tp=1, fn=0, copies=1):
    """A sequence for each edge error."""
    counts = {"tp": tp, "fp": 0, "fn": fn, "edge_hits": 1, "edge_misses": 0, "fp_boxes": []}
    return {
        f"s{number}/{copy}": counts | {"water_edge_error": float(error)}
        for number, error in enumerate(errors)
        for copy in range(copies)
    }


def edge(model, other):
    return compare(model, other)["metrics"]["water_edge_error"]


ERRORS = np.random.default_rng(1).normal(50, 10, 12)


def test_what_both_models_share_cancels():
    result = compare([frames(ERRORS + 1, tp=3, fn=1)], [frames(ERRORS, tp=1, fn=3)])
    assert result["runs"] == 12
    assert result["metrics"]["recall"] == {
        "model": 0.75,
        "other": 0.25,
        "difference": 0.5,
        "low": 0.5,
        "high": 0.5,
    }
    assert [result["metrics"]["water_edge_error"][key] for key in ("low", "high")] == [1, 1]
    assert "f1_danger" not in result["metrics"]
    verdicts = {line.split()[0]: line.split()[-1] for line in format_comparison(result).splitlines()}
    assert [verdicts[key] for key in ("f1", "water_edge_error", "precision")] == ["better", "worse", "noise"]


def test_the_interval_of_a_mean_is_students():
    result = edge([frames(ERRORS)], [frames(np.zeros(12))])
    low, high = stats.ttest_1samp(ERRORS, 0).confidence_interval()
    assert result["high"] - result["low"] == pytest.approx(high - low, rel=0.05)
    assert result["difference"] == pytest.approx(ERRORS.mean())


def test_copies_of_a_frame_add_no_certainty():
    once, often = (edge([frames(ERRORS, copies=n)], [frames(ERRORS * 2, copies=n)]) for n in (1, 15))
    assert often == pytest.approx(once)


def test_seeds_are_averaged_as_rates_and_their_spread_widens_the_interval():
    seeds = [frames(ERRORS + shift, tp=tp, fn=1) for shift, tp in [(-2, 0), (1, 1), (4, 3)]]
    result = compare(seeds, [frames(ERRORS)])["metrics"]
    assert result["recall"]["model"] == pytest.approx((0 + 1 / 2 + 3 / 4) / 3, abs=1e-6)
    assert [result["water_edge_error"][key] for key in ("low", "difference", "high")] == [-2, 1, 4]


def test_the_order_of_frames_does_not_matter():
    model, other = frames(ERRORS, copies=2), frames(ERRORS[::-1], copies=2)
    assert compare([dict(reversed(model.items()))], [other]) == compare([model], [other])


def test_unpaired_or_too_few_frames_are_refused():
    with pytest.raises(InputError, match="the frame s11/0"):
        compare([frames(ERRORS)], [frames(ERRORS), frames(ERRORS[:-1])])
    with pytest.raises(InputError, match="at least 5 frames, not 4"):
        compare([frames(ERRORS[:4])], [frames(ERRORS[:4])])


@pytest.mark.parametrize("pattern", ["bay/{}", "bay/{:08}L", "{:04}", "bay_01_{:05}"])
def test_a_sequence_is_cut_where_its_numbers_jump(pattern):
    runs = [[pattern.format(1000 * run + 10 * step) for step in range(3 + run)] for run in range(11)]
    assert find_runs(name for run in runs for name in run) == sorted(runs)


def test_enough_sequences_stay_whole_and_too_few_are_halved():
    whole = [[f"s{number}/{step}" for step in (1, 2, 3, 900)] for number in range(10)]
    assert find_runs(name for run in whole for name in run) == whole
    halved = find_runs(f"bay/{number:02}" for number in range(80))
    assert sorted(map(len, halved)) == [5] * 4 + [10] * 6
    assert [name for run in halved for name in run] == [f"bay/{number:02}" for number in range(80)]
    assert find_runs(["bay/a", "bay/b", "c"]) == [["bay/a"], ["bay/b"], ["c"]]
