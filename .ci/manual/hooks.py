"""Lets MkDocs build pages that are written to be read on a git host."""

import posixpath
import re
from pathlib import Path

LINK = re.compile(r"\[(?P<text>[^\]]+)\]\((?P<target>[^)#]+)[^)]*\)")
INDEX_ROW = re.compile(r"^\| " + LINK.pattern, re.MULTILINE)


def anchor_of(heading, separator):
    """The anchor that a git host gives a heading. MkDocs's own would merge the dashes of `--max-error`."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", separator)


def menu_of(index):
    """A submenu for each section of the index, with the pages of that section's table."""
    menu = [{"Home": "index.md"}]
    for section in index.split("\n## ")[1:]:
        title = section.partition("\n")[0]
        pages = [{row["text"]: row["target"]} for row in INDEX_ROW.finditer(section)]
        menu.append({title: pages})
    return menu


def on_config(config):
    config.mdx_configs["toc"] = {"slugify": anchor_of}
    config.nav = menu_of(Path(config.docs_dir, "index.md").read_text(encoding="utf-8"))


def on_page_markdown(markdown, page, **_):
    """Replaces each link to a file outside docs/, which the site lacks, by its path in the repository."""

    def replaced(link):
        path = posixpath.normpath(
            posixpath.join("docs", posixpath.dirname(page.file.src_uri), link["target"])
        )
        if path.startswith("docs/"):
            return link[0]
        if path.endswith(link["text"].strip("`")):
            return f"`{path}`"
        return f"{link['text']} (`{path}`)"

    return LINK.sub(replaced, markdown)
