import re
import shutil

import pytest
import yaml

from seascaffold.errors import InputError
from seascaffold.settings.params import read_params
from seascaffold.workspace.presets import apply_preset, overlay
from tests.pipeline_graph import ROOT

DEFAULTS = (ROOT / "params.yaml").read_bytes()


@pytest.fixture
def path(tmp_path):
    shutil.copytree(ROOT / "presets", tmp_path / "presets")
    (tmp_path / "params.yaml").write_bytes(DEFAULTS)
    return tmp_path / "params.yaml"


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"pseudo_labels": {"w": 1.5}}, "pseudo_labels.w"),
        ({"pseudo_labels": {"beta_s": float("nan")}}, "pseudo_labels.beta_s"),
        ({"warmup": {"epochs": True}}, "warmup.epochs"),
        ({"retrain": {"optimizer": {"learning_rate": -1}}}, "retrain.optimizer.learning_rate"),
        ({"frames": {"width": 500}}, "frames.width"),
        ({"features": {"levels": [5]}}, "features.levels"),
        ({"retrian": {"epochs": 3}}, "retrian: no such setting"),
        ({"rounds": {"round2": "round9"}}, "rounds.round2"),
        ({"rounds": {"partial": "warmup"}}, "rounds.partial"),
        ({"segmenter": "round2"}, "segmenter"),
        ({"network": {"encoder": {"pretrained": "elsewhere.pth"}}}, "network.encoder.pretrained"),
    ],
)
def test_an_impossible_value_is_named(path, values, named):
    path.write_bytes(overlay(DEFAULTS, values))
    with pytest.raises(InputError, match=re.escape(named)):
        read_params(path)


def test_a_misspelt_key_gets_a_suggestion(path):
    path.write_bytes(DEFAULTS.replace(b"beta_s:", b"beta_z:"))
    with pytest.raises(InputError, match=r"pseudo_labels\.beta_z: .* did you mean pseudo_labels\.beta_s"):
        read_params(path)


def test_a_key_set_twice_is_refused(path):
    path.write_bytes(DEFAULTS + b"seed: 1\n")
    with pytest.raises(InputError, match="seed is set twice"):
        read_params(path)


def test_an_exponent_without_a_point_is_a_number(path):
    path.write_bytes(re.sub(rb"lambda_separation: \S+", b"lambda_separation: 1e-6", DEFAULTS))
    assert read_params(path).retrain.lambda_separation == 1e-6


@pytest.mark.parametrize("preset", [path.stem for path in sorted((ROOT / "presets").glob("*.yaml"))])
def test_demo_undoes_each_preset_and_comments_stay(path, preset):
    apply_preset(path.parent, preset)
    apply_preset(path.parent, "demo")
    assert read_params(path) == read_params(ROOT / "params.yaml")
    assert re.findall(rb"#.*", path.read_bytes()) == re.findall(rb"#.*", DEFAULTS)


def test_a_preset_leaves_no_trace_in_the_next(path):
    apply_preset(path.parent, "fast")
    alone = read_params(path)
    apply_preset(path.parent, "paper")
    apply_preset(path.parent, "fast")
    assert read_params(path) == alone


def test_a_list_can_be_rewritten_again_and_again():
    emptied = overlay(overlay(DEFAULTS, {"detectors": ["plain"]}), {"detectors": []})
    assert yaml.safe_load(emptied) == yaml.safe_load(DEFAULTS) | {"detectors": []}


def test_a_bad_preset_changes_nothing(path):
    (path.parent / "presets/mine.yaml").write_text("warmup: {epoch: 3}")
    with pytest.raises(InputError, match=r"warmup\.epoch"):
        apply_preset(path.parent, "mine")
    with pytest.raises(InputError, match="demo, fast"):
        apply_preset(path.parent, "quick")
    assert path.read_bytes() == DEFAULTS
