"""Not in the paper: a box counts as far as the detector doubts checked boxes as much."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import rel_entr

RIVAL_WEIGHT = 2
PRIOR_BOXES = 2
"""Added to both sides of the ratio, so that a few checked boxes cannot condemn many others."""
CHANCE, PROOF = 2, 5
"""Log likelihood ratios: one that clean labels often reach, and one that they hardly ever do."""


def box_doubts(logits: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """(boxes,): high where the logits (boxes, classes) see nothing of the class, or prefer another."""
    own = logits[np.arange(len(logits)), classes]
    return RIVAL_WEIGHT * (logits.max(axis=1) - own) - own


def frame_means(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """For each box, the mean over the boxes of its frame."""
    return np.bincount(frames, values)[frames] / np.bincount(frames)[frames]


def with_neighbours(doubts: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Half a box's own doubt and half its frame's, since mistakes come together."""
    return (doubts + frame_means(doubts, frames)) / 2


def trust_in(doubts: np.ndarray, checked: np.ndarray) -> np.ndarray:
    """Among boxes of like doubt, the checked ones found over those expected; at most 1.

    Right labels are checked at one rate whatever their doubt, so a shortfall is made of wrong ones.
    """
    order, trust = np.argsort(doubts, kind="stable"), np.ones(len(doubts))
    fit = isotonic_regression(checked[order], increasing=False)
    alike = np.repeat(fit.weights, np.diff(fit.blocks))
    trust[order] = (alike * fit.x + PRIOR_BOXES) / (alike * checked.mean() + PRIOR_BOXES)
    return trust.clip(max=1)


def shortfall_evidence(doubts: np.ndarray, checked: np.ndarray) -> float:
    """The log likelihood ratio that the most doubted frames hold too few checked ones, at the best cut."""
    frames, rate = np.arange(1, len(doubts) + 1), checked.mean()
    share = np.minimum(checked[np.argsort(-doubts, kind="stable")].cumsum() / frames, rate)
    return float((frames * (rel_entr(share, rate) + rel_entr(1 - share, 1 - rate))).max())


def judge(
    logits: np.ndarray, classes: np.ndarray, frames: np.ndarray, checked: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The class to teach for each box, and the trust in it.

    Distrust feeds itself, as a box that is not taught stays doubted. So it waits for a shortfall that is no
    chance. A distrusted box takes the class that the detector prefers, if it would be trusted with that.
    """
    doubts, preferred = box_doubts(logits, classes), logits.argmax(axis=1)
    first = np.unique(frames, return_index=True)[1]
    evidence = shortfall_evidence(frame_means(doubts, frames)[first], checked[first])
    pooled = with_neighbours(doubts, frames)
    ratio, order = trust_in(pooled, checked), np.argsort(pooled)
    strength = np.interp(evidence, [CHANCE, PROOF], [0, 1])
    distrust = strength * (1 - ratio) * ~checked
    as_preferred = np.interp(
        with_neighbours(box_doubts(logits, preferred), frames), pooled[order], ratio[order]
    )
    relabel = (preferred != classes) & (distrust * as_preferred > 1 - distrust)
    return np.where(relabel, preferred, classes), np.where(relabel, distrust * as_preferred, 1 - distrust)
