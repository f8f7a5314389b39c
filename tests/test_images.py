import numpy as np
import pytest
from PIL import Image

from seascaffold.datasets import picture_files
from seascaffold.datasets.classes import PALETTE
from seascaffold.datasets.images import read_binary_mask, read_image, read_mask, write_image
from seascaffold.errors import InputError
from tests.tiny_dataset import noise

CLASSES = np.array([[0, 1], [2, 4]], np.uint8)
READERS = [read_image, read_mask, read_binary_mask]


def with_palette(indices, colours):
    picture = Image.fromarray(np.array(indices, np.uint8))
    picture.putpalette(np.array(colours, np.uint8).tobytes())
    return picture


def test_colours_survive_under_any_name(tmp_path):
    write_image(tmp_path / "Überfahrt 海.PNG", noise(0))
    assert np.array_equal(read_image(tmp_path / "Überfahrt 海.PNG"), noise(0))


@pytest.mark.parametrize("grey", [np.uint8(200), np.uint16(200 * 257)])
@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_grey_becomes_rgb_in_8_bits(tmp_path, grey, suffix):
    write_image(tmp_path / f"a{suffix}", np.full((2, 3), grey))
    assert np.array_equal(read_image(tmp_path / f"a{suffix}"), np.full((2, 3, 3), 200))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
def test_exif_rotation_turns_images_and_masks_alike(tmp_path, suffix):
    stored = np.zeros((16, 32), np.uint8)
    stored[:, :16] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # turn clockwise, which brings the left half to the top
    Image.fromarray(stored).save(tmp_path / f"a{suffix}", exif=exif, lossless=True)
    upright = np.rot90(stored, -1) > 0
    assert np.array_equal(read_image(tmp_path / f"a{suffix}")[..., 0] > 127, upright)
    assert np.array_equal(read_binary_mask(tmp_path / f"a{suffix}"), upright)


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("share", [0, 0.7])
def test_a_truncated_file_is_refused(tmp_path, read, suffix, share):
    path = tmp_path / f"cut{suffix}"
    write_image(path, noise(0))
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"cut\..* is not a readable image"):
        read(path)


@pytest.mark.parametrize("read", READERS)
def test_an_oversized_image_is_refused_from_its_header(tmp_path, monkeypatch, read):
    path = tmp_path / "a.png"
    write_image(path, noise(0))
    path.write_bytes(path.read_bytes()[:100])
    monkeypatch.setattr(picture_files, "MAX_PIXELS", 80 * 60 - 1)
    with pytest.raises(InputError, match="megapixels"):
        read(path)


@pytest.mark.parametrize(
    "picture",
    [
        Image.fromarray(CLASSES),
        Image.fromarray(CLASSES.astype(np.uint16)),
        Image.fromarray(CLASSES).convert("RGB"),
        Image.fromarray(np.array([PALETTE[:2], [PALETTE[2], (0, 0, 0)]], np.uint8)),
        with_palette(CLASSES, [(0, 0, 0), (128, 0, 0), (0, 128, 0), (9, 9, 9), (0, 0, 128)]),
        with_palette([[3, 2], [1, 0]], [(4, 4, 4), (2, 2, 2), (1, 1, 1), (0, 0, 0)]),
        with_palette([[3, 2], [1, 0]], [(0, 0, 0), *PALETTE[::-1]]),
    ],
)
def test_every_kind_of_class_mask_gives_the_classes(tmp_path, picture):
    picture.save(tmp_path / "a.png")
    assert np.array_equal(read_mask(tmp_path / "a.png"), CLASSES)


def test_a_mask_in_unknown_colours_is_refused(tmp_path):
    write_image(tmp_path / "a.png", noise(0))
    with pytest.raises(InputError, match="colours that are no class"):
        read_mask(tmp_path / "a.png")


@pytest.mark.parametrize(
    "picture",
    [
        Image.fromarray(np.array([[False, True]])),
        Image.fromarray(np.array([[0, 1]], np.uint16)),
        Image.fromarray(np.array([[(0, 0, 0), (0, 0, 1)]], np.uint8)),
        Image.fromarray(np.array([[(255, 255, 255, 0), (0, 0, 0, 255)]], np.uint8)),
        with_palette([[1, 0]], [(255, 255, 255), (0, 0, 0)]),
    ],
)
def test_every_kind_of_binary_mask_gives_what_is_painted(tmp_path, picture):
    picture.save(tmp_path / "a.png")
    assert read_binary_mask(tmp_path / "a.png").tolist() == [[False, True]]
