import io

from scoring.engine.tables.reading import Table
from scoring.imports import upload_storage, uploads
from scoring.imports.upload_storage import KEPT_FOR, delete_abandoned
from scoring.models import Import, Item, Job, Response, Upload, UploadPart
from tests.previews import IMPORT, submit
from tests.support import import_csv, publish, rows_of, run_jobs
from tests.tables import xlsx


def test_a_preview_stores_nothing_and_the_import_does_what_it_said(send):
    page = send("Class 7;;\nID;Answer;Mark\n007;<b>déjà</b> \\(\\frac12\\);2,0\n008;4-Mar;0\n".encode("cp1252"))
    for part in ("Found: Windows-1252", "semicolons", "adds 2 responses and 2 human scores", "<mfrac", "3/4"):
        assert part in page.text
    assert "<b>déjà" not in page.text
    assert not Item.objects.exists()
    assert "2 new responses" in submit(page, **IMPORT).text
    submit(page, **IMPORT)
    assert list(Response.objects.values_list("item__key", "key", "final__score")) == [
        ("Pizza", "007", 2),
        ("Pizza", "008", 0),
    ]
    assert Import.objects.count() == 1
    assert UploadPart.objects.count() == 0
    assert Upload.objects.get().preview == {}


def test_every_problem_is_listed_until_the_codes_are_mapped(send, client):
    page = send("response,score\n" + "a,2A\n" * 30 + "b,blank\nc,0\n")
    listed = rows_of(client.get(f"/uploads/{page.context['upload'].pk}/problems.csv").getvalue().decode())
    assert [(row["row"], row["column"]) for row in listed] == [(str(row), "score") for row in range(2, 33)]
    assert "Nothing was imported" in submit(page, **IMPORT).text
    page = submit(page, code_0="2", code_1="blank", **IMPORT)
    assert "Nothing is imported yet" in page.text
    assert not Response.objects.exists()
    submit(page, **IMPORT)
    assert set(Response.objects.values_list("final__score", "final__code")) == {(2, ""), (None, "blank"), (0, "")}


def test_a_chosen_column_stays_chosen_under_another_encoding(send):
    page = submit(send("Odpověď,Poznámka\npět,je to dlouhá věta\n".encode("cp1250")), role_0="response")
    submit(submit(page, encoding="cp1250"), **IMPORT)
    assert Response.objects.values_list("text", "attributes").get() == ("pět", {"Poznámka": "je to dlouhá věta"})


def test_a_file_in_no_known_encoding_can_be_given_one(send):
    page = send("response\n四十八、です\n".encode("cp932"))
    assert "name its encoding" in page.text
    assert "四十八" in submit(page, encoding="cp932").text


def test_a_sheet_can_be_chosen_and_may_hold_items(send):
    page = send(xlsx(A=[["response"], ["a"]], B=[["response"], ["b"]], C=[["item", "prompt"], ["q", "Why?"]]))
    assert "more than one sheet" in page.text
    page = submit(page, sheet="C")
    assert not Item.objects.exists()
    assert "1 new item" in submit(page, **IMPORT).text


def test_a_large_file_is_checked_and_imported_in_jobs(send, client, monkeypatch):
    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 0)
    monkeypatch.setattr(upload_storage, "_PART_BYTES", 4)
    url = send("response\nforty-eight\n").context["upload"].get_absolute_url()
    assert "was stopped" in client.post(url, {"cancel": ""}, follow=True).text
    assert "<progress" in client.post(url, follow=True).text
    run_jobs()
    assert client.get(url, headers={"HX-Request": "true"})["HX-Refresh"]
    page = client.get(url)
    assert ["<progress" in submit(page, **IMPORT).text for _ in range(2)] == [True, True]
    run_jobs()
    Job.objects.filter(kind="import").update(state="queued")  # As if its worker had died at the very end.
    run_jobs()
    assert Import.objects.count() == 1
    assert Response.objects.get().text == "forty-eight"
    assert "1 new response" in client.get(url, follow=True).text


def test_an_upload_is_its_senders_alone_and_is_not_kept_for_ever(send, client, member):
    upload = send("response\na\n").context["upload"]
    client.force_login(member("owner", "other"))
    assert client.get(upload.get_absolute_url()).status_code == 404
    delete_abandoned()
    assert Upload.objects.update(created_at=upload.created_at - KEPT_FOR) == 1
    delete_abandoned()
    assert not UploadPart.objects.exists()


def test_the_three_exports_say_the_same_and_add_nothing_when_imported(client, owner, project, item, send):
    import_csv(project, "response_id,response,Source\n007,=48 é,a\n", item="q")
    publish(item)
    files = [client.get(f"/projects/{project.pk}/scores.{ending}").getvalue() for ending in ("csv", "xlsx", "jsonl")]
    tables = [Table(io.BytesIO(file), "response") for file in files]
    first, *others = [[dict(zip(table.header, cells, strict=True)) for _, cells in table] for table in tables]
    assert others == [first, first]
    wanted = ("response_id", "response", "final_score", "source", "trait:Answer", "rubric_version", "attribute:Source")
    assert [first[-1][name] for name in wanted] == ["007", "=48 é", "1", "rubric", "1", "1", "a"]
    assert project.events.filter(kind="export").count() == 3
    assert "Importing adds nothing" in send(files[1]).text
