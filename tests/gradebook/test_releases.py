import pytest

from gradebook.engine.totals import Repeats
from gradebook.models import Amendment, ReleasedScore, ReMark
from gradebook.re_marks import answer_re_mark, re_marks_for, request_re_mark
from gradebook.releases import accept_changes, digest_of_changes, pending_changes, release_scores
from gradebook.sheet import Sheet
from gradebook.weights import set_weights
from scoring.engine.errors import InputError
from scoring.imports.undo import undo_import
from scoring.models import FinalScore, Membership
from scoring.projects.access import Access
from scoring.projects.deletion import delete_project, delete_student
from scoring.scores.ratings import HumanScore, adjudicate
from tests.gradebook.steps import rate, response_of, totals_in
from tests.support import import_csv, publish, rubric, trait

AS_RELEASED = {"ada": (3, 0), "ben": (1, 0), "cy": (1, 1)}


@pytest.fixture
def released(quiz, owner):
    release_scores(project=quiz, user=owner, unscored=1)
    return quiz


def pending(project):
    return list(pending_changes(Sheet(project)))


def accept(project, user, handles=None, reason="Read again."):
    handles = handles or [digest_of_changes(pending(project))]
    return accept_changes(access=Access(user, project, "owner"), handles=handles, reason=reason)


def test_a_release_needs_what_is_unfinished_to_be_confirmed(client, quiz, owner):
    client.force_login(owner)
    address = f"/projects/{quiz.pk}/release/"
    counts = {"provisional": 0, "unscored": 1}
    assert "Nothing was released" in client.post(address, counts).text
    FinalScore.objects.filter(response=response_of(quiz, "ben", "why")).update(is_provisional=True)
    assert "Release with 1 provisional score" in client.post(address, counts | {"is_confirmed": "on"}).text
    client.post(address, counts | {"is_confirmed": "on", "provisional": 1})
    assert Sheet(quiz).release.provisional == 1


def test_a_later_score_is_pending_until_it_is_accepted_with_a_reason(client, released, owner):
    rate(released, "ben", "why", 2)
    rate(released, "cy", "why", code="blank")
    assert totals_in(released) == AS_RELEASED
    ben, cy = pending(released)
    client.force_login(owner)
    address = f"/projects/{released.pk}/release/"
    assert "Give a reason" in client.post(address, {"change": ben.handle, "reason": " "}).text
    page = client.post(address, {"change": ben.handle, "reason": "The method is there."}, follow=True)
    assert "from 1 to 2" in page.text
    assert totals_in(released) == AS_RELEASED | {"ben": (2, 0)}
    assert pending(released) == [cy]


@pytest.mark.parametrize("is_all", [False, True])
def test_a_change_that_was_not_shown_is_not_accepted(released, owner, is_all):
    rate(released, "ben", "why", 2)
    handle = digest_of_changes(pending(released)) if is_all else pending(released)[0].handle
    rate(released, "ben", "why", 0)
    with pytest.raises(InputError, match="changed again"):
        accept(released, owner, [handle])


@pytest.mark.parametrize(
    ("rows", "changed"),
    [
        ("why,ben@example.org,ben@example.org,16 x 3 = 48,2", {"ben": (2, 0)}),
        ("why,again,ben@example.org,16 x 3 = 48,2", {"ben": (0, 1)}),
        ("new,r,ada@example.org,7,1", {"ada": (4, 0), "ben": (1, 1), "cy": (1, 2)}),
    ],
    ids=["a revision", "a second response", "a new item"],
)
def test_no_import_changes_a_released_total_by_itself(released, owner, rows, changed):
    import_csv(released, f"item,response_id,student_id,response,score\n{rows}\n")
    assert totals_in(released) == AS_RELEASED
    assert Sheet(released).max_total == 3
    accept(released, owner)
    assert totals_in(released) == AS_RELEASED | changed
    assert pending(released) == []


def test_a_new_weight_needs_a_reason_and_is_listed(released, owner):
    change = {"project": released, "user": owner, "weights": {released.items.first().pk: 2}, "repeats": Repeats.AGREED}
    with pytest.raises(InputError, match="Give a reason"):
        set_weights(**change)
    assert totals_in(released) == AS_RELEASED
    set_weights(**change, reason="As the paper says.")
    assert "from 1 to 2" in Amendment.objects.get().change


def test_a_released_import_cannot_be_undone(released, owner):
    with pytest.raises(InputError, match="have been released"):
        undo_import(batch=released.imports.get(), user=owner)


def test_deleting_a_student_takes_their_record_and_their_name(released, owner, member):
    member("rater")
    for student in ("ada", "ben"):
        rate(released, student, "why", 0)
        request_re_mark(response=response_of(released, student, "why"), user=owner, reason="Ben Marsh asked.")
    accept(released, owner, reason="As for Ben Marsh.")
    delete_student(project=released, student_id="ben@example.org", user=owner)
    assert ReleasedScore.objects.count() == 4
    assert "Marsh" not in Amendment.objects.get().note + ReMark.objects.get().note
    delete_project(project=released, user=owner)
    assert not ReleasedScore.objects.exists()


def test_a_re_mark_goes_blind_to_someone_with_no_part_in_the_score(client, released, owner, member):
    first, other = member("rater", "first"), member("rater", "other")
    rate(released, "ben", "why", 1, user=first)
    response = response_of(released, "ben", "why")
    client.force_login(owner)
    client.post(f"/responses/{response.pk}/re-mark/", {"reason": "It got 1, and he wants 2."})
    assert [len(re_marks_for(user, released)) for user in (owner, first, other)] == [0, 0, 1]

    client.force_login(other)
    assert "1 re-mark waits for you" in client.get(released.get_absolute_url()).text
    assert client.get(response.get_absolute_url()).context["history"] == []
    assert client.get(f"/api/v1/responses/{response.pk}/").json()["final"] is None
    address = f"/projects/{released.pk}/re-marks/"
    page = client.get(address).text
    assert "it is 48" in page
    assert [secret for secret in ("ben@", "Marsh", "he wants") if secret in page] == []

    client.post(address, {"re_mark": ReMark.objects.get().pk, "human_score": "2"})
    assert ReMark.objects.values_list("outcome", "first_score", "score", "closed_by").get() == (
        "changed",
        1,
        2,
        other.pk,
    )
    assert [(change.old, change.new) for change in pending(released)] == [(1, 2)]
    client.force_login(owner)
    assert "It was 1, and other gave 2" in client.get(f"/responses/{response.pk}/student/").text


@pytest.mark.parametrize(("is_ruled", "score", "outcome"), [(False, 1, "confirmed"), (True, 2, "overruled")])
def test_a_re_mark_that_changes_nothing_says_why(quiz, owner, member, is_ruled, score, outcome):
    rater = member("rater")
    response = response_of(quiz, "ben", "why")
    if is_ruled:
        adjudicate(response=response, user=owner, human_score=HumanScore(1))
    re_mark = request_re_mark(response=response, user=owner, reason="Asked.")
    assert answer_re_mark(re_mark=re_mark, user=rater, human_score=HumanScore(score)).outcome == outcome
    assert totals_in(quiz)["ben"] == (1, 0)
    with pytest.raises(InputError, match="no longer waits"):
        answer_re_mark(re_mark=re_mark, user=rater, human_score=HumanScore(0))


def test_a_re_mark_shows_the_students_own_numbers(client, project, owner, member):
    import_csv(project, "student_id,response,price\nada,it is 12,6\n", item="cost", scale=(0, 1))
    item = project.items.get()
    publish(item, rubric(trait("Cost", [{"value": "2*[[price]]"}])))
    client.force_login(member("rater"))
    request_re_mark(response=item.responses.get(), user=owner, reason="Asked.")
    assert "price</bdi> = <bdi>6" in client.get(f"/projects/{project.pk}/re-marks/").text


def test_a_re_mark_needs_a_rater_of_that_language(quiz, owner, member):
    Membership.objects.filter(user=member("rater")).update(languages=["fr"])
    with pytest.raises(InputError, match="needs another rater"):
        request_re_mark(response=response_of(quiz, "ben", "why"), user=owner, reason="Asked.")


def test_a_withdrawn_request_stays_on_the_record(client, quiz, owner, member):
    rater = member("rater")
    response = response_of(quiz, "ben", "why")
    request_re_mark(response=response, user=owner, reason="Asked.")
    client.force_login(owner)
    assert "was withdrawn" in client.post(f"/responses/{response.pk}/re-mark/", {"withdraw": ""}, follow=True).text
    assert re_marks_for(rater, quiz) == []
