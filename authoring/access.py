from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from authoring.models import Draft
from scoring.access import Ability, Access, item_access


def draft_access(request: HttpRequest, draft_id: int) -> tuple[Draft, Access]:
    draft = get_object_or_404(Draft, pk=draft_id)
    draft.item, access = item_access(request, draft.item_id, Ability.AUTHOR)
    return draft, access
