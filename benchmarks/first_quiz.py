"""Follows docs/guide.md in Chromium, counts the clicks and keys, and takes the guide's pictures.

python -m benchmarks.first_quiz [--pictures docs/pictures]

Its teacher gives the scores in first_quiz_key.json, and 0 to any other response. Those scores are model-labelled.
"""

import argparse
import csv
import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

from tests import servers

QUIZ = servers.ROOT / "static" / "samples" / "first-quiz.csv"
KEY: dict[str, dict[str, int]] = json.loads(Path(__file__).with_name("first_quiz_key.json").read_text(encoding="utf-8"))
MODEL_ANSWERS = {
    27: "15 / 5 = 3, and 3 x 8 = 24",
    28: "40 / 4 = 10, and 40 - 10 = 30",
    29: "It can be divided by 3 and 7",
    30: "Put them in order and take the middle one",
}
OUT_OF_TWO = (27, 28)
COMMENTS = ("Show your working.", "Ask Dara how to check it.")
"""For the first card of each of the first screens. The second names a student, and is kept back."""
_WIDTH = 1100
_READING_MILLISECONDS = 750
"""The board takes a sooner Enter for a slip."""


class Teacher:
    """Uses the pages, and counts what that takes at each stage."""

    def __init__(self, page: Page, pictures: Path | None) -> None:
        self.page = page
        self.pictures = pictures
        self.stage = ""
        self.clicks: Counter[str] = Counter()
        self.keys: Counter[str] = Counter()

    def click(self, target: Locator) -> None:
        self.clicks[self.stage] += 1
        target.click()

    def press(self, name: str) -> None:
        button = self.page.get_by_role("button", name=name, exact=True)
        self.click(button.or_(self.page.get_by_role("link", name=name, exact=True)).first)

    def type(self, text: str) -> None:
        self.keys[self.stage] += len(text)
        self.page.keyboard.type(text)

    def picture(self, name: str, height: int = 480) -> None:
        if self.pictures:
            self.page.evaluate("scrollTo(0, 0)")
            clip = {"x": 0, "y": 0, "width": _WIDTH, "height": height}
            self.page.screenshot(path=self.pictures / f"{name}.png", clip=clip)  # type: ignore[arg-type]

    def score_for(self, response: Locator) -> str:
        prompt = " ".join(self.page.locator(".prompt").first.inner_text().split())
        return str(KEY[prompt].get(response.inner_text().strip(), 0))


def sign_in(page: Page, password: str) -> None:
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def import_quiz(teacher: Teacher) -> None:
    teacher.click(teacher.page.get_by_label("Name"))
    teacher.type("First quiz\n")
    teacher.press("Import responses")
    teacher.page.get_by_label("File", exact=True).set_input_files(QUIZ)
    teacher.clicks[teacher.stage] += 2  # To open the file chooser, and to choose.
    teacher.press("Preview")
    expect(teacher.page.get_by_role("button", name="Import", exact=True)).to_be_visible()
    teacher.picture("preview")
    teacher.press("Import")
    expect(teacher.page.get_by_role("link", name="Write the model answers")).to_be_visible()
    teacher.picture("next-step")


def write_model_answers(teacher: Teacher) -> None:
    teacher.press("Write the model answers")
    rows = teacher.page.locator(".model-answers tbody tr")
    teacher.click(rows.nth(min(MODEL_ANSWERS) - 1).locator("textarea"))
    for number, answer in MODEL_ANSWERS.items():
        teacher.type(answer)
        for typed in ("2" if number in OUT_OF_TWO else "", "", "", ""):  # Past the scale and the next prompt.
            teacher.page.keyboard.press("Tab")
            teacher.keys[teacher.stage] += 1
            teacher.type(typed)
            if teacher.page.locator("textarea:focus").count():
                break
    teacher.picture("model-answers")
    teacher.press("Save")


def publish_rubrics(teacher: Teacher) -> None:
    teacher.press("Draft the rubrics")
    teacher.press("Make the drafts")
    expect(teacher.page.get_by_role("link", name="Check and publish")).to_be_visible()
    teacher.press("Check and publish")
    expect(teacher.page.get_by_role("button", name="Publish and score all responses")).to_be_visible()
    teacher.picture("publish")
    teacher.press("Publish and score all responses")
    expect(teacher.page.locator("#next-step")).to_contain_text("for a rater")


def score_sample(teacher: Teacher) -> None:
    page = teacher.page
    teacher.press("Verdict on the whole test")
    teacher.press("Score a random sample")
    teacher.press("Start scoring")
    while "would settle it" in page.locator("#done").inner_text():
        with page.expect_navigation():
            teacher.type(teacher.score_for(page.locator("#shown .response")))
    teacher.press("Back to the verdict")
    print(" ".join(page.locator("#verdict").inner_text().split()))
    teacher.picture("verdict", 420)
    teacher.press("Items")


def rate_screen(teacher: Teacher) -> None:
    page = teacher.page
    for card in page.locator(".board-card").all():
        score = teacher.score_for(card.locator(".card-text > .response").first)
        if card.locator(".card-mark b").inner_text() != score:
            teacher.type(card.get_attribute("data-key") or "")
        if card.locator(".card-mark b").inner_text() != score:
            teacher.type(score)
    page.wait_for_timeout(_READING_MILLISECONDS)
    with page.expect_response(lambda response: "screen" in response.url):
        teacher.type("\n")
    expect(page.locator("#task")).not_to_have_attribute("aria-busy", "true")


def rate_responses(teacher: Teacher) -> None:
    page = teacher.page
    project_url = page.url
    comments = list(COMMENTS)
    while page.get_by_role("link", name="Rate the responses").count():
        teacher.press("Rate the responses")
        expect(page.locator("#task")).not_to_have_attribute("aria-busy", "true")
        while page.locator(".board-card").count():
            if not teacher.keys[teacher.stage]:
                teacher.picture("board")
            if comments:
                page.keyboard.press("Shift+C")
                teacher.keys[teacher.stage] += 1
                teacher.type(f"{comments.pop(0)}\n")
            rate_screen(teacher)
        teacher.clicks[teacher.stage] += 1  # The project's name, at the top of the page.
        page.goto(project_url)
        expect(page.locator("#next-step")).not_to_contain_text("working")


def send_scores(teacher: Teacher) -> None:
    teacher.press("See the totals")
    teacher.picture("students")
    teacher.press("Release")
    teacher.press("Release the scores")
    teacher.press("Items")
    teacher.press("Send the scores")
    with teacher.page.expect_download() as started:
        teacher.press("Download for Moodle")
    print(f"{count_right_totals(started.value.path())} totals in the file for Moodle are those of the teacher's key.")


def print_reports(teacher: Teacher) -> None:
    teacher.press("Items")
    teacher.press("Print reports")
    teacher.click(teacher.page.locator("#pointed-out").get_by_label("Keep back"))
    teacher.picture("comments", 600)
    teacher.press("I have read these: save and go on")
    expect(teacher.page.locator(".reports-page")).to_contain_text(COMMENTS[0])
    teacher.picture("reports", 560)


def count_right_totals(path: Path) -> str:
    totals = {}
    for row in csv.DictReader(QUIZ.read_text(encoding="utf-8").splitlines()):
        scores = (KEY[row[f"Question {number}"]].get(row[f"Response {number}"], 0) for number in range(1, len(KEY) + 1))
        totals[row["Email address"]] = sum(scores)
    _, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    return f"{sum(totals[row[0]] == float(row[2]) for row in rows)} of {len(totals)}"


STAGES = {
    "Import": import_quiz,
    "Model answers": write_model_answers,
    "Draft and publish": publish_rubrics,
    "Verdict": score_sample,
    "Rate": rate_responses,
    "Release and send": send_scores,
    "Reports": print_reports,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path)
    pictures = parser.parse_args().pictures
    expect.set_options(timeout=180_000)
    with tempfile.TemporaryDirectory() as folder, servers.studio(Path(folder)) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=site.url, viewport={"width": _WIDTH, "height": 860})
        page.set_default_timeout(180_000)
        page.goto("/")
        sign_in(page, site.password)
        teacher = Teacher(page, pictures)
        for stage, walk in STAGES.items():
            teacher.stage = stage
            walk(teacher)
            print(f"| {stage} | {teacher.clicks[stage]} | {teacher.keys[stage]} |", flush=True)
        print(f"| In all | {teacher.clicks.total()} | {teacher.keys.total()} |")


if __name__ == "__main__":
    main()
