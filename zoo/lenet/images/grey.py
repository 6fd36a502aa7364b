"""Colour and transparency to grey, for the readers. The rules are those of `nets.frontend.flatten`."""

from PIL import Image, ImageStat

# More blue than in luminance, so that yellow strokes keep a quarter of full contrast.
GREY_WEIGHTS = (0.3, 0.45, 0.25)


def to_grey(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image if image.mode == "L" else image.convert("RGB").convert("L", (*GREY_WEIGHTS, 0))
    image = image.convert("RGBA")
    grey, alpha = to_grey(image.convert("RGB")), image.getchannel("A")
    if (box := alpha.getbbox()) is None:
        return alpha
    shown = ImageStat.Stat(grey, alpha)
    covered = ImageStat.Stat(alpha).sum[0] / 255
    fills_its_box = covered > 0.75 * (box[2] - box[0]) * (box[3] - box[1]) and shown.stddev[0] > 5
    # A sheet is continued. Bare strokes get the opposite tone behind them.
    is_sheet = fills_its_box or covered > 0.9 * image.width * image.height
    behind = shown.median[0] if is_sheet else 255 * (shown.mean[0] < 128)
    return Image.composite(grey, Image.new("L", image.size, behind), alpha)
