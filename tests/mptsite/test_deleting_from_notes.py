"""Short names and partial quotations leave notes with their student, and the owner is told only of what stays."""

import pytest

from authoring.drafts.drafts import create_draft
from authoring.engine.pins import Pin
from authoring.models import VersionPins
from scoring.projects.deletion import delete_student
from tests.support import import_csv, publish

ANSWER = "my aunt zelda counted the slices for me"


def item_with(project, name="Zoë Vanterpool"):
    rows = f"student_id,name,response\ngone,{name},{ANSWER}\ns2,Max Bee,we counted the slices\n"
    return import_csv(project, rows, item="q", scale=(0, 2)).items[0]


def note_after_deletion(item, owner, note):
    referral = item.responses.get(student_id="s2").referrals.create(note=note, created_by=owner)
    delete_student(project=item.project, student_id="gone", user=owner)
    referral.refresh_from_db()
    return referral.note


@pytest.mark.parametrize(
    ("name", "note", "left"),
    [
        ("Zoë Vanterpool", "Ask Zoë, or Zoe's teacher.", "Ask […], or […]'s teacher."),
        ("Sue Vanterpool", "Sue may sue.", "[…] may sue."),
        ("Max Vanterpool", "Ask Max.", "Ask Max."),
        ("王伟", "和王伟一样", "和[…]一样"),
        ("Zoë V", 'Like "aunt Zelda counted…" and “zelda”.', 'Like "[…]…" and “[…]”.'),
        ("Al Vanterpool", "Ask Al or AL, et al. Also VANTERPOOL, vanterpool.", "Ask […] or […], et al. Also […], […]."),
        ("Zoë V", "Someone's aunt Zelda counted, it seems.", "Someone's […], it seems."),
        ("Zoë V", "Who is zelda?", "Who is […]?"),
        ("Zoë V", "She wrote the slices for me, oddly.", "She wrote […], oddly."),
        ("Zoë V", "Check my score for me: they counted slices.", "Check my score for me: they counted slices."),
        ("Zoë V", "Credit “counted the slices”.", "Credit “counted the slices”."),
    ],
)
def test_a_note_loses_what_is_the_student_s_alone(project, owner, name, note, left):
    assert note_after_deletion(item_with(project, name), owner, note) == left


def test_a_full_note_still_fits_its_column(project, owner):
    assert len(note_after_deletion(item_with(project, "王伟"), owner, "王伟" + "。" * 498)) == 500


def test_the_owner_is_not_told_of_a_gamed_pin_that_is_deleted(project, owner):
    draft = create_draft(item=item_with(project), user=owner, pins=[Pin(text=f"Not {ANSWER}", score=0, at_most=True)])
    assert delete_student(project=project, student_id="gone", user=owner).remainder == ""
    draft.refresh_from_db()
    assert draft.pins == []


def test_the_owner_is_told_of_a_published_pin_that_quotes_the_student(project, owner):
    item = item_with(project)
    publish(item)
    VersionPins.objects.update_or_create(version=item.versions.get(), defaults={"pinned": [{"text": f"{ANSWER}, 48"}]})
    assert "version 1" in delete_student(project=project, student_id="gone", user=owner).remainder
