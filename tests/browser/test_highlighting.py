"""The editor of highlight rubrics, on stimuli in five scripts."""

import json
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, create_project, import_item, new_draft, open_tab, press, publish

STIMULI = {
    "en": ("👩‍🔬🇯🇵 Cafe\u0301 notes.\nThe ferry leaves from the old stone bridge at noon.", "the old stone bridge"),
    "ar": ("🐝 في عام 2023 تغادر العبّارة من الجسر الحجري القديم ظهراً.", "الجسر الحجري القديم"),
    "th": ("\ufeffเรือข้ามฟากออกจากสะพานหินเก่าตอนเที่ยง", "สะพานหินเก่า"),
    "hi": ("नौका दोपहर में पुराने पत्थर के पुल से निकलती है।", "पुराने पत्थर के पुल"),
    "ja": ("𠮷田さんの渡し船は正午に古い石の橋のそばから出る。", "古い石の橋のそば"),
}
SELECT = """(stimulus, words) => {
    const walker = document.createTreeWalker(stimulus, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const [node, at] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
    stimulus.focus();
    getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""
# As the other kinds have it, above the same form.
HIDDEN_OF_A_PROMPT = """(pane) => {
    const prompt = Object.assign(document.createElement("p"), { className: "prompt capped", textContent: "Why?" });
    pane.prepend(prompt);
    const hidden = prompt.scrollHeight - prompt.clientHeight;
    prompt.remove();
    return hidden;
}"""


def place(language, cut=0):
    stimulus, words = STIMULI[language]
    return [stimulus.index(words) + cut, stimulus.index(words) + len(words)]


def create_ferry_item(page):
    """In each language: the right words, the same less a character, and wrong words."""
    create_project(page, "Ferry")
    rows = [
        f"q,{language},{start}-{end},{score}\n" * 6
        for language in STIMULI
        for (start, end), score in ((place(language), 1), (place(language, 1), 1), ([1, 6], 0))
    ]
    return import_item(page, "item,language,spans,score\n" + "".join(rows), responses=90)


def paste_stimulus(page, language, text):
    press(page, language, exact=True)
    page.get_by_label(f"Text of the stimulus in {language}").fill(text)
    press(page, "Mark it")


def select_piece(page, language):
    page.locator("#stimulus").evaluate(SELECT, STIMULI[language][1])


def saved_rubric(page):
    expect(page.locator("#save-status")).to_have_text("Saved")
    return page.request.get(f"{page.url}rubric.json").body()


def open_as_draft(page, rubric):
    open_tab(page, "Rubric")
    file = {"name": "ferry.json", "mimeType": "application/json", "buffer": rubric}
    page.get_by_label("Rubric file").set_input_files(file)
    press(page, "Open as a draft")
    expect(agreement(page)).to_have_text("1.000")


def agreement(page):
    return page.locator("#figures dd").first


class Ferry(NamedTuple):
    url: str
    rubric: bytes
    """As it was saved after a piece was marked in each language."""


@pytest.fixture(scope="module")
def ferry(open_page):
    with open_page() as page:
        url = create_ferry_item(page)
        new_draft(page)
        for language, (stimulus, _) in STIMULI.items():
            paste_stimulus(page, language, stimulus)
            select_piece(page, language)
            press(page, "Minimum piece")
        return Ferry(url, saved_rubric(page))


@pytest.fixture
def unmarked(page, ferry):
    """A new draft of the test's own."""
    page.goto(ferry.url)
    new_draft(page)
    return page


@pytest.fixture
def marked(page, ferry):
    """A draft of the test's own, with a piece in each language."""
    page.goto(ferry.url)
    open_as_draft(page, ferry.rubric)
    return page


@pytest.mark.parametrize("language", STIMULI)
def test_a_stimulus_is_saved_as_pasted_and_its_piece_in_code_points(ferry, language):
    saved = json.loads(ferry.rubric)["languages"][language]
    assert saved["stimulus"] == STIMULI[language][0]
    assert saved["minimum"] == [place(language)]


def test_a_pasted_stimulus_asks_for_a_piece_which_a_key_marks(unmarked):
    paste_stimulus(unmarked, "ar", STIMULI["ar"][0])
    expect(unmarked.locator("#problems")).to_contain_text("Next, mark a minimum piece in the stimulus of: ar.")
    select_piece(unmarked, "ar")
    unmarked.keyboard.press("m")
    assert json.loads(saved_rubric(unmarked))["languages"]["ar"]["minimum"] == [place("ar")]


def test_a_mark_stays_on_its_words_when_the_text_around_it_changes(unmarked):
    stimulus = STIMULI["hi"][0]
    paste_stimulus(unmarked, "hi", stimulus[1:])
    select_piece(unmarked, "hi")
    press(unmarked, "Minimum piece")
    press(unmarked, "Edit the text")
    for text in (f"शीर्षक {stimulus} अंत", stimulus):
        unmarked.get_by_label("Text of the stimulus in hi").fill(text)
    assert json.loads(saved_rubric(unmarked))["languages"]["hi"]["minimum"] == [place("hi")]


def test_a_long_form_hides_none_of_the_prompt_above_it(marked):
    assert marked.locator(".scrolling:has(> #rubric)").evaluate(HIDDEN_OF_A_PROMPT) == 0


def test_the_tick_boxes_write_the_formula_and_edits_are_undone_and_redone(marked):
    formula = marked.get_by_label("Formula of rule 1")
    marked.get_by_label("nothing outside the maximum in rule 1").uncheck()
    expect(formula).to_have_value("match(1)")
    formula.press_sequentially(" OR match(1)")
    press(marked, "Undo")
    expect(formula).to_have_value("match(1)")
    press(marked, "Undo")
    expect(formula).to_have_value("match(1) AND NOT mismatch")
    expect(marked.locator("#undo")).to_be_disabled()
    press(marked, "Redo")
    expect(formula).to_have_value("match(1)")


def test_a_formula_that_names_a_missing_piece_is_a_problem(marked):
    marked.get_by_label("Formula of rule 1").fill("match(2)")
    expect(marked.locator("#problems")).to_contain_text("no minimum piece 2")


def test_a_failed_preview_is_tried_again(marked):
    marked.context.set_offline(True)
    marked.get_by_label("Tolerance", exact=True).fill("0")
    expect(marked.locator("#preview-trouble")).to_contain_text("out of date")
    marked.context.set_offline(False)
    expect(agreement(marked)).not_to_have_text("1.000")
    expect(marked.locator("#preview-trouble")).to_be_hidden()


def test_a_highlight_is_tried_by_keyboard_and_what_it_lacks_is_shown(marked):
    press(marked, "en", exact=True)
    press(marked, "Try it")
    marked.locator("#test-passage").evaluate(SELECT, "e old stone bridg")
    marked.keyboard.press("Shift+ArrowRight")
    marked.keyboard.press("Enter")
    expect(marked.locator("#attempt del")).to_have_text("th")
    expect(marked.locator("#attempt")).to_contain_text("leaves out “th” at the start")
    assert_accessible(marked)


def test_the_heat_map_shows_what_students_highlighted(marked):
    press(marked, "en", exact=True)
    press(marked, "Heat map")
    expect(marked.locator(".heat").first.locator("span").nth(2)).to_have_text("he old stone bridge")


def test_dragging_the_line_in_the_chart_sets_the_tolerance(marked):
    press(marked, "Tolerance", exact=True)
    line = marked.locator("#delta-chart .shapelayer path").first
    expect(line).to_be_visible()
    box = line.bounding_box()
    marked.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    marked.mouse.down()
    marked.mouse.move(box["x"] + 100, box["y"] + 20, steps=4)
    marked.mouse.up()
    assert float(marked.get_by_label("Tolerance", exact=True).input_value()) > 0.25


def test_the_tolerance_is_learned_from_human_scores(marked):
    press(marked, "Tolerance", exact=True)
    marked.locator("#cut").fill("0")
    expect(agreement(marked)).not_to_have_text("1.000")
    press(marked, "Learn from human scores")
    expect(agreement(marked)).to_have_text("1.000")


def test_a_published_highlight_rubric_scores_the_responses(page, ferry):
    create_ferry_item(page)
    open_as_draft(page, ferry.rubric)
    publish(page, 1)
    expect(page.locator("#evaluation dd").first).to_have_text("1.000")
