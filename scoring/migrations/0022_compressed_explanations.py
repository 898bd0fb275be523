import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.db import migrations, models

import scoring.models.fields

_ROWS_AT_ONCE = 1000


def compress_explanations(apps: Any, schema_editor: Any) -> None:
    """Through a second column, since PostgreSQL's cast from text to bytes would take a backslash for an escape."""
    compressed = lru_cache(_ROWS_AT_ONCE)(lambda text: zlib.compress(text.encode()))
    _convert(apps, schema_editor, "explanation", "compressed = %s, explanation = ''", compressed)


def decompress_explanations(apps: Any, schema_editor: Any) -> None:
    _convert(apps, schema_editor, "compressed", "explanation = %s", lambda stored: zlib.decompress(stored).decode())


def _convert(apps: Any, schema_editor: Any, column: str, changes: str, converted: Callable[[Any], Any]) -> None:
    rows = apps.get_model("scoring", "MachineScore").objects.order_by("pk").values_list(column, "pk")
    update, last = f"UPDATE scoring_machinescore SET {changes} WHERE id = %s", 0
    with schema_editor.connection.cursor() as cursor:
        while batch := list(rows.filter(pk__gt=last)[:_ROWS_AT_ONCE]):
            cursor.executemany(update, [(converted(value), pk) for value, pk in batch])
            last = batch[-1][1]


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0021_what_raters_see"),
    ]

    operations = [
        migrations.AddField(model_name="machinescore", name="compressed", field=models.BinaryField(null=True)),
        migrations.RunPython(compress_explanations, decompress_explanations),
        # So that going back can add the column again, empty.
        migrations.AlterField(model_name="machinescore", name="explanation", field=models.TextField(blank=True)),
        migrations.RemoveField(model_name="machinescore", name="explanation"),
        migrations.RenameField(model_name="machinescore", old_name="compressed", new_name="explanation"),
        migrations.AlterField(
            model_name="machinescore", name="explanation", field=scoring.models.fields.CompressedTextField()
        ),
    ]
