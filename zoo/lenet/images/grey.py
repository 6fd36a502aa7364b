"""Colour and transparency to grey. `nets.frontend.flatten` is the same rule as a graph."""

from PIL import Image, ImageStat

# More blue than in luminance, so that yellow strokes keep a quarter of full contrast.
GREY_WEIGHTS = (0.3, 0.45, 0.25)
# What is opaque is a sheet if it covers most of the image, or most of its own box and has marks on it.
SHEET_SHARE, BOX_SHARE, LEAST_VARIATION = 0.9, 0.75, 0.02


def to_grey(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.copy() if image.mode == "L" else image.convert("RGB").convert("L", (*GREY_WEIGHTS, 0))
    image = image.convert("RGBA")
    grey, alpha = to_grey(image.convert("RGB")), image.getchannel("A")
    if (box := alpha.getbbox()) is None:
        return alpha
    shown = ImageStat.Stat(grey, alpha)
    covered = ImageStat.Stat(alpha).sum[0] / 255
    fills_its_box = (
        covered > BOX_SHARE * (box[2] - box[0]) * (box[3] - box[1])
        and shown.stddev[0] > 255 * LEAST_VARIATION
    )
    # A sheet is continued. Bare strokes get the opposite tone behind them.
    is_sheet = fills_its_box or covered > SHEET_SHARE * image.width * image.height
    behind = round(shown.mean[0]) if is_sheet else 255 * (shown.mean[0] < 128)
    return Image.composite(grey, Image.new("L", image.size, behind), alpha)
