import pytest

from clustering.engine.proposals import widened
from clustering.languages.finding_actions import note_finding
from clustering.languages.job import survey_after_scoring
from clustering.languages.links import Links
from scoring.engine.answer import Answer
from scoring.engine.sequences.rubric import LanguageSettings
from scoring.engine.spans import written_spans
from tests.highlighting import PASSAGE, highlight_rubric, span
from tests.support import import_csv, publish, run_jobs

FRENCH = (
    "Le bac part du vieux pont de pierre à midi. Le billet coûte 351 couronnes aux adultes. "
    "Le salon est froid en hiver. Les piétons peuvent aussi passer la grande passerelle sans payer."
)
HIGHLIGHTS = [
    ("en", span("old stone bridge"), 20),
    ("en", span("old stone bridge", nth=1), 16),
    ("fr", span("vieux pont de pierre", FRENCH), 30),
    ("fr", span("grande passerelle", FRENCH), 8),
]


@pytest.fixture
def client(client, member):
    client.force_login(member("developer"))
    return client


@pytest.fixture
def bare(project):
    """Spans alone, and no stimulus yet."""
    rows = (f"{tag},{written_spans([own])}\n" * count for tag, own, count in HIGHLIGHTS)
    import_csv(project, "language,spans\n" + "".join(rows), item="ferry")
    run_jobs()
    return project.items.get()


@pytest.fixture
def item(bare, client):
    """Its English stimulus has the words of the piece twice."""
    english = highlight_rubric("old stone bridge", passage=PASSAGE)
    french = LanguageSettings(stimulus=FRENCH, minimum=(HIGHLIGHTS[2][1],))
    publish(bare, english.changed(languages=english.languages | {"fr": french}))
    surveyed(bare, client)
    return bare


def surveyed(item, client):
    client.get(f"/items/{item.pk}/languages/")
    run_jobs()
    return client.get(f"/items/{item.pk}/languages/")


def test_spans_with_no_stimulus_are_not_one_blank_link(bare, client):
    assert "no stimulus in English, French" in surveyed(bare, client).text
    assert [link.size for link in Links(bare).all] == [30, 20, 16, 8]
    assert not bare.findings.exists()


def test_a_repeated_piece_can_be_accepted_in_its_language_alone(item, client):
    finding = item.findings.get(kind="repeated_piece")
    page = client.get(finding.get_absolute_url())
    assert page.context["link"].size == 24
    assert page.context["scope"] == "en"
    client.post(finding.get_absolute_url(), {"act": "accept", "score": 1, "language": "en"})
    assert [(each["language"], each["raised"] > 0) for each in finding.notes.get().effects] == [
        ("en", True),
        ("fr", False),
    ]


def test_a_change_that_would_change_no_score_makes_no_draft(item, client):
    page = client.post(item.findings.get(kind="repeated_piece").get_absolute_url(), {"act": "widen"})
    assert "no draft was made" in page.text
    assert not item.drafts.exists()


def test_spans_alone_are_found_by_their_words(item, client):
    counts = [
        client.get(f"/items/{item.pk}/responses/", {"search": words}).context["page"].paginator.count
        for words in ("PASSERELLE", "on", "noon")
    ]
    assert counts == [8, 66, 0]


@pytest.mark.parametrize(
    ("passage", "words", "maximum"),
    [
        ("Un. Celles des champs. Deux.", "Celles des champs", "Celles des champs."),
        ("Un. Celles des champs ! Deux.", "Celles des champs", "Celles des champs !"),
        ("Un. ¿Y las “del campo”? Dos.", "Y las “del campo", "¿Y las “del campo”?"),
        ("Un. 庭。花を見つける。「蜂蜜」", "花を見つける", "花を見つける。"),
        ("Un. Il dit « les champs »", "les champs", "les champs »"),
        ("Un. Celles des champs. Deux.", "Celles des", "Celles des"),
    ],
)
def test_a_widened_maximum_takes_in_the_punctuation_of_its_words(passage, words, maximum):
    changed = widened(highlight_rubric("Un", passage=passage), [Answer(words, "en", (span(words, passage),))])
    assert changed.languages["en"].maximum[-1] == span(maximum, passage)


def test_a_finding_is_opened_again_when_its_fix_is_taken_back(item, client, owner):
    finding, first = item.findings.get(kind="repeated_piece"), item.version.any_rubric
    client.post(finding.get_absolute_url(), {"act": "accept", "score": 1, "language": "en"})
    publish(item, item.drafts.get().any_rubric)
    note_finding(finding=finding, user=owner, is_resolved=True)
    surveyed(item, client)
    assert item.findings.get(pk=finding.pk).is_resolved
    publish(item, first)
    surveyed(item, client)
    assert not item.findings.get(pk=finding.pk).is_resolved


def without_the_repeat(item):
    """Its English piece is one that stands only once."""
    rubric = item.version.any_rubric
    return rubric.changed(languages=rubric.languages | highlight_rubric("ferry").languages)


def test_a_resolved_finding_that_comes_back_is_open(item, client, owner):
    finding, first = item.findings.get(kind="repeated_piece"), item.version.any_rubric
    note_finding(finding=finding, user=owner, is_resolved=True)
    for content in (without_the_repeat(item), first):
        publish(item, content)
        survey_after_scoring(item=item, user=owner)
        run_jobs()
    assert not item.findings.get(pk=finding.pk).is_resolved
    assert "has come back" in finding.notes.last().deed


def test_a_fixed_finding_leaves_the_projects_list_with_no_visit_to_the_item(item, client):
    publish(item, without_the_repeat(item))
    client.get(f"/projects/{item.project_id}/findings/")
    run_jobs()
    assert not item.findings.filter(kind="repeated_piece").exists()


def test_findings_follow_a_new_version_with_no_visit_to_any_page(item):
    publish(item, without_the_repeat(item))
    assert not item.findings.filter(kind="repeated_piece").exists()
