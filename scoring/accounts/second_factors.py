"""Keeps the keys of second factors encrypted with the secret key, so that the database alone reveals none."""

from base64 import urlsafe_b64encode

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from scoring.models import Event, User
from scoring.projects.audit_log import record

# Where django-allauth puts an authenticator's key, and the seed from which it makes the recovery codes.
_PLACES = {Authenticator.Type.TOTP: "secret", Authenticator.Type.RECOVERY_CODES: "seed"}


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "That code is wrong, or has been used already. Each code works once."
    }

    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        """A second factor that cannot be read lets nobody in."""
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            raise PermissionDenied(
                "This server cannot read your second factor, because its secret key has changed. "
                "Tell whoever runs the server. Keep your authenticator app and your recovery codes as they are."
            ) from None


def accounts_with_unreadable_keys() -> QuerySet[User]:
    """Gives those whose second factor was stored under a secret key that this process does not have."""
    holders = [authenticator.user_id for authenticator in Authenticator.objects.all() if not _renewed(authenticator)]
    return User.objects.filter(pk__in=holders).order_by("folded_name")


@transaction.atomic
def encrypt_with_present_key() -> None:
    """Stores every second factor that can be read under the present secret key, so that the old one can go."""
    for authenticator in Authenticator.objects.select_for_update():
        if renewed := _renewed(authenticator):
            authenticator.data[_PLACES[authenticator.type]] = renewed
            authenticator.save(update_fields=["data"])


@transaction.atomic
def remove_second_factor(user: User) -> None:
    """For whoever runs the server. It leaves the account's other ways of signing in, and its projects log it."""
    Authenticator.objects.filter(user=user).delete()
    for membership in user.memberships.select_related("project"):
        record(membership.project, None, Event.Kind.MEMBERSHIP, f"Removed the second factor of {user}.")


def _renewed(authenticator: Authenticator) -> str | None:
    """Gives its key as the present secret key encrypts it, or None if it cannot be read."""
    try:
        return _cipher().rotate(authenticator.data[_PLACES[authenticator.type]]).decode()
    except InvalidToken:
        return None


def _cipher() -> MultiFernet:
    """It encrypts with the present secret key, and also reads what the earlier ones encrypted."""
    secret_keys = filter(None, [settings.SECRET_KEY, settings.MPT_OLD_SECRET_KEY, settings.MPT_FOLDER_SECRET_KEY])
    digests = [salted_hmac("second factor", "", secret_key, algorithm="sha256").digest() for secret_key in secret_keys]
    return MultiFernet([Fernet(urlsafe_b64encode(digest)) for digest in digests])
