"""`seascaffold predict`, from its inputs to its folder."""

from collections import Counter
from contextlib import suppress
from itertools import chain, islice

from seascaffold.deployment.predictor import Predictor
from seascaffold.deployment.results import Results
from seascaffold.deployment.sources import Source
from seascaffold.progress import progress


def predict_all(predictor: Predictor, sources: list[Source], results: Results, limit: int | None) -> str:
    """Returns a line that counts the frames by their horizon."""
    frames = islice(chain.from_iterable(source.frames for source in sources), limit)
    counts = [count for count in (sum(source.count for source in sources), limit) if count]
    horizons: Counter[str] = Counter()
    # Ctrl-C is how a live run ends, and a fault in any other.
    with suppress(*([] if any(source.count for source in sources) else [KeyboardInterrupt])):
        for frame in progress(frames, "Predicting", min(counts, default=None)):
            prediction = predictor.predict(frame.shot.image, frame.rig, frame.attitude, horizon=frame.horizon)
            results.add(frame.shot, prediction)
            horizons[prediction.horizon_kind or "none"] += 1
    kinds = ", ".join(f"{kind} in {count}" for kind, count in horizons.most_common())
    return f"Frames: {horizons.total()}. Horizon: {kinds or 'none'}."
