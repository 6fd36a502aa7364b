"""A TIFF gives the pages that a viewer shows."""

import numpy as np
import pytest
from helpers import typed
from PIL import Image, ImageOps, TiffImagePlugin

from lenet.images.decoding import decode
from lenet.images.documents import pages_of

PAGE = typed("4821")
NEW_SUBFILE_TYPE, SUBFILE_TYPE, ORIENTATION = 254, 255, 274


def tiff(path, *frames):
    """Each frame is an image and its options."""
    with TiffImagePlugin.AppendingTiffWriter(path, True) as file:
        for image, options in frames:
            image.copy().save(file, "TIFF", **options)
            file.newFrame()
    return path


def pages(source):
    return [taken.decoded().grey for taken in pages_of(source)]


@pytest.mark.parametrize(
    "compression", ["raw", "tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg", "group4"]
)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_and_compression_comes_out_upright(orientation, compression, tmp_path):
    upright = PAGE.convert("1") if compression == "group4" else PAGE
    stored = upright.copy()
    stored.getexif()[ORIENTATION] = {6: 8, 8: 6}.get(orientation, orientation)  # The turn that undoes it.
    frame = (
        ImageOps.exif_transpose(stored),
        {"compression": compression, "tiffinfo": {ORIENTATION: orientation}},
    )
    one, two = tiff(tmp_path / "one.tif", frame), tiff(tmp_path / "two.tif", frame, frame)
    with Image.open(one) as opened:
        seen = [*pages(one), *pages(two), *pages(one.read_bytes()), *pages(opened), decode(one)[..., 0]]
    assert len(seen) == 6
    for each in seen:
        assert np.abs(np.asarray(each, int) - np.asarray(upright.convert("L"))).mean() < 2


@pytest.mark.parametrize("tags", [{NEW_SUBFILE_TYPE: 1}, {NEW_SUBFILE_TYPE: 4}, {SUBFILE_TYPE: 2}], ids=str)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_thumbnails_and_masks_are_no_pages(tags, place, tmp_path):
    frames = [(PAGE, {}), (typed("96"), {})]
    frames.insert(place, (Image.new("1", (40, 30)), {"tiffinfo": tags}))
    path = tiff(tmp_path / "a.tif", *frames)
    assert [page.size for page in pages(path)] == [PAGE.size, typed("96").size]
    assert decode(path).shape[1] == PAGE.width


def test_a_mask_that_pillow_cannot_decode_hides_no_later_page(tmp_path):
    path = tiff(
        tmp_path / "a.tif", (PAGE.convert("RGB"), {}), (PAGE.convert("1"), {}), (PAGE.convert("RGB"), {})
    )
    black_is_zero = b"\x06\x01\x03\x00\x01\x00\x00\x00\x01"
    assert path.read_bytes().count(black_is_zero) == 1
    assert len(pages(path.read_bytes().replace(black_is_zero, black_is_zero[:-1] + b"\x04"))) == 2


@pytest.mark.parametrize(
    "second", [{}, {"dpi": (200, 200)}, {"resolution_unit": 1, "resolution": 1}], ids=str
)
def test_each_frame_has_its_own_resolution(second, tmp_path):
    fax = PAGE.resize((PAGE.width, PAGE.height // 2)), {"dpi": (200, 100)}
    assert [page.size for page in pages(tiff(tmp_path / "a.tif", fax, (PAGE, second), fax))] == [
        PAGE.size
    ] * 3
