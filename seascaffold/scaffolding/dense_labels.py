"""Labels from dense masks: the baseline to beat, and a yardstick for pseudo labels."""

import numpy as np

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.scaffolding.labels import Labels


def dense_labels(mask: np.ndarray, hull: np.ndarray) -> Labels:
    """Where the mask does not know the class, any is allowed and none is taught."""
    known = np.arange(len(CLASS_NAMES))[:, None, None] == mask
    return Labels((known & ~hull).astype(np.float32), (known | ~known.any(axis=0)) & ~hull)
