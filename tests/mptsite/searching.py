"""Searches all that an install stores or serves for some words."""

import base64
import io
import json
import re
import zipfile
import zlib
from contextlib import suppress
from itertools import product

from django.db import connection, transaction
from django.urls import reverse

from authoring.models import Draft
from clustering.models import Cluster, Finding
from scoring.db.compression import decompressed
from scoring.models import Import, Item, Job, Rating, Response, Upload
from tests.mptsite.test_access import routes


def texts_in(content):
    """Every way to read some bytes: in each likely encoding, and unpacked if they are a zip file or a session."""
    for encoding, start in (("utf-8", 0), ("cp1252", 0), ("utf-16-le", 0), ("utf-16-le", 1)):
        yield content[start:].decode(encoding, "ignore")
    with suppress(ValueError):
        yield json.dumps(json.loads(content), ensure_ascii=False)
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from texts_in(archive.read(name))
    if session := re.fullmatch(rb"(\.?)([\w-]+):[\w-]+:[\w-]+", content):
        packed = base64.urlsafe_b64decode(session[2] + b"==")
        yield from texts_in(zlib.decompress(packed) if session[1] else packed)


def _found(words, content):
    text = "\n".join(texts_in(content)).casefold()
    return any(word.casefold() in text for word in words)


def columns_with(words):
    """Names each column of each table that holds any of the words."""
    places = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            names = [column[0] for column in cursor.description]
            for row in cursor.fetchall():
                for name, value in zip(names, row, strict=True):
                    if (table, name) == ("scoring_machinescore", "explanation"):
                        value = decompressed(bytes(value))
                    if _found(words, bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode()):
                        places.add(f"{table}.{name}")
    return places


def routes_with(words, client, project, *, among=None):
    """Gets every route with every id that it can take, and names those that serve any of the words.

    `among` names the only routes to get.
    """
    models = {"item": Item, "response": Response, "rating": Rating, "job": Job, "draft": Draft}
    models |= {"upload": Upload, "import": Import, "finding": Finding}
    ids = {f"{name}_id": list(model.objects.values_list("pk", flat=True)) for name, model in models.items()}
    ids |= {"project_id": [project.pk], "number": sorted({1, 2, *Cluster.objects.values_list("number", flat=True)})}
    places = set()
    for route in (route for route in routes() if among is None or route.name in among):
        names = list(route.pattern.converters)
        for values in product(*(ids.get(name, [1]) for name in names)) if route.name != "schema" else ():
            with transaction.atomic():
                reply = client.get(reverse(route.name, kwargs=dict(zip(names, values, strict=True))))
                content = b"".join(reply.streaming_content) if reply.streaming else reply.content
                transaction.set_rollback(True)
            if _found(words, content):
                places.add(route.name)
    return places
