"""The caller, their projects, and the members of those."""

from django.conf import settings
from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import refusal
from api.models import Token
from api.paging import Paged, page, page_of
from api.validation import BaseSerializer, LanguageTagField, NameField, body_of, query_of
from api.views.base import View
from scoring.forms import MemberForm
from scoring.models import Membership, Project, Role
from scoring.projects.access import Ability, memberships_of, project_access, signed_in
from scoring.projects.accounts import give_password, password_link
from scoring.projects.members import add_member, change_role, choose_languages, create_project, members_and_invited


class TokenSerializer(BaseSerializer):
    name = serializers.CharField()
    scope = serializers.ChoiceField(Token.Scope.values)
    project = serializers.IntegerField(source="project_id", allow_null=True, help_text="The only one, if any.")
    expires_at = serializers.DateTimeField(allow_null=True)


class CallerSerializer(BaseSerializer):
    username = serializers.CharField(source="user.username")
    token = TokenSerializer(source="auth", allow_null=True)


class NewProjectSerializer(BaseSerializer):
    name = NameField(max_length=200)
    description = NameField(max_length=2000, allow_blank=True, default="")


class ProjectSerializer(BaseSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    description = serializers.CharField()
    role = serializers.ChoiceField(Role.values, help_text="Yours.")
    created_at = serializers.DateTimeField()


class NewMemberSerializer(BaseSerializer):
    username = NameField(max_length=150)
    role = serializers.ChoiceField(Role.values)


class MemberSerializer(BaseSerializer):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")
    role = serializers.ChoiceField(Role.values)
    languages = serializers.ListField(child=serializers.CharField(), help_text="Those that they rate. Empty means all.")
    is_accepted = serializers.BooleanField(help_text="Until they accept, they are invited and have no access.")


class AddedMemberSerializer(MemberSerializer):
    link = serializers.CharField(
        allow_null=True, help_text="Where the holder of a new account chooses its password. It works once, and expires."
    )
    password = serializers.CharField(
        allow_null=True, help_text="A temporary one for a new account. Signing in with it leads to `link`."
    )


class MemberChangesSerializer(BaseSerializer):
    role = serializers.ChoiceField(Role.values, required=False)
    languages = serializers.ListField(child=LanguageTagField(), max_length=100, required=False)


def _with_role(project: Project, role: str) -> dict[str, object]:
    return dict(ProjectSerializer({**vars(project), "role": role}).data)


@extend_schema(tags=["projects"])
class CallerView(View):
    delivery_methods = ("GET",)

    @extend_schema(operation_id="get_caller", summary="Check a token", responses=CallerSerializer)
    def get(self, request: Request) -> Response:
        return Response(CallerSerializer(request).data)


@extend_schema(tags=["projects"])
class ProjectsView(View):
    delivery_methods = ("GET",)

    @extend_schema(
        operation_id="list_projects",
        summary="List your projects",
        parameters=[Paged],
        responses=page_of(ProjectSerializer),
    )
    def get(self, request: Request) -> Response:
        roles = dict(memberships_of(request).values_list("project", "role"))
        projects = Project.objects.filter(pk__in=roles)
        return page(request, query_of(request, Paged), projects, lambda own: [_with_role(p, roles[p.pk]) for p in own])

    @extend_schema(
        operation_id="create_project",
        summary="Create a project, and own it",
        request=NewProjectSerializer,
        responses={201: ProjectSerializer},
    )
    def post(self, request: Request) -> Response:
        if isinstance(request.auth, Token) and request.auth.project_id:
            raise PermissionDenied("This token is tied to one project.")
        project = create_project(owner=signed_in(request), **body_of(request, NewProjectSerializer))
        return Response(_with_role(project, Role.OWNER), 201)


@extend_schema(tags=["projects"])
class ProjectView(View):
    delivery_methods = ("GET",)

    @extend_schema(operation_id="get_project", summary="Get a project", responses=ProjectSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        access = project_access(request, project_id, Ability.ENTER)
        return Response(_with_role(access.project, access.role))


@extend_schema(tags=["projects"])
class MembersView(View):
    heavy_methods = ("POST",)

    @extend_schema(
        operation_id="list_members", summary="List the members", parameters=[Paged], responses=page_of(MemberSerializer)
    )
    def get(self, request: Request, project_id: int) -> Response:
        members = members_and_invited(project_access(request, project_id, Ability.MANAGE).project)
        return page(request, query_of(request, Paged), members, MemberSerializer)

    @extend_schema(
        operation_id="add_member",
        summary="Invite an account, or make a new one that is a member",
        request=NewMemberSerializer,
        responses={201: AddedMemberSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = project_access(request, project_id, Ability.MANAGE).project
        form = MemberForm(body_of(request, NewMemberSerializer))
        if not form.is_valid():
            raise refusal("username", *map(str, form.errors["username"]))
        with transaction.atomic():
            added = add_member(project=project, by=signed_in(request), **form.cleaned_data)
            password = give_password(added.user) if added.is_accepted and settings.MPT_LOCAL_SIGN_IN else None
        link = request.build_absolute_uri(password_link(added.user)) if added.is_accepted else None
        return Response({**MemberSerializer(added).data, "link": link, "password": password}, 201)


@extend_schema(tags=["projects"])
class MemberView(View):
    @extend_schema(
        operation_id="change_member",
        summary="Change a member's role or languages",
        request=MemberChangesSerializer,
        responses=MemberSerializer,
    )
    def patch(self, request: Request, project_id: int, membership_id: int) -> Response:
        membership = self._membership(request, project_id, membership_id)
        changes = body_of(request, MemberChangesSerializer)
        with transaction.atomic():
            if "languages" in changes:
                choose_languages(membership=membership, written=" ".join(changes["languages"]))
            if "role" in changes:
                change_role(membership=membership, role=changes["role"], by=signed_in(request))
        return Response(MemberSerializer(membership).data)

    @extend_schema(operation_id="remove_member", summary="Remove a member. Their ratings stay", responses={204: None})
    def delete(self, request: Request, project_id: int, membership_id: int) -> Response:
        change_role(membership=self._membership(request, project_id, membership_id), role=None, by=signed_in(request))
        return Response(status=204)

    def _membership(self, request: Request, project_id: int, membership_id: int) -> Membership:
        project = project_access(request, project_id, Ability.MANAGE).project
        return get_object_or_404(members_and_invited(project), pk=membership_id)
