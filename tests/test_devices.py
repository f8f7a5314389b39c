"""A step comes out the same however it is run. Under torchrun, this file takes the steps of each rank."""

import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from seascaffold.detection.variants import assemble
from seascaffold.networks.segmenter import Segmenter
from seascaffold.scaffolding.objective import Objective
from seascaffold.settings.training import Compute
from seascaffold.training import ranks
from seascaffold.training.batches import Batches
from seascaffold.training.device import Device, choose_device
from seascaffold.training.loop import fit
from tests.scenes import PARAMS, buoy_crops, new_crop_losses, shore_crops

CPU = Device(torch.device("cpu"), bfloat16=False)
KINDS = ["segmenter", "trust", "gradient"]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def prepared(kind, folder):
    """An objective, its network, and its batches."""
    torch.manual_seed(0)
    if kind == "segmenter":
        samples, model = shore_crops(folder), Segmenter(PARAMS.network, (128, 96))
        objective = Objective(model, PARAMS.losses, PARAMS.retrain)
        return objective, model, Batches(samples.labels.names, samples.load, samples.labels.names, 4, 0)
    samples, losses = buoy_crops(folder), new_crop_losses()
    objective, batches = assemble(losses, samples, kind, 0)
    return objective, losses.model, replace(batches, size=8)


def in_float64(objective, inputs):
    return {
        key: values.double() if values.is_floating_point() else values for key, values in inputs[0].items()
    }


def trained(kind, folder, device=CPU, steps=1, rate=1e-12):
    """The last gradient, the norms' statistics and the losses. The low rate keeps runs comparable."""
    objective, network, batches = prepared(kind, folder)
    # In float32, rounding flips enough ReLUs to move a new network's gradient by a percent.
    objective.double().register_forward_pre_hook(in_float64)
    device.speed_up(network)
    optimizer = PARAMS.detector.optimizer.model_copy(update={"learning_rate": rate})
    history = fit(objective, batches, steps, optimizer, device, folder / "checkpoint")
    gradient = torch.cat([weight.grad.flatten() for weight in network.parameters()])
    statistics = torch.cat(
        [values.flatten() for name, values in network.named_buffers() if "running" in name]
    )
    judged = objective.evidence.get_extra_state()["logits"] if kind != "segmenter" else torch.ones(1)
    return {
        "gradient": gradient.cpu(),
        "statistics": statistics.cpu(),
        "evidence": judged,
        "losses": torch.tensor([epoch["loss"] for epoch in history]),
    }


def differences(ours, theirs):
    return {key: ((ours[key] - theirs[key]).norm() / theirs[key].norm()).item() for key in theirs}


def test_two_processes_take_the_step_of_one(tmp_path):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    subprocess.run(
        [*launcher, "--local-addr=127.0.0.1", "-m", "tests.test_devices", tmp_path],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        check=True,
    )
    alone = {kind: trained(kind, tmp_path, steps=2) for kind in KINDS}
    for rank in range(2):
        shared = torch.load(tmp_path / f"rank{rank}.pt")
        assert shared["mapped"] == [(item, item % 2) for item in range(5)]
        for kind in KINDS:
            assert max(differences(shared[kind], alone[kind]).values()) < 1e-4, kind


def test_parts_add_up_to_the_gradient_of_the_batch(tmp_path):
    """With frozen norms and the focal loss alone, since the rest takes means over a part."""

    def gradient(crops_at_once):
        objective, network, batches = prepared("segmenter", tmp_path)
        lambdas = {name: 0 for name, _ in objective.settings if name.startswith("lambda")}
        objective.settings = objective.settings.model_copy(update=lambdas)
        network.eval().train = lambda mode: network
        fit(
            objective,
            batches,
            1,
            PARAMS.retrain.optimizer,
            replace(CPU, crops_at_once=crops_at_once),
            tmp_path / "c",
        )
        return torch.cat([weight.grad.flatten() for weight in network.parameters()])

    whole = gradient(None)
    assert (gradient(3) - whole).norm() < 1e-4 * whole.norm()


@pytest.mark.parametrize("kind", KINDS)
def test_batches_can_be_sent_to_the_processes_that_feed_a_gpu(tmp_path, kind):
    batches = prepared(kind, tmp_path)[2]
    sent = pickle.loads(pickle.dumps(batches))
    torch.testing.assert_close(sent.part(3, range(2)), batches.part(3, range(2)))


@needs_gpu
@pytest.mark.parametrize(
    ("kind", "kernels"), [("segmenter", "graphs"), ("trust", "graphs"), ("gradient", "eager")]
)
def test_a_gpu_takes_the_step_of_a_cpu(tmp_path, kind, kernels):
    gpu = choose_device(
        Compute(device="cuda", precision="float32", kernels=kernels, crops_at_once=None, launcher="")
    )
    apart = differences(trained(kind, tmp_path, gpu, steps=3), trained(kind, tmp_path, steps=3))
    assert max(apart["gradient"], apart["losses"]) < 1e-4


@needs_gpu
@pytest.mark.parametrize("kind", ["segmenter", "trust"])
def test_a_step_does_not_wait_for_the_gpu(tmp_path, kind):
    objective, network, batches = prepared(kind, tmp_path)
    gpu = choose_device(PARAMS.compute)
    gpu.hold_for_training(objective)
    [batch] = next(batches.on(gpu, range(1)))
    torch.cuda.set_sync_debug_mode("error")
    try:
        with gpu.training_pass():
            losses = objective(batch)
        sum(losses.values()).backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(weight.grad.isfinite().all() for weight in network.parameters())


if __name__ == "__main__":
    ranks.join(on_gpu=False)
    with tempfile.TemporaryDirectory() as own:
        results = {kind: trained(kind, Path(own), steps=2) for kind in KINDS}
    results["mapped"] = list(ranks.shared_map(lambda item: (item, ranks.rank()), range(5)))
    torch.save(results, Path(sys.argv[1]) / f"rank{ranks.rank()}.pt")
