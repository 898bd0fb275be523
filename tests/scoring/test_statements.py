from datetime import timedelta

import pytest
from django.db import DataError, connection, transaction
from django.forms.models import model_to_dict
from django.utils import timezone

from scoring.db.bulk import insert_new_rows, no_wait_for_disk, replace_rows
from scoring.db.prepared import Update, prepared, prepared_update
from scoring.models import Estimate, Item, Job


@prepared
def jobs_since(moment, kinds):
    return Job.objects.filter(heartbeat_at__gte=moment, kind__in=kinds, state="queued").select_related("item__version")


@prepared_update
def postpone(kind, moment):
    return Update(Job.objects.filter(kind=kind), {"heartbeat_at": moment, "error": "100% late"})


@pytest.mark.parametrize("kinds", [[], ["link"], ["link", "score"], ["' OR 1=1 --"]])
def test_a_prepared_query_gives_what_the_orm_gives(item, owner, kinds):
    now = timezone.now()
    for kind in ("link", "score"):
        for hours in (-1, 1):
            item.jobs.create(
                kind=kind, created_by=owner, settings={"a": [1]}, heartbeat_at=now + timedelta(hours=hours)
            )

    def described(jobs):
        return [(model_to_dict(job), job.created_at, job.item.lock_stamp, job.item.version) for job in jobs]

    for moment in (now, now - timedelta(days=1)):
        assert described(jobs_since(moment, kinds)) == described(jobs_since.__wrapped__(moment, kinds))


def test_a_prepared_update_takes_new_values_each_time(item, owner):
    job = item.jobs.create(kind="link", created_by=owner)
    for days in (1, 2):
        moment = timezone.now() + timedelta(days=days)
        assert postpone("link", moment) == 1
        job.refresh_from_db()
        assert (job.heartbeat_at, job.error) == (moment, "100% late")
    assert postpone("learn", moment) == 0


def test_locking_reloads_an_item_and_stores_a_new_stamp(item):
    before = item.lock_stamp
    Item.objects.filter(pk=item.pk).update(title="New")
    item.lock()
    assert item.title == "New"
    assert Item.objects.get(pk=item.pk).lock_stamp == item.lock_stamp != before


@pytest.fixture
def two_ids(item):
    Estimate.objects.all().delete()
    return [item.responses.create(key=key).pk for key in "ab"]


FIELDS = ["response", "score", "is_uncertain", "basis"]


def estimates():
    return list(Estimate.objects.order_by("pk").values_list(*FIELDS, "cluster"))


@pytest.mark.parametrize(("write", "is_replaced"), [(insert_new_rows, False), (replace_rows, True)])
def test_a_row_that_is_there_already_is_kept_or_replaced(two_ids, write, is_replaced):
    old, new = (two_ids[0], 1, True, ""), (two_ids[0], None, False, "null")
    other = (two_ids[1], 0.25, False, '100% "é" \\ 🍕\n')
    write(Estimate, FIELDS, [old], cluster=1)
    write(Estimate, FIELDS, [new, other], cluster=2)
    assert estimates() == [(*new, 2) if is_replaced else (*old, 1), (*other, 2)]


def test_a_text_that_is_too_long_is_never_cut_short(two_ids):
    try:
        with transaction.atomic():
            replace_rows(Estimate, FIELDS, [(two_ids[0], 1, True, "x" * 201)], cluster=1)
    except DataError:
        assert connection.vendor == "postgresql"
    else:
        assert Estimate.objects.get().basis == "x" * 201


def test_later_commits_wait_for_the_disk_again(transactional_db):
    if connection.vendor != "sqlite":
        return

    def setting():
        return connection.cursor().execute("PRAGMA synchronous").fetchone()[0]

    usual = setting()
    with pytest.raises(KeyError), no_wait_for_disk():
        raise KeyError
    assert setting() == usual == 2
