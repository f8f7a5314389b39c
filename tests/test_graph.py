"""dvc.yaml against the source, in both directions."""

import pytest

from tests.pipeline_graph import (
    ROOT,
    code_in,
    code_used_by,
    declared_stages,
    imports_of,
    is_code,
    params_read_by,
    script_of,
)

STAGES = declared_stages()
LAYERS = [
    {"errors", "progress", "settings", "strict_yaml"},
    {"geometry"},
    {"datasets"},
    {"training", "networks"},
    {"report", "evaluation", "scaffolding", "detection"},
    {"checking"},
    {"importing", "deployment"},
    {"workspace"},
    {"cli"},
]


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_a_stage_declares_the_code_it_imports_and_no_other(stage):
    declared = {file for path in filter(is_code, stage["deps"]) for file in code_in(path)}
    assert declared == code_used_by(script_of(stage))


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_a_stage_declares_the_params_it_reads_and_no_others(stage):
    declared = {key.removesuffix(".${item}") for key in stage.get("params", [])}
    read = params_read_by(script_of(stage))
    assert {key if key in declared else key.split(".")[0] for key in read} == declared


def test_imports_point_one_way():
    def layer(file):
        package = file.split("/")[1].removesuffix(".py")
        return next(index for index, packages in enumerate(LAYERS) if package in packages)

    for file in code_in("seascaffold"):
        for imported in imports_of(file):
            assert imported.startswith("seascaffold/"), f"{file} imports {imported}"
            assert layer(imported) <= layer(file), f"{file} imports {imported}"


def test_every_script_is_part_of_a_stage():
    used = {file for stage in STAGES.values() for file in code_used_by(script_of(stage))}
    assert code_in(ROOT / "stages") <= used
