"""QTI results name the hottexts that were selected, and only the item's package says where those are.

So the import of a package keeps their places, beside its record of what it changed.
"""

from typing import Any

from scoring.engine.tables.found import FoundItem
from scoring.engine.tables.reading import Source
from scoring.models import Item


def hottexts_to_keep(source: Source, key: str) -> dict[str, Any]:
    """What to add to the item's entry in `Import.item_changes`."""
    found = source.reshaped.items.get(key) if source.reshaped else None
    return {"hottexts": found.hottexts} if found and found.hottexts else {}


def kept_hottexts(item: Item) -> FoundItem | None:
    """None if the item came from no package, or if its stimulus has changed since."""
    imports = item.project.imports.filter(is_of_items=True, undone_at=None).order_by("-pk")
    for changes in imports.values_list("item_changes", flat=True).iterator():
        hottexts = changes.get(item.key, {}).get("hottexts")
        for stimulus in changes[item.key]["after"]["stimuli"].values() if hottexts else ():
            if stimulus in item.stimuli.values():
                spans = {identifier: (start, end) for identifier, (start, end) in hottexts.items()}
                return FoundItem(item.key, stimulus=stimulus, hottexts=spans)
    return None
