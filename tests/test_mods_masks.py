"""The quick mask operations against the libraries whose results they must equal."""

import cv2
import numpy as np
import pytest
from skimage import draw, measure

from seascaffold.evaluation.masks import dilate, erode, fill_polygon, find_blobs


@pytest.mark.parametrize("radius", [1, 2, 13, 50, 70])
@pytest.mark.parametrize("width", [1, 63, 64, 78, 128, 203])
def test_morphology_equals_opencvs(radius, width):
    ellipse = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
    mask = np.random.default_rng(width).random((160, width)) < 0.05 / radius**2
    mask[20, -1] = mask[150, 0] = True
    assert np.array_equal(dilate(mask, radius), cv2.dilate(mask.view(np.uint8), ellipse))
    assert np.array_equal(erode(~mask, radius), cv2.erode((~mask).view(np.uint8), ellipse))


def test_polygons_equal_scikit_images_even_when_they_cross_themselves_or_leave_the_frame():
    random = np.random.default_rng(0)
    for _ in range(500):
        corners = random.integers(-4, 16, (random.integers(3, 9), 2))
        mask, expected = np.zeros((2, 10, 12), bool)
        fill_polygon(mask, corners)
        expected[draw.polygon(corners[:, 1], corners[:, 0], mask.shape)] = True
        assert np.array_equal(mask, expected), corners


@pytest.mark.parametrize("density", [0, 0.1, 0.4, 1])
def test_blobs_equal_scikit_images(density):
    mask = np.random.default_rng(1).random((40, 50)) < density
    blobs, regions = find_blobs(mask), measure.regionprops(measure.label(mask))
    for blob, region in zip(blobs.order, regions, strict=True):
        y0, x0, y1, x1 = region.bbox
        assert (blobs.boxes[blob].tolist(), blobs.areas[blob]) == ([x0, y0, x1, y1], region.area)
        assert np.array_equal(np.argwhere(blobs.labels == blob + 1), region.coords)
    assert blobs.areas.sum() == mask.sum()
