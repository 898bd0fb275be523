import pytest

from clustering.languages.links import Links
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
