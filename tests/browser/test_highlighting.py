import json

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, import_file, open_tab, press, publish

STIMULI = {
    "en": ("👩‍🔬🇯🇵 Cafe\u0301 notes.\nThe ferry leaves from the old stone bridge at noon.", "the old stone bridge"),
    "ar": ("🐝 في عام 2023 تغادر العبّارة من الجسر الحجري القديم ظهراً.", "الجسر الحجري القديم"),
    "th": ("\ufeffเรือข้ามฟากออกจากสะพานหินเก่าตอนเที่ยง", "สะพานหินเก่า"),
    "hi": ("नौका दोपहर में पुराने पत्थर के पुल से निकलती है।", "पुराने पत्थर के पुल"),
    "ja": ("𠮷田さんの渡し船は正午に古い石の橋のそばから出る。", "古い石の橋のそば"),
}
SELECT = """(passage, words) => {
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const [node, at] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
    passage.focus();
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


def test_an_author_marks_tries_tunes_and_publishes_a_highlighting_rubric(page):
    page.get_by_label("Name").fill("Ferry")
    press(page, "Create project")
    press(page, "Import responses")
    kinds = [
        (language, *own) for language in STIMULI for own in ((place(language), 1), (place(language, 1), 1), ([1, 6], 0))
    ]
    import_file(
        page, "item,language,spans,score\n" + "".join(f"q,{tag},{a}-{b},{score}\n" * 6 for tag, (a, b), score in kinds)
    )
    expect(page.locator(".steps")).to_contain_text("90 responses")
    expect(page.locator("#jobs form")).to_have_count(0)
    open_tab(page, "Rubric")
    press(page, "New draft")
    for language, (stimulus, words) in STIMULI.items():
        press(page, language, exact=True)
        page.get_by_label(f"Text of the stimulus in {language}").fill(stimulus[1:] if language == "hi" else stimulus)
        press(page, "Mark it")
        if language == "en":
            expect(page.locator("#problems")).to_contain_text("Next, mark a minimum piece in the stimulus of: en.")
        page.locator("#stimulus").evaluate(SELECT, words)
        page.keyboard.press("m") if language == "ar" else press(page, "Minimum piece")
    press(page, "hi", exact=True)  # A mark stays on its words when the text before it changes.
    press(page, "Edit the text")
    for text in (f"शीर्षक {STIMULI['hi'][0]} अंत", STIMULI["hi"][0]):
        page.get_by_label("Text of the stimulus in hi").fill(text)
    press(page, "Mark it")
    expect(page.locator("#figures dd").first).to_have_text("1.000")
    expect(page.locator("#save-status")).to_have_text("Saved")
    assert page.locator(".scrolling:has(> #rubric)").evaluate(HIDDEN_OF_A_PROMPT) == 0
    saved = json.loads(page.request.get(f"{page.url}rubric.json").text())["languages"]
    assert {tag: (own["stimulus"], own["minimum"]) for tag, own in saved.items()} == {
        tag: (stimulus, [place(tag)]) for tag, (stimulus, _) in STIMULI.items()
    }

    page.get_by_label("nothing outside the maximum in rule 1").uncheck()
    expect(page.get_by_label("Formula of rule 1")).to_have_value("match(1)")
    page.get_by_label("Formula of rule 1").fill("match(2)")
    expect(page.locator("#problems")).to_contain_text("no minimum piece 2")
    press(page, "Undo")
    press(page, "Undo")

    press(page, "en", exact=True)
    press(page, "Try it")
    page.locator("#test-passage").evaluate(SELECT, "e old stone bridg")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#attempt del")).to_have_text("th")
    expect(page.locator("#attempt")).to_contain_text("Prefix omission")
    assert_accessible(page)
    press(page, "Heat map")
    expect(page.locator(".heat").first.locator("span").nth(2)).to_have_text("he old stone bridge")

    press(page, "Tolerance", exact=True)
    cut = page.locator("#delta-chart .shapelayer path").first
    expect(cut).to_be_visible()
    box = cut.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 100, box["y"] + 20, steps=4)
    page.mouse.up()
    assert float(page.get_by_label("Tolerance", exact=True).input_value()) > 0.25
    page.get_by_label("The cut").fill("0")
    expect(page.locator("#figures dd").first).not_to_have_text("1.000")
    press(page, "Learn from human scores")
    expect(page.locator("#figures dd").first).to_have_text("1.000")
    publish(page, 1)
    expect(page.locator("#evaluation dd").first).to_have_text("1.000")
