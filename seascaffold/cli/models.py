"""Commands that bring in models from elsewhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from seascaffold.errors import InputError
from seascaffold.report.folders import is_free

commands = Typer()


@commands.command()
def convert(
    checkpoint: Annotated[Path, Argument(help="A .pth or .ckpt file of lojzezust/WaSR or lojzezust/SLR.")],
    out: Annotated[Path, Option(help="The model folder to make.")],
) -> None:
    """Turn a checkpoint of the WaSR authors' code into a model folder."""
    from seascaffold.networks.wasr_checkpoints import load_wasr_checkpoint

    if not is_free(out):
        raise InputError(f"--out {out} is not empty. Name a new folder.")
    model = load_wasr_checkpoint(checkpoint)
    model.save(out)
    network = model.settings
    horizon = "needs a horizon" if network.use_horizon else "takes no horizon"
    print(f"Wrote {out}: {network.decoder} on {network.encoder.name}, which {horizon}.")
