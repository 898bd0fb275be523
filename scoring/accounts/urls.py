"""Each of django-allauth's routes is named here, so that it offers no others, such as sign-up or email changes."""

from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as recovery_codes
from allauth.mfa.totp import views as totp
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scoring.accounts.adapters import PROVIDER_ID
from scoring.views import provider
from scoring.views.accounts import ChoosePasswordView, PasswordView, SecondFactorSetupView, ask_for_code

urlpatterns = [
    path("sign-in/", account.login, name="account_login"),
    path("sign-in/code/", ask_for_code, name="mfa_authenticate"),
    path("sign-in/oidc/", provider.sign_in, name="provider"),
    path("sign-in/oidc/callback/", provider.callback, {"provider_id": PROVIDER_ID}, "openid_connect_callback"),
    path("sign-out/", require_POST(account.logout), name="logout"),
    path("password/", PasswordView.as_view(), name="password"),
    path("password/<uidb64>/<token>/", ChoosePasswordView.as_view(), name="choose-password"),
    path("account/", mfa.index, name="mfa_index"),
    path("account/confirm/", account.reauthenticate, name="account_reauthenticate"),
    path("account/confirm/code/", mfa.reauthenticate, name="mfa_reauthenticate"),
    path("account/authenticator/", never_cache(SecondFactorSetupView.as_view()), name="mfa_activate_totp"),
    path("account/authenticator/remove/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("account/recovery-codes/", recovery_codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("account/recovery-codes/new/", recovery_codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("account/recovery-codes.txt", recovery_codes.download_recovery_codes, name="mfa_download_recovery_codes"),
    path("account/oidc/", provider.connections, name="socialaccount_connections"),
    path("account/oidc/link/", provider.link_account, name="link-provider"),
]
