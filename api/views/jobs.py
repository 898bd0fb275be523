"""Jobs, and starting those that learn a rubric."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.paging import Paged, narrowed, page, page_of
from api.validation import BaseSerializer, body_of, query_of, whole_number
from api.views.base import View
from api.views.drafts import DraftSerializer
from authoring.drafts.drafts import draft_as_data
from authoring.engine.learning.settings import PRESETS
from authoring.learning.runs import open_as_draft, start_learning
from scoring.engine.errors import InputError
from scoring.jobs.queue import cancel_job, retry_job
from scoring.models import Item, Job
from scoring.projects.access import Ability, Access, item_access
from scoring.views.jobs import job_access


class JobSerializer(BaseSerializer):
    id = serializers.IntegerField()
    item = serializers.IntegerField(source="item_id")
    kind = serializers.ChoiceField(Job.Kind.values)
    state = serializers.ChoiceField(Job.State.values)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField(help_text="Why it failed.")
    cancel_requested = serializers.BooleanField()
    created_by = serializers.CharField(source="created_by.username")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class LearningSerializer(BaseSerializer):
    preset = serializers.ChoiceField(list(PRESETS), default="best")
    seed = whole_number(default=0)


class JobQuery(Paged):
    kind = serializers.ChoiceField(Job.Kind.values, required=False)
    state = serializers.ChoiceField(Job.State.values, required=False)


def _readable(item: Item, access: Access) -> QuerySet[Job]:
    jobs = item.jobs.select_related("created_by").defer("settings", "result")
    return jobs if access.can(Ability.AUTHOR) else jobs.exclude(kind__in=(Job.Kind.LEARN, Job.Kind.COMPARISON))


@extend_schema(tags=["jobs"])
class JobsView(View):
    @extend_schema(
        operation_id="list_jobs", summary="List an item's jobs", parameters=[JobQuery], responses=page_of(JobSerializer)
    )
    def get(self, request: Request, item_id: int) -> Response:
        jobs, query = _readable(*item_access(request, item_id, Ability.VIEW)), query_of(request, JobQuery)
        return page(request, query, narrowed(jobs, query, kind="kind", state="state"), JobSerializer)


@extend_schema(tags=["jobs"])
class JobView(View):
    @extend_schema(operation_id="get_job", summary="Get a job", responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        item_id = get_object_or_404(Job.objects.only("item"), pk=job_id).item_id or 0  # That of an upload has none.
        job = get_object_or_404(_readable(*item_access(request, item_id, Ability.VIEW)), pk=job_id)
        return Response(JobSerializer(job).data)


@extend_schema(tags=["jobs"])
class CancelView(View):
    @extend_schema(operation_id="cancel_job", summary="Cancel a job", request=None, responses=JobSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        """One that has ended stays as it is."""
        job, _ = job_access(request, job_id)
        cancel_job(job)
        job.refresh_from_db()
        return Response(JobSerializer(job).data)


@extend_schema(tags=["jobs"])
class RetryView(View):
    heavy_methods = ("POST",)

    @extend_schema(operation_id="retry_job", summary="Start a like job", request=None, responses={202: JobSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        job, access = job_access(request, job_id)
        return Response(JobSerializer(retry_job(job, user=access.user)).data, 202)


@extend_schema(tags=["jobs"])
class LearningView(View):
    heavy_methods = ("POST",)

    @extend_schema(
        operation_id="learn_rubric",
        summary="Learn a rubric from the scored development responses",
        request=LearningSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.AUTHOR)
        asked = body_of(request, LearningSerializer)
        if not item.is_math:
            raise InputError("Rubrics are learned for math-plus-text items only.")
        return Response(JobSerializer(start_learning(item=item, user=access.user, **asked)).data, 202)


@extend_schema(tags=["jobs"])
class LearnedDraftView(View):
    @extend_schema(
        operation_id="open_learned_rubric",
        summary="Open what a learning job found as a draft",
        request=None,
        responses=DraftSerializer,
    )
    def post(self, request: Request, job_id: int) -> Response:
        """A job has one draft, however often this is asked."""
        job, access = job_access(request, job_id)
        return Response(draft_as_data(open_as_draft(job=job, user=access.user)))
