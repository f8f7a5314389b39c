"""Not in the paper: a box counts as far as the detector doubts checked boxes as much."""

import numpy as np
from scipy.optimize import isotonic_regression
from torch import Tensor

RIVAL_WEIGHT = 2
PRIOR_BOXES = 2
"""Added to both sides of the ratio, so that a few checked boxes cannot condemn many others."""


def anchor_doubts(logits: Tensor, classes: Tensor) -> Tensor:
    """(anchors,): high where the logits (anchors, classes) see nothing of the class, or prefer another."""
    own = logits.gather(1, classes[:, None].long())[:, 0]
    return RIVAL_WEIGHT * (logits.amax(1) - own) - own


def with_neighbours(doubts: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Half a box's own doubt and half its frame's, since mistakes come together."""
    return (doubts + np.bincount(frames, doubts)[frames] / np.bincount(frames)[frames]) / 2


def trust_in(doubts: np.ndarray, checked: np.ndarray) -> np.ndarray:
    """Among boxes of like doubt, the checked ones found over those expected; at most 1.

    Right labels are checked at one rate whatever their doubt, so a shortfall is made of wrong ones.
    """
    order, trust = np.argsort(doubts, kind="stable"), np.ones(len(doubts))
    fit = isotonic_regression(checked[order], increasing=False)
    alike = np.repeat(fit.weights, np.diff(fit.blocks))
    trust[order] = (alike * fit.x + PRIOR_BOXES) / (alike * checked.mean() + PRIOR_BOXES)
    return np.where(checked, 1, trust.clip(max=1))
