import io

import pytest

from scoring.engine.prompts.drawing import draw_prompt
from scoring.engine.prompts.pictures import MAX_PICTURE_BYTES, picture_address
from scoring.engine.qti.documents import documents_in, notes_on_pictures
from scoring.engine.qti.items import read_item
from tests import qti
from tests.tables import zipped

GIF = b"GIF89a a bar"


def read(body, files=None):
    item = qti.item("q", f'<itemBody>{body}<extendedTextInteraction responseIdentifier="R"/></itemBody>')
    [(_, root)] = documents_in(io.BytesIO(zipped({"items/q.xml": item, **(files or {})})), 10**8)
    return read_item(root, "q")[0]["R"], notes_on_pictures([root])


@pytest.mark.parametrize(
    "markup", ['<img src="../media/A%20bar.gif" alt="A bar"/>', '<object data="../media/a bar.gif">A bar</object>']
)
def test_a_picture_comes_from_the_package(markup):
    item, notes = read(markup, {"media/a bar.gif": GIF})
    assert item.prompt == f'<img src="{picture_address(GIF)}" alt="A bar">'
    assert notes == []


@pytest.mark.parametrize("content", [None, b"<html></html>", GIF.ljust(MAX_PICTURE_BYTES + 1)], ids=range(3))
def test_a_picture_that_is_missing_no_picture_or_too_large_is_told_of(content):
    item, [note] = read('<img src="a.gif" alt="A bar"/>', content and {"items/a.gif": content})
    assert draw_prompt(item.prompt, "en") == "<i>[Missing picture: A bar]</i>"
    assert note.startswith('These pictures are left out: "a.gif".')


def test_a_table_is_kept_in_the_prompt_and_in_the_guide():
    table = '<table><tbody><tr><td colspan="2">3 &lt; x</td></tr></tbody></table>'
    item, _ = read(f'{table}<rubricBlock view="scorer"><ul><li>Any</li></ul></rubricBlock>')
    assert item.prompt == table
    assert item.guide == "<ul><li>Any</li></ul>"


def test_a_prompt_of_words_and_math_stays_plain_text():
    assert (
        read("<p>Is 3 &lt; <math><mi>x</mi></math>?</p><p>Why?</p>")[0].prompt
        == "Is 3 < <math><mi>x</mi></math>?\nWhy?"
    )


def test_words_that_look_like_a_tag_stay_words():
    item, _ = read("<p>What does &lt;table&gt; do?</p>")
    assert draw_prompt(item.prompt, "en") == "<p>What does &lt;table&gt; do?</p>"
