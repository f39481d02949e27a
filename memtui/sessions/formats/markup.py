"""A reply in HTML, as the words that were shown. Lists, tables, headings and code keep their shape."""

from memtui.text import clean

# Signs around these would only get between the words of a sentence.
_INLINE = ["a", "b", "strong", "i", "em", "code", "kbd", "samp"]
_UNSEEN = ["button", "svg", "script", "style"]


def text_of_html(html: str) -> str:
    # Imported here, because few exports need them.
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    for tag in page.find_all(["pre", "img", *_UNSEEN]):
        if tag.name == "img":
            tag.replace_with("[image]")
        elif tag.name != "pre":
            tag.extract()
        elif code := tag.find_all("code"):
            # The rest is the block's caption and its copy button.
            tag.string = "\n".join(piece.get_text() for piece in code)
    converter = MarkdownConverter(
        strip=_INLINE,
        bullets="-",
        heading_style="atx",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    return clean(converter.convert_soup(page).replace("\xa0", " ").replace("  \n", "\n")).strip()
