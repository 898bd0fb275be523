"""The page on which an author accepts or rejects other wordings. The session remembers the decisions."""

from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from authoring.drafts.drafts import StaleDraftError, draft_access
from authoring.drafts.wordings import accept_wording, withdraw_wording, wording_suggestions
from authoring.engine.drafting.suggestions import WordingUse
from authoring.models import Draft
from scoring.display.responses import Shown, show_prompts, show_scored
from scoring.engine.errors import InputError
from scoring.engine.rule_kinds import MAX_RULE_LENGTH
from scoring.models import User

_MOST_EXAMPLES = 4


class WordingDecision(NamedTuple):
    term: str
    wording: str
    is_accepted: bool


class WordingForm(forms.Form):
    action = forms.ChoiceField(choices=[(action, action) for action in ("accept", "reject", "undo")])
    revision = forms.IntegerField(min_value=1, max_value=2**31 - 2)
    term = forms.CharField(max_length=MAX_RULE_LENGTH, strip=False)
    wording = forms.CharField(max_length=MAX_RULE_LENGTH)


@never_cache
def wordings(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    key = f"wordings-{draft.pk}"
    decisions = [WordingDecision(*decision) for decision in request.session.get(key, [])]
    if request.method == "POST":
        try:
            request.session[key] = _decide(WordingForm(request.POST), draft, access.user, decisions)
        except (InputError, StaleDraftError) as error:
            messages.error(request, f"Nothing was changed. {error}")
        return redirect("wordings", draft.pk)
    rejected = {(decision.term, decision.wording) for decision in decisions if not decision.is_accepted}
    try:
        found = wording_suggestions(draft, rejected)
    except InputError as error:
        messages.warning(request, str(error))
        return redirect(draft)
    changes = found.suggestions[0].uses[:_MOST_EXAMPLES] if found.suggestions else []
    context = access.context(item=draft.item, draft=draft, found=found, decisions=decisions[::-1])
    context |= {"examples": [(change, _shown(change)) for change in changes], "rubric": draft.rubric.without_blanks()}
    context["prompts"] = show_prompts(draft.item)
    return render(request, "authoring/wordings.html", context)


def _decide(form: WordingForm, draft: Draft, user: User, decisions: list[WordingDecision]) -> list[WordingDecision]:
    """Carries out what the form asks, and gives the decisions that then stand."""
    if not form.is_valid():
        raise InputError("The form was not complete.")
    action, revision, term, wording = (form.cleaned_data[name] for name in ("action", "revision", "term", "wording"))
    others = [decision for decision in decisions if decision[:2] != (term, wording)]
    is_accepted = WordingDecision(term, wording, is_accepted=True) in decisions
    if action == "accept" and not is_accepted:
        accept_wording(draft=draft, user=user, revision=revision, term=term, wording=wording)
    elif action != "accept" and is_accepted:
        withdraw_wording(draft=draft, user=user, revision=revision, wording=wording)
    return others if action == "undo" else [*others, WordingDecision(term, wording, action == "accept")]


def _shown(change: WordingUse) -> Shown:
    return show_scored(change.response.plain.original, change.response.lexicon.tag, change.after)
