from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scoring.db.cache import cached_count, early_page_of, last_cached_count
from scoring.db.queries import containing
from scoring.display.rating import attributes_for
from scoring.display.responses import Shown, show_responses
from scoring.display.sequences import ShownSequence
from scoring.engine.errors import InputError
from scoring.engine.points import read_score
from scoring.engine.reading.language import language_name
from scoring.engine.text import unicode_forms
from scoring.feedback.given import read_feedback
from scoring.feedback.reasons import reasons_of
from scoring.forms import LanguageField
from scoring.models import Code, FinalScore, Item, Rating, Referral, Response
from scoring.models.items import FLAGGED
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.answers import marking_words
from scoring.scores.hidden import HiddenScores, hidden_scores, require_not_hidden
from scoring.scores.history import history_of
from scoring.scores.human import INDEPENDENT
from scoring.scores.ratings import parse_human_score, rate_response, undo_rating

PAGE_SIZE = 50
_STATES = {
    "provisional": Q(final__is_provisional=True),
    "settled": Q(final__is_provisional=False),
    "flagged": FLAGGED,
    "rated": Q(final__source__in=INDEPENDENT),
    "sent": Q(pk__in=Referral.objects.waiting().values("response")),
}


class ResponseFilter(forms.Form):
    search = forms.CharField(required=False, max_length=200, widget=forms.SearchInput)
    score = forms.TypedChoiceField(required=False, coerce=read_score, empty_value=None)
    source = forms.ChoiceField(
        required=False, choices={"": "Any"} | {source.value: source.wording for source in FinalScore.Source}
    )
    state = forms.ChoiceField(
        required=False,
        choices={"": "Any"}
        | {name: name.title() for name in _STATES}
        | {"rated": "Has a human score", "sent": "Sent to the raters"},
    )
    partition = forms.ChoiceField(
        label="Used for",
        required=False,
        choices={
            "": "Any",
            Response.Partition.DEVELOPMENT.value: "Writing rubrics (development)",
            Response.Partition.HELD_OUT.value: "Testing rubrics (held out)",
        },
    )
    language = LanguageField(required=False, widget=forms.Select)

    def __init__(self, request: HttpRequest, item: Item) -> None:
        super().__init__(request.GET)
        self._item = item
        self.fields["score"].choices = [("", "Any"), *((score, score) for score in item.scale)]  # type: ignore[attr-defined]

    def narrow(self, responses: QuerySet[Response], hidden: HiddenScores, access: Access) -> QuerySet[Response]:
        self.full_clean()
        chosen = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        if text := chosen.get("search"):
            marking = marking_words(self._item, text)
            ids = () if access.is_shielded else unicode_forms(text)  # Or an id could be guessed.
            responses = responses.filter(containing(text) | Q(key__in=ids) | Q(student_id__in=ids) | marking)
        if chosen.keys() & {"score", "source"} or chosen.get("state") in ("provisional", "settled"):
            responses = responses.exclude(hidden.responses)  # Or the filter would tell what the row hides.
        lookups = {"score": "final__score", "source": "final__source", "partition": "partition", "language": "language"}
        exact = {lookup: chosen[name] for name, lookup in lookups.items() if name in chosen}
        return responses.filter(_STATES.get(chosen.get("state", ""), Q()), **exact)

    def offer_languages(self, *, may_count: bool) -> None:
        """Finding them goes through the whole item, so a very large one's come with its count."""
        item = self._item
        tags = item.current_responses().values_list("language", flat=True).distinct()
        known = (
            cached_count(item, "languages", lambda: set(tags)) if may_count else last_cached_count(item, "languages")
        )
        offered = {*(known or ()), self.cleaned_data.get("language", "")} - {""}
        choices = [(tag, language_name(tag)) for tag in sorted(offered, key=language_name)]
        self.fields["language"].widget.choices = [("", "Any"), *choices]
        self.is_multilingual = len(offered) > 1


def response_list(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.BROWSE)
    form = ResponseFilter(request, item)
    hidden = hidden_scores(item, access)
    responses = form.narrow(access.responses(item).filter(is_current=True), hidden, access)
    responses = hidden.mark(responses).select_related("final__machine", "estimate")
    page, is_counted = early_page_of(request, item, responses.order_by("pk"), PAGE_SIZE)
    form.offer_languages(may_count=is_counted)
    rows = [(response, _shown(item, response, access)) for response in page]
    context = access.context(item=item, form=form, page=page, rows=rows, hidden=hidden, is_counting=not is_counted)
    context["is_searching"] = not is_counted and not page.has_next()
    return render(request, "scoring/responses.html", context)


def _shown(item: Item, response: Response, access: Access) -> Shown | ShownSequence:
    return show_responses(item, [response], scored=not (vars(response)["is_hidden"] or access.is_shielded))[0]


def _response_access(request: HttpRequest, response_id: int, ability: Ability) -> tuple[Response, Item, Access]:
    item, access = item_access(request, get_object_or_404(Response, pk=response_id).item_id, ability)
    return get_object_or_404(access.responses(item), pk=response_id), item, access


def response_page(request: HttpRequest, response_id: int) -> HttpResponse:
    response, item, access = _response_access(request, response_id, Ability.BROWSE)
    hidden = hidden_scores(item, access)
    response = hidden.mark(item.responses.all()).get(pk=response.pk)
    is_hidden = vars(response)["is_hidden"]
    context = access.context(
        item=item,
        response=response,
        is_unrated=access.is_shielded and not response.final.rating_id and hidden.may_score(response),
        hidden=hidden,
        shown=_shown(item, response, access),
        is_overruled=reasons_of(response.final, item).is_overruled,
        history=[] if is_hidden else history_of(response, with_computed=not access.is_shielded),
        revisions=access.responses(item).filter(key=response.key).exclude(pk=response.pk).order_by("-revision"),
        attributes=list(attributes_for(item, access, [response])[response.pk].items()),
        codes=Code.choices,
        current_score=None if is_hidden else response.final.score,
        referral=Referral.objects.waiting().filter(response=response).first(),
    )
    return render(request, "scoring/response.html", context)


@require_POST
def rate(request: HttpRequest, response_id: int) -> HttpResponse:
    response, item, access = _response_access(request, response_id, Ability.RATE_CHOSEN)
    try:
        feedback = read_feedback(request.POST.get("feedback", ""))
        human_score = parse_human_score(request.POST.get("human_score", ""), item, feedback)
        require_not_hidden(response, access)
        rating = rate_response(response=response, user=access.user, human_score=human_score)
        name = access.name_of(response)
        if rating.source == Rating.Source.ADJUDICATION:
            messages.success(request, f"Your ruling is final for response {name} and its exact copies: {rating}.")
        else:
            messages.success(request, f"Response {name} is rated: {rating}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect(response)


@require_POST
def undo(request: HttpRequest, response_id: int, rating_id: int) -> HttpResponse:
    response, _, access = _response_access(request, response_id, Ability.RATE_CHOSEN)
    undoable = (Rating.Source.DIRECT, Rating.Source.ADJUDICATION)
    rating = get_object_or_404(response.ratings, pk=rating_id, source__in=undoable, is_second=False)
    if rating.created_by != access.user and not access.can(Ability.MANAGE):
        raise PermissionDenied("Only the rater, or an owner, can undo a rating.")
    try:
        require_not_hidden(response, access)
        undo_rating(rating=rating, user=access.user)
        messages.success(request, "The rating is undone.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect(response)
