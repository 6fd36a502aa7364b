"""Openly licensed fonts, as Debian 12 installs them."""

from pathlib import Path

from lenet.errors import DataError

FONT_ROOT = Path("/usr/share/fonts")

# Each package, without its "fonts-", and the files that we take from it.
PRINT = {
    "adf-accanthis": "adf/Accanthis*", "adf-baskervald": "adf/Baskervald*", "adf-gillius": "adf/Gillius*",
    "anonymous-pro": "anonymous-pro/* Pro*", "averia-gwf": "averia-gwf/*", "b612": "b612/*",
    "bebas-neue": "bebas-neue/*", "cabin": "cabin/*", "cantarell": "cantarell/*",
    "clear-sans": "clear-sans/*", "cmu": "cmu/*", "comfortaa": "comfortaa/*",
    "courier-prime": "courier-prime/*", "crosextra-caladea": "crosextra/Caladea*",
    "crosextra-carlito": "crosextra/Carlito*", "dejavu-extra": "dejavu/*", "dosis": "dosis/*",
    "dseg": "dseg/DSEG7*", "ebgaramond": "ebgaramond/EBGaramond[01]*", "eurofurence": "eurofurence/*",
    "fantasque-sans": "fantasque-sans/Normal/*/*.otf", "firacode": "firacode/*", "freefont-ttf": "freefont/*",
    "gnutypewriter": "gnutypewriter/*", "hack": "hack/*", "inconsolata": "inconsolata/*",
    "jetbrains-mono": "jetbrains-mono/*", "junction": "junction/*", "jura": "jura/*", "karla": "karla/*",
    "lato": "lato/*", "league-spartan": "league-spartan/*", "liberation2": "liberation2/*",
    "linuxlibertine": "linux-libertine/Lin*_R*", "manrope": "manrope/*", "monofur": "monofur/*",
    "ocr-a": "ocr-a/*", "ocr-b": "ocr-b/OCRB.*", "oldstandard": "fonts-oldstandard/*",
    "open-sans": "open-sans/*", "opendin": "opendin/*", "opendyslexic": "opendyslexic/*",
    "osifont": "osifont/*", "paratype": "paratype/*", "play": "play/*.otf", "quattrocento": "quattrocento/*",
    "quicksand": "quicksand/*", "roadgeek": "roadgeek/*", "roboto-slab": "roboto/slab/*",
    "roboto-unhinted": "roboto/unhinted/*/*", "sora": "sora/*", "tiresias": "tiresias/*", "tuffy": "tuffy/*",
    "urw-base35": "urw-base35/[CNPUZ]*", "vollkorn": "vollkorn/*", "yanone-kaffeesatz": "yanone-kaffeesatz/*",
}  # fmt: skip
SCRIPT = {
    "bajaderka": "bajaderka/*", "breip": "breip/*", "bwht": "bwht/*", "comic-neue": "comic-neue/*",
    "dancingscript": "dancingscript/*", "dkg-handwriting": "fifthhorseman/*", "dustin": "dustin/Domestic*",
    "ecolier-court": "ecolier-court/*", "havana": "havana/*", "humor-sans": "humor-sans/*",
    "kaushanscript": "kaushanscript/*", "klee": "klee/*", "kristi": "kristi/*",
    "leckerli-one": "leckerli-one/*", "lobster": "lobster/*", "rufscript": "rufscript/*",
    "sjfonts": "sjfonts/*", "staypuft": "staypuft/*", "tomsontalks": "tomsontalks/*",
    "yusei-magic": "yusei-magic/*",
}  # fmt: skip
ICONS = {"font-awesome": "font-awesome/*.otf"}
PACKAGES = [f"fonts-{family}" for family in PRINT | SCRIPT | ICONS]


def find_fonts() -> dict[str, list[Path]]:
    """The files of each family."""
    families = {
        package: sorted(path for path in FONT_ROOT.glob(f"*/{pattern}") if path.suffix in (".ttf", ".otf"))
        for package, pattern in (PRINT | SCRIPT | ICONS).items()
    }
    if missing := " ".join(f"fonts-{package}" for package, files in families.items() if not files):
        raise DataError(f"this recipe needs Debian's fonts: apt-get install {missing}")
    return families
