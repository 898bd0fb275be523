import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from clustering.models import Note, ReviewPlan, Tie
from mptsite.archives import contents
from mptsite.archives.contents import APPS, LEFT_OUT, Upgrade, carried_fields, carried_models, name_of
from mptsite.archives.relinking import EMBEDDED
from mptsite.archives.restoring import restore_project
from mptsite.archives.shapes import shape_of
from mptsite.archives.writing import archive_chunks
from scoring.engine.errors import InputError
from scoring.models import Job, Project, User
from scoring.projects.hidden import sweep_stagings
from scoring.projects.owned_rows import references, rows_of, target_of
from scoring.scores.export import export_rows
from tests.support import final, run_jobs
from tests.tables import zipped

FORMAT_1 = Path(__file__).with_name("format-1.zip")


def archive_of(project):
    return b"".join(archive_chunks(project))


def restore(content, user):
    return restore_project(file=io.BytesIO(content), user=user)


def everything():
    return {model: list(model._base_manager.order_by("pk").values()) for model in apps.get_models(True)}


def dump(project):
    """Every row, with each id as its row's place in its table."""
    places = {
        model: list(rows_of(model, project).order_by("pk").values_list("pk", flat=True)) for model in carried_models()
    }

    def plain(model, field, value):
        target = field.related_model or (model if field.primary_key else None)
        if target is User and value:
            return User.objects.get(pk=value).username.partition(" ")[0]
        return places[target].index(value) if target and value else value

    rows = {}
    for model in carried_models():
        fields = [
            field
            for field in model._meta.concrete_fields
            if f"{name_of(model)}.{field.name}" not in LEFT_OUT
            and (model, field.name) not in [own[:2] for own in EMBEDDED]
        ]
        rows[name_of(model)] = [
            {field.name: plain(model, field, value) for field, value in zip(fields, row, strict=True)}
            for row in rows_of(model, project).order_by("pk").values_list(*(field.name for field in fields))
        ]
    return rows


def test_every_model_and_field_is_carried_or_left_out_for_a_reason():
    carried = carried_models()
    ours = [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label in APPS]
    assert [name_of(model) for model in ours if model not in carried and name_of(model) not in LEFT_OUT] == []
    for model in carried:
        assert all(map(shape_of, carried_fields(model)))
        assert {target_of(field) for field in references(model) if field in carried_fields(model)} <= {*carried, User}


def test_a_project_comes_back_with_nothing_lost(worked, owner):
    before, content = dump(worked), archive_of(worked)
    assert [name for name, rows in before.items() if not rows] == [], "Add a row to the fixture."
    copy = restore(content, owner)
    connection.check_constraints()
    assert dump(worked) == before
    after = dump(copy)
    assert "rater (rater)" in after["scoring.event"].pop()["text"]
    for row in before["scoring.job"]:
        row["state"] = row["state"].replace("queued", "cancelled")
    before["clustering.task"][0]["outcome"] = "released"
    assert after == before

    item = copy.items.get()
    comparison, learning = item.jobs.get(kind="contest"), item.jobs.get(kind="learn")
    assert comparison.settings["entries"][0]["item"] == item.pk
    assert [*comparison.result["items"]] == [str(item.pk)]
    assert learning.settings["origin"]["draft_id"] == item.drafts.get().pk
    assert rows_of(Note, copy).get().draft_url == item.drafts.get().get_absolute_url()
    assert ReviewPlan.of(item).sample == [item.responses.get(key="r45").pk]
    assert rows_of(Tie, copy).get().neighbours == [item.clusters.exclude(merged_into=None).get().merged_into_id]
    exported, again = (
        re.sub(r" \(archive \d+\)", "", str(list(export_rows(each.items.all())))) for each in (worked, copy)
    )
    assert again == exported


def test_an_archives_people_get_no_access_and_are_nobody_here(worked, owner, client):
    owner.set_password("a secret")
    owner.save()
    content, newcomer = archive_of(worked), User.objects.create_user("newcomer")
    with ZipFile(io.BytesIO(content)) as archive:
        assert not any(owner.password.encode() in archive.read(name) for name in archive.namelist())
    copy = restore(archive_of(restore(content, newcomer)), newcomer)
    assert [membership.user for membership in copy.memberships.all()] == [newcomer]
    stand_in = copy.items.get().responses.get(key="r44").final.rating.created_by
    assert stand_in.username == f"rater (archive {copy.pk})"
    assert not stand_in.is_active
    assert not stand_in.has_usable_password()
    client.force_login(newcomer)
    assert (
        client.post(f"/projects/{copy.pk}/members/", {"username": stand_in.username, "role": "owner"})
        .context["form"]
        .errors
    )


def edited(content, table, change):
    """`change` gets the table's rows as dictionaries, or the manifest."""
    with ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(parts["manifest.json"])
    if table:
        entry = manifest["tables"][table]
        rows = [
            dict(zip(entry["fields"], json.loads(line), strict=True)) for line in parts[f"{table}.jsonl"].splitlines()
        ]
        change(rows)
        entry.update(fields=list(rows[0]), rows=len(rows))
        parts[f"{table}.jsonl"] = "".join(json.dumps(list(row.values())) + "\n" for row in rows)
    else:
        change(manifest)
    return zipped(parts | {"manifest.json": json.dumps(manifest)})


def every(**values):
    return lambda rows: [row.update(values) for row in rows]


def test_a_bad_archive_is_refused_and_leaves_nothing(worked, owner):
    content, stranger = archive_of(worked), User.objects.create_user("stranger")
    foreign = Project.objects.create(name="Foreign").items.create(key="f")
    before = everything()
    changes = [
        ("scoring.itemtext", every(item=foreign.pk), "item names a row that is not in the archive"),
        ("scoring.item", every(project=foreign.project_id), "project names a row"),
        ("scoring.item", every(version=999), "version names a row"),
        ("scoring.rating", every(created_by=stranger.pk), "created_by names a row"),
        ("scoring.event", every(project=None), "project names a row"),
        ("scoring.job", every(item=None), "item names a row"),
        ("clustering.cluster", lambda rows: every(merged_into=rows[0]["id"])(rows), "round in a circle"),
        ("scoring.response", every(key="same"), "damaged, at scoring.response"),
        ("scoring.response", lambda rows: rows.reverse(), "out of order"),
        ("scoring.response", every(spans="0-3"), "line 1, spans"),
        ("scoring.response", every(language="../en"), "line 1, language"),
        ("scoring.response", every(partition="other"), "line 1, partition"),
        ("scoring.finalscore", list.pop, "no row in scoring.finalscore"),
        ("scoring.item", every(max_score=30_000), "at most 20 points"),
        ("scoring.rubricversion", every(content={"traits": 1}), "line 1, content"),
        ("scoring.job", every(settings={"entries": [1]}), "usual shape"),
        ("scoring.item", every(colour="red"), "later release"),
        ("", lambda manifest: manifest.update(format=99), "later release"),
        ("", lambda manifest: manifest["tables"].update({"scoring.membership": {"fields": [], "rows": 0}}), "know"),
        ("", lambda manifest: manifest["tables"]["scoring.item"].update(rows=2), "should have 2"),
        ("", dict.clear, "not a project's archive"),
    ]
    for table, change, message in changes:
        with pytest.raises(InputError, match=message):
            restore(edited(content, table, change), owner)
        assert owner.memberships.count() == 1
    sweep_stagings()
    assert everything() == before


def test_an_id_or_address_inside_a_field_cannot_lead_out_of_the_project(worked, owner):
    foreign = Project.objects.create(name="Foreign").items.create(key="f")
    content = edited(archive_of(worked), "clustering.note", every(draft_url="javascript:alert(1)"))
    content = edited(content, "scoring.job", every(settings={"entries": [{"item": foreign.pk}]}, state="running"))
    copy = restore(content, owner)
    assert rows_of(Note, copy).get().draft_url == ""
    assert set(rows_of(Job, copy).values_list("settings__entries__0__item", "state")) == {(0, "cancelled")}


def test_an_archive_of_the_first_format_opens_and_its_pages_work(client, owner):
    """If this fails after a migration, add an upgrade. The file is never made again."""
    client.force_login(owner)
    url = client.post("/archives/", {"file": SimpleUploadedFile("a.zip", FORMAT_1.read_bytes())}).url
    run_jobs()
    project = client.get(url, follow=True).context["project"]
    item = project.items.get()
    assert [final(item, key)[:2] for key in ("r0", "r1", "r44")] == [(1, "rubric"), (2, "imported"), (1, "cluster")]
    pages = [item, item.drafts.get(), item.clusters.first(), item.responses.last()]
    assert {client.get(each.get_absolute_url(), follow=True).status_code for each in pages} == {200}


def test_an_archive_that_was_unpacked_and_zipped_again_opens(owner):
    with ZipFile(FORMAT_1) as archive:
        parts = {f"Spring/{name}": archive.read(name) for name in archive.namelist()}
    project = restore(zipped({"__MACOSX/Spring/._manifest.json": b"\0"} | parts), owner)
    assert final(project.items.get(), "r1")[:2] == (2, "imported")


def test_an_older_archive_gets_defaults_and_upgrades(owner, monkeypatch):
    def as_before(rows):
        rows[0]["heading"] = "Pizza"
        del rows[0]["title"], rows[0]["labels_stamp"]

    def renamed(table, row):
        return {"title" if name == "heading" else name: value for name, value in row.items()}

    monkeypatch.setitem(contents.UPGRADES, contents.FORMAT, Upgrade({"scoring.opening": None}, renamed))
    monkeypatch.setattr(contents, "FORMAT", contents.FORMAT + 1)
    item = restore(edited(FORMAT_1.read_bytes(), "scoring.item", as_before), owner).items.get()
    assert item.title == "Pizza"
    assert item.responses.filter(openings__isnull=False).count() == 0


def test_an_archive_that_unpacks_past_the_limit_is_refused_before_it_is_kept(client, owner, settings):
    settings.MPT_MAX_UPLOAD_BYTES = 100_000
    client.force_login(owner)
    page = client.post("/archives/", {"file": SimpleUploadedFile("a.zip", zipped({"manifest.json": " " * 100_001}))})
    assert "unpacks to more than 100 kB" in page.text
    assert not Job.objects.exists()
