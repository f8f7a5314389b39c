import json

from seascaffold.report.paper_tables import TABLES, paper_tables
from seascaffold.settings.params import read_params
from seascaffold.workspace.tables import variants
from tests.pipeline_graph import ROOT

PARAMS = read_params(ROOT / "params.yaml")


def test_each_row_changes_settings_that_exist():
    changes = variants(PARAMS, epochs=7)
    assert set(changes) == {row for table in TABLES.values() for row in table.rows}
    assert changes["no-retraining"]["warmup.epochs"] == PARAMS.warmup.epochs + 7
    for key in {key for row in changes.values() for key in row if not key.startswith("rounds.")}:
        section = PARAMS.model_dump()
        for part in key.split("."):
            section = section[part]


def test_a_table_gives_means_and_spreads_and_leaves_out_what_is_unknown():
    seeds = [{"water_edge_error": 4, "f1": 0.8}, {"water_edge_error": 6, "f1": 0.9}]
    printed = paper_tables([3], {"slr": seeds, "two-rounds": seeds[:1], "three-rounds": seeds[1:]})
    assert "| 1 | 5.0 ± 1.4 | 0.850 ± 0.071 |  |\n| 2 | 4.0 | 0.800 |  |" in printed


def test_the_dense_baseline_runs_beside_the_cached_weak_model(workspace):
    printed = workspace.run("seascaffold", "tables", "4").splitlines()
    dense, weak = (
        next(line for line in printed if line.startswith(f"| {row} |")) for row in ("Dense", "SLR")
    )
    assert f"| {json.loads(*workspace.read('metrics/mods.json'))['iou_water']:.3f} |" in weak
    assert dense.split("|")[2:] != weak.split("|")[2:]


def test_scoring_the_pseudo_labels_retrains_nothing(workspace):
    workspace.set({"masks": ["dense"]})
    assert workspace.repro() == {"dense_labels@dense", "score_labels@dense"}
    assert 0.5 < json.loads(*workspace.read("metrics/pseudo_labels.json"))["round1"]["accuracy"] < 1
