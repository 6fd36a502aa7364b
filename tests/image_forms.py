"""The ways in which people save a picture, and blank paper."""

import numpy as np
from helpers import blank, encoded, heic
from PIL import Image, ImageDraw, ImageOps


def on_transparency(image, colour):
    strokes = Image.new("RGBA", image.size, colour)
    strokes.putalpha(ImageOps.invert(image))
    return strokes


def turned(image, orientation):
    """Stored on its side or mirrored, with the EXIF tag that sets it right."""
    undo = {
        2: "FLIP_LEFT_RIGHT",
        3: "ROTATE_180",
        4: "FLIP_TOP_BOTTOM",
        5: "TRANSPOSE",
        6: "ROTATE_90",
        7: "TRANSVERSE",
        8: "ROTATE_270",
    }[orientation]
    stored = image.transpose(Image.Transpose[undo])
    exif = Image.Exif()
    exif[0x0112] = orientation
    return stored, exif.tobytes()


def with_exif(image, orientation, image_format):
    stored, exif = turned(image, orientation)
    return heic(stored, exif=exif) if image_format == "HEIC" else encoded(stored, image_format, exif=exif)


def on_page(image, size, corner):
    page = Image.new("L", size, 255)
    page.paste(image, corner)
    return page


def deep(image, scale, dtype):
    return Image.fromarray((np.asarray(image, float) * scale).astype(dtype))


def tight(image):
    return image.crop(image.point(lambda level: level < 128).getbbox())


def ruled(image):
    page = on_page(image, (200, 180), (50, 30))
    for row in range(15, 180, 35):
        ImageDraw.Draw(page).line((0, row, 200, row + 3), 150)
    return Image.fromarray((np.asarray(page) * np.linspace(0.55, 0.95, 200)).astype(np.uint8))


FORMS = {
    **{
        name: lambda image, name=name: encoded(image, name)
        for name in ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM", "AVIF")
    },
    "HEIC": heic,
    **{f"EXIF {tag}": lambda image, tag=tag: with_exif(image, tag, "JPEG") for tag in range(2, 9)},
    **{
        f"EXIF in {name}": lambda image, name=name: with_exif(image, 6, name)
        for name in ("PNG", "WEBP", "TIFF", "AVIF", "HEIC")
    },
    "unreadable EXIF": lambda image: encoded(image, exif=b"Exif\0\0nonsense"),
    "light on dark": lambda image: encoded(ImageOps.invert(image)),
    "1-bit": lambda image: encoded(image.convert("1", dither=Image.Dither.NONE)),
    "1-bit, dithered": lambda image: encoded(image.convert("1")),
    "fax": lambda image: encoded(image.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"),
    "palette": lambda image: encoded(image.convert("RGB").quantize(8)),
    "palette with transparency": lambda image: encoded(on_transparency(image, "black").quantize(16)),
    "GIF with transparency": lambda image: encoded(
        on_transparency(image.point(lambda level: 255 * (level > 127)), "black"), "GIF"
    ),
    "16-bit PNG": lambda image: encoded(deep(image, 257, np.uint16)),
    "16-bit PGM": lambda image: encoded(deep(image, 257, np.uint16), "PPM"),
    "12 bits in 16": lambda image: encoded(deep(image, 16, np.uint16), "TIFF"),
    "float TIFF": lambda image: encoded(deep(image, 1 / 255, np.float32), "TIFF"),
    "CMYK JPEG": lambda image: encoded(image.convert("CMYK"), "JPEG"),
    "CMYK TIFF": lambda image: encoded(image.convert("CMYK"), "TIFF"),
    "black on transparency": lambda image: encoded(on_transparency(image, "black")),
    "white on transparency": lambda image: encoded(on_transparency(image, "white")),
    "grey and alpha": lambda image: encoded(on_transparency(image, "grey").convert("LA")),
    "transparent margin": lambda image: encoded(ImageOps.expand(image.convert("RGBA"), 12, (0, 0, 0, 0))),
    "wide transparent margin": lambda image: encoded(
        ImageOps.expand(image.convert("RGBA"), 90, (0, 0, 0, 0))
    ),
    "yellow": lambda image: encoded(ImageOps.colorize(image, "yellow", "white")),
    "red on green": lambda image: encoded(ImageOps.colorize(image, "#e00000", "#00a000")),
    "faint pencil": lambda image: encoded(ImageOps.colorize(image, "#d8d8d8", "#ebebe8"), "JPEG"),
    "ruled and shaded": lambda image: encoded(ruled(image), "JPEG"),
    "tight crop": lambda image: encoded(tight(image)),
    "corner of a page": lambda image: encoded(on_page(image, (1240, 1754), (1120, 1630))),
    "end of a strip": lambda image: encoded(on_page(image, (1200, 120), (20, 4))),
    "16 pixels": lambda image: encoded(image.resize((16, 16), Image.Resampling.LANCZOS)),
}


def paper(shade, noise, size):
    light = 225 - shade * np.linspace(0, 1, size) * np.linspace(0.5, 1, size)[:, None]
    return (light + np.random.default_rng(size).normal(0, noise, light.shape)).clip(0, 255).astype(np.uint8)


BLANKS = {
    "flat": blank(),
    "black": Image.new("L", (50, 50)),
    "one pixel": Image.new("L", (1, 1)),
    "transparent": Image.new("RGBA", (64, 64)),
    "ruled": ruled(Image.new("L", (1, 1), 255)),
    **{
        f"shade {shade}, noise {noise}, {size} pixels": Image.fromarray(paper(shade, noise, size))
        for shade, noise in ((120, 0), (0, 3), (0, 20), (90, 8))
        for size in (32, 200, 900)
    },
}
