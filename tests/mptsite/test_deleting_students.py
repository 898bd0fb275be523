"""Finding a student, and all the places from which they must be gone."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from api.models import Change
from authoring.drafts.drafts import create_draft
from authoring.engine.pins import Pin
from authoring.learning.runs import start_learning
from scoring.engine.errors import InputError
from scoring.engine.scorer import try_reading
from scoring.engine.second_opinion import fit_second_opinion
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.tables.writing import Format, table_chunks
from scoring.imports import uploads
from scoring.imports.undo import undo_import
from scoring.imports.upload_storage import keep_upload
from scoring.jobs.runner import JobAttempt, StoppedError
from scoring.models import Job, OpinionModel, Response, Upload
from scoring.projects.deletion import delete_student
from scoring.projects.students import find_students
from scoring.scores.second_opinion import adopt_second_opinion
from tests.api.calling import Caller, Follower
from tests.mptsite.searching import columns_with, routes_with
from tests.support import PIZZA, import_csv, publish, rubric, run_jobs, trait

OWN_WORDS = "my quokka ate 48 of the slices"
TRACES = ("kid-7731", "Zéphyrine", "Okonkwo", "zokonkwo@", "quokka", "wombat")
HEADER = ["item", "student_id", "response", "score", "name", "email"]
STUDENT = ["kid-7731", OWN_WORDS, 1, "Zéphyrine Okonkwo", "zokonkwo@example.org"]
OTHERS = [["s2", "it is 48", 1, "Al Bee", "al@example.org"], ["s3", "I do not know", 0, "Cy Bee", "cy@example.org"]]


def file_of(rows, file_format=Format.CSV):
    return b"".join(table_chunks(rows, file_format))


def rows_for(item, students):
    return [HEADER, *([item, *student] for student in students)]


def send_file(client, project, content, name="later.csv"):
    """Leaves it waiting at its preview, and gives its upload."""
    client.post(f"/projects/{project.pk}/import/", {"file": SimpleUploadedFile(name, content), "preview": ""})
    return Upload.objects.latest("pk")


def delete(project, student_id, **options):
    return delete_student(project=project, student_id=student_id, user=project.owners().first(), **options)


def fit_opinion(item, user, texts):
    model = fit_second_opinion([try_reading(text, "en") for text in texts], [0, 1] * (len(texts) // 2), ["en"])
    adopt_second_opinion(item=item, model=model, user=user)


@pytest.mark.slow
@pytest.mark.parametrize("response_id", [None, "{0}-a", "r{1}"], ids=["the student's id", "made from it", "its own"])
def test_a_deleted_student_is_in_no_column_and_on_no_route(client, project, owner, response_id):
    client.force_login(owner)
    rows = rows_for("a", [STUDENT, *OTHERS])
    if response_id:
        ids = [response_id.format(row[1], number) for number, row in enumerate(rows)]
        rows = [[*row, key] for row, key in zip(rows, ["response_id", *ids[1:]], strict=True)]
    uploads.confirm(send_file(client, project, file_of(rows), "kid-7731 and others.csv"))
    Response.objects.update(partition="development")
    import_csv(project, "item,student_id,response,score\na,kid-7731,a wombat this time,0\n")
    undone = import_csv(project, "item,student_id,response\nb,kid-7731,wombat\nb,s2,48\n", scale=(0, 1)).batch
    follower, item = Follower(Caller(owner), project), project.items.get(key="a")
    follower.catch_up()
    undo_import(batch=undone, user=owner)
    follower.catch_up()
    publish(item, rubric(trait("Answer", ["48"])))
    fit_opinion(item, owner, [OWN_WORDS, OWN_WORDS, "it is 48", "it is 48"])
    other = item.responses.get(student_id="s2")
    other.referrals.create(note="Compare KID-7731.", created_by=owner)
    other.checks.create(item=item, kind="flag", note=f"Like “{OWN_WORDS}”.", created_by=owner)
    run_jobs()
    item.clusters.update(request="Is this kid-7731?")
    finding = item.findings.create(kind="scores", weight=1, sentence=f"“{OWN_WORDS}” is frequent.")
    finding.notes.create(comment="Ask Zéphyrine Okonkwo (zokonkwo@example.org).", created_by=owner)
    create_draft(item=item, user=owner, name="For kid-7731", rubric=PIZZA, pins=[Pin(text=OWN_WORDS, score=1)])
    for file_format in Format:
        send_file(client, project, file_of(rows_for("c", [STUDENT]), file_format))
    send_file(client, project, file_of(rows_for("c", [STUDENT])).decode().encode("utf-16"))
    run_jobs()
    stored = columns_with(TRACES)
    assert {"scoring_uploadpart.content", "scoring_upload.preview", "scoring_opinionmodel.content"} <= stored
    served = {"api-changes", "upload", "project-archive", "project-scores-xlsx"}
    assert routes_with(TRACES, client, project, among=served) == served

    client.post(f"/projects/{project.pk}/delete/", {"act": "student", "student_id": "kid-7731"})
    assert columns_with(TRACES) == set()
    assert routes_with(TRACES, client, project) == set()
    run_jobs()
    assert columns_with(TRACES) == set()
    follower.catch_up()
    assert follower.scores == follower.stored_scores()
    assert len(follower.scores) == 2
    assert finding.notes.get().comment == "Ask […] ([…])."


@pytest.mark.parametrize(
    ("response_id", "told"),
    [("ab12", ""), ("q3_AB12", ""), ("okonkwo-3", ""), ("r-5501", "r-5501")],
)
def test_the_feed_keeps_only_a_response_id_that_does_not_give_the_student_away(owner, item, response_id, told):
    caller = Caller(owner)
    posted = caller.deliver(item, response_id, "48", student_id="ab12", attributes={"name": "Zéphyrine Okonkwo"})
    follower = Follower(caller, item.project)
    follower.catch_up()
    delete(item.project, "ab12")
    [change] = follower.catch_up()
    assert (change["status"], change["original_id"], change["response_id"]) == ("deleted", posted["id"], told)


def test_a_student_whose_only_import_was_undone_leaves_the_feed(project, owner):
    batch = import_csv(project, "item,student_id,response\na,kid-7731,48\na,s2,48\n").batch
    follower = Follower(Caller(owner), project)
    follower.catch_up()
    undo_import(batch=batch, user=owner)
    follower.catch_up()
    assert delete(project, "kid-7731").responses == 0
    assert set(Change.objects.values_list("key", flat=True)) == {"", "s2"}


def test_a_waiting_preview_cannot_import_the_student_again_and_tells_its_sender(client, project, owner):
    client.force_login(owner)
    import_csv(project, file_of(rows_for("a", [STUDENT])).decode())
    theirs = send_file(client, project, file_of(rows_for("a", [STUDENT, *OTHERS])))
    unrelated = send_file(client, project, file_of(rows_for("a", OTHERS), Format.XLSX))
    assert delete(project, "kid-7731").uploads == 1
    assert "It was discarded when" in client.post(theirs.get_absolute_url(), {"import": ""}, follow=True).text
    uploads.confirm(theirs)
    uploads.confirm(unrelated)
    assert set(Response.objects.values_list("student_id", flat=True)) == {"s2", "s3"}


@pytest.mark.parametrize(
    "content",
    [
        f"response\n{OWN_WORDS}\n".encode(),
        b"email,response\nZOkonkwo@example.org,12\n",
        "first,last,response\nZéphyrine,Okonkwo,12\n".encode("cp1252"),
        b'{"name": "Z\\u00e9phyrine Okonkwo", "response": "12"}\n',
        b"PK\x03\x04 a damaged workbook",
        b"",
    ],
    ids=["their words", "their address", "their name", "escaped", "unreadable", "unfinished"],
)
def test_a_waiting_file_without_their_id_is_discarded_too(project, owner, content):
    import_csv(project, file_of(rows_for("a", [STUDENT])).decode())
    upload = keep_upload(project=project, user=owner, file=io.BytesIO(content), file_name="later")
    assert delete(project, "kid-7731").uploads == 1
    assert not upload.parts.exists()


def test_a_file_that_is_being_read_stores_no_preview_afterwards(client, project, owner, monkeypatch):
    client.force_login(owner)
    read = uploads.preview_import

    def read_and_delete(**arguments):
        preview = read(**arguments)
        delete(project, "kid-7731")
        return preview

    monkeypatch.setattr(uploads, "preview_import", read_and_delete)
    send_file(client, project, file_of(rows_for("a", [STUDENT])))
    assert columns_with(TRACES) == set()


def test_the_second_opinion_keeps_what_others_wrote_too(project, owner):
    import_csv(project, file_of(rows_for("a", [STUDENT, *OTHERS])).decode())
    Response.objects.update(partition="development")
    fit_opinion(project.items.get(), owner, [OWN_WORDS, OWN_WORDS, "it is 48", "it is 48"])
    delete(project, "kid-7731")
    assert {"48", "quokka", "~quok", "it is"} & OpinionModel.objects.get().content["features"].keys() == {"48", "it is"}


def test_a_learning_run_that_has_read_the_student_starts_again(item, owner):
    job = start_learning(item=item, user=owner, preset="paper", seed=0)
    Job.objects.filter(pk=job.pk).update(state="running")
    delete(item.project, item.responses.filter(partition="development").first().key)
    with pytest.raises(StoppedError), JobAttempt(job).committing():
        pytest.fail("It could still store what it had learned.")
    assert Job.objects.get(pk=job.pk).state == "queued"


@pytest.mark.parametrize(
    ("quoting", "is_quoted"),
    [
        (trait("T", [{"phrase": "Quokka"}]), True),
        (trait("T", [{"regex": r"\bemu\b|\bquokka\b"}]), True),
        (trait("T", [{"near": ["quokka", "slices"]}]), True),
        (trait("T", ["48"], feedback="Do not say that a quokka ate 48 of them."), True),
        (trait("T", ["48"], feedback="Ask Zéphyrine Okonkwo."), True),
        (trait("Slices", ["48", {"phrase": "it is"}], feedback="Count all of the pieces."), False),
    ],
)
def test_the_owner_is_told_of_each_rubric_that_quotes_the_student(client, project, owner, quoting, is_quoted):
    import_csv(project, file_of(rows_for("a", [STUDENT, *OTHERS])).decode())
    publish(project.items.get(), rubric(quoting))
    draft = create_draft(item=project.items.create(key="copy"), user=owner, rubric=rubric(quoting))
    client.force_login(owner)
    url, form = f"/projects/{project.pk}/delete/", {"student_id": "kid-7731"}
    assert ("Version 1 of a" in client.post(url, form | {"act": "find"}).text) == is_quoted
    told = f"Words of theirs are still in version 1 of a, the draft “{draft}” of copy."
    assert (told in client.post(url, form | {"act": "student"}, follow=True).text) == is_quoted
    assert (told in project.events.first().text) == is_quoted


def test_a_reference_answer_that_was_taken_from_the_student_is_a_quotation(project):
    import_csv(project, file_of(rows_for("a", [STUDENT, *OTHERS])).decode(), kind="short")
    Response.objects.update(partition="development")
    publish(project.items.get(), SequenceRubric(kind="reference", use_human_scores=True))
    assert [quotation.passages for quotation in delete(project, "kid-7731").quotations] == [[OWN_WORDS]]


PEOPLE = """item,response_id,student_id,response,first,last,email
a,r1,001,48,Zéphyrine,Okonkwo,zo@example.org
b,r2,1,48,,,
c,r3,ZO@example.org,48,,,
a,r4,10,48,Al,Okonkwo,al@example.org
a,r5,,48,Cy,Bee,cy@example.org
b,r6,,48,Cy,Bee,cy@example.org
b,r5,,48,Di,Bee,di@example.org
"""


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("001", [("001", True), ("1", False), ("ZO@example.org", False)]),
        ("1.0", [("001", False), ("1", False)]),
        ("AL@example.org", [("10", False)]),
        ("okonkwo, zephyrine", [("001", False)]),
        ("Okonkwo", [("001", False), ("10", False)]),
        ("r4", [("10", False)]),
        ("Cy Bee", [("", False)]),
        ("nobody", []),
        ("?", []),
    ],
)
def test_a_student_is_found_by_any_id_name_or_address(project, written, found):
    import_csv(project, PEOPLE)
    assert [(match.student_id, match.is_exact) for match in find_students(project, written).matches] == found


def test_only_the_ticked_are_deleted(client, project, owner):
    import_csv(project, PEOPLE)
    client.force_login(owner)
    url = f"/projects/{project.pk}/delete/"
    for written, ticked in (("001", 2), ("cy@example.org", 1)):
        rows = client.post(url, {"act": "find", "student_id": written}).context["rows"]
        handles = [row["match"].handle for row in rows[:ticked]]
        client.post(url, {"act": "chosen", "student_id": written, "chosen": handles})
    left = Response.objects.order_by("pk").values_list("item__key", "key")
    assert set(left) == {("c", "r3"), ("a", "r4"), ("b", "r5")}


def test_deleting_by_an_exact_id_says_that_others_are_alike(client, project, owner):
    import_csv(project, PEOPLE)
    client.force_login(owner)
    page = client.post(f"/projects/{project.pk}/delete/", {"act": "student", "student_id": "1"}, follow=True)
    assert "1 more with a similar id or name was not deleted" in page.text


@pytest.mark.parametrize("chosen", [None, [], ["'10'"]])
def test_nothing_is_deleted_on_a_guess(project, chosen):
    import_csv(project, PEOPLE)
    with pytest.raises(InputError, match=r"othing was deleted"):
        delete(project, "01", chosen=chosen)
    assert Response.objects.count() == 7


def test_a_value_that_many_share_finds_only_the_student_with_that_id(project):
    import_csv(project, "item,student_id,response,year\n" + "\n".join(f"a,{number},48,7" for number in range(30)))
    search = find_students(project, "7")
    assert search.is_cut_short
    assert [match.student_id for match in search.matches] == ["7"]


def test_a_short_id_or_a_common_word_is_not_cut_out_of_notes(project, owner):
    import_csv(project, "item,student_id,response,name\na,1,they say so,Will\na,2,48,Al\n")
    note = Response.objects.get(key="2").referrals.create(note="Give 1 if they will say fish.", created_by=owner)
    assert delete(project, "1").notes == 0
    note.refresh_from_db()
    assert note.note == "Give 1 if they will say fish."
