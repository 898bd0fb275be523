"""Settings. docs/operations.md lists the environment variables."""

from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import django_stubs_ext
from django.http.request import split_domain_port

from mptsite import configuration
from mptsite.configuration import env
from mptsite.datadir import data_dir

django_stubs_ext.monkeypatch()

DATA_DIR = data_dir()
_PACKAGE = Path(__file__).resolve().parent
# A wheel holds templates and static files inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

_PUBLIC = configuration.public_url()
SECRET_KEY = configuration.secret_key(is_public=bool(_PUBLIC))
# These two only read second factors that were stored earlier. They sign nothing, and no signature of theirs counts.
MPT_OLD_SECRET_KEY = env.str("MPT_OLD_SECRET_KEY", "")
MPT_FOLDER_SECRET_KEY = configuration.folder_secret_key()
DEBUG = configuration.is_debugging(is_public=bool(_PUBLIC))
ALLOWED_HOSTS = configuration.allowed_hosts()
MPT_TRUSTED_PROXY = configuration.trusted_proxy(is_public=bool(_PUBLIC))
if _PUBLIC:
    ALLOWED_HOSTS.append(split_domain_port(_PUBLIC.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [f"https://{_PUBLIC.netloc}"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _PUBLIC.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

MPT_APPS = ("mptsite", "scoring", "authoring", "clustering", "gradebook", "raters", "api")
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    *MPT_APPS,
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "mptsite.middleware.content_security_policy",
    "api.middleware.OneErrorShape",
    "mptsite.repeated_forms.OncePerForm",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "mptsite.middleware.SignInRequired",
    "scoring.accounts.admission.AdmissionRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
# A step for many items sends a field for each, and a page of model answers two for each item and language.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
ROOT_URLCONF = "mptsite.urls"
WSGI_APPLICATION = "mptsite.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "mptsite.health.disk_context",
                "scoring.accounts.adapters.sign_in_context",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

DATABASES = {"default": configuration.database()}
CACHES = {
    # A dashboard keeps a few entries for each item, and the default of 300 is too few for a large project.
    "default": {"BACKEND": "mptsite.caches.SharedForSignIn", "OPTIONS": {"MAX_ENTRIES": 3000}},
    "sign-in": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "mptsite_signincacheentry",
        "OPTIONS": {"MAX_ENTRIES": 100_000},  # A full cache drops counts that still hold.
    },
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "scoring.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "account_login"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

_PROVIDER_APPS = configuration.provider_apps()
MPT_LOCAL_SIGN_IN = configuration.has_local_sign_in(has_provider=bool(_PROVIDER_APPS))
MPT_PUBLIC_URL = f"https://{_PUBLIC.netloc}" if _PUBLIC else ""
ACCOUNT_ADAPTER = "scoring.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {"login": "scoring.views.accounts.SignInForm"}
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
# Axes counts wrong passwords at sign-in. This counts wrong codes, and the wrong passwords of someone who is signed in.
# Neither goes by address alone, which a whole centre shares.
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": "5/15m/key"}
MFA_ADAPTER = "scoring.accounts.second_factors.SecondFactorAdapter"
MFA_TOTP_ISSUER = "MPT Studio"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "scoring.accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": _PROVIDER_APPS}}

_MAIL = configuration.mail_server()
EMAIL_HOST = _MAIL.host
EMAIL_PORT = _MAIL.port
EMAIL_HOST_USER = _MAIL.user
EMAIL_HOST_PASSWORD = _MAIL.password
EMAIL_USE_TLS = _MAIL.scheme == "smtp+tls"
EMAIL_USE_SSL = _MAIL.scheme == "smtp+ssl"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = _MAIL.sender

LANGUAGE_CODE = "en"
USE_I18N = False
TIME_ZONE = configuration.time_zone()

STATIC_URL = "static/"
STATICFILES_DIRS = [_ASSETS / "static", ("plotly", str(files("plotly") / "package_data"))]
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["api.authentication.TokenAuthentication", "api.authentication.PageSession"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated", "api.authentication.WithinScope"],
    "DEFAULT_THROTTLE_CLASSES": ["api.throttling.AccountThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["api.validation.BoundedJsonParser"],
    "DEFAULT_SCHEMA_CLASS": "api.schema.Schema",
    "EXCEPTION_HANDLER": "api.errors.handle_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "MPT Studio",
    "DESCRIPTION": "Explainable scoring of students' open responses. Make a token on the [API tokens](/tokens/) page.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "TAGS": [{"name": "delivery", "description": "All that a test-delivery system needs."}],
    "SORT_OPERATIONS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["api.schema.close_requests"],
}
MPT_API_REQUESTS_PER_MINUTE = configuration.whole_number("MPT_API_REQUESTS_PER_MINUTE", 6000, least=0)
MPT_API_HEAVY_REQUESTS_PER_MINUTE = configuration.whole_number("MPT_API_HEAVY_REQUESTS_PER_MINUTE", 60, least=0)
MPT_API_MAX_BODY_BYTES = configuration.whole_number("MPT_API_MAX_BODY_BYTES", 10_000_000)
MPT_API_MAX_BATCH = configuration.whole_number("MPT_API_MAX_BATCH", 1000)
MPT_API_CLUSTER_DELAY_SECONDS = configuration.whole_number("MPT_API_CLUSTER_DELAY_SECONDS", 10, least=0)

CELERY_BROKER_URL = configuration.broker_url() or f"sqla+sqlite:///{quote(str(DATA_DIR))}/broker.sqlite3"
CELERY_BROKER_TRANSPORT_OPTIONS = configuration.broker_options(CELERY_BROKER_URL)
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"celery": {}, "learning": {}, "chunks": {}}
# Together these make a worker take a message only when it has a thread free, and leave the rest to others.
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

MPT_JOB_HANDLERS = {
    "score": "scoring.scores.machine.score_item",
    "cluster": "clustering.clusters.job.refresh_clusters",
    "link": "clustering.languages.job.survey_item",
    "learn": "authoring.learning.runs.learn_rubric",
    "contest": "authoring.comparisons.job.run_comparison",
    "draft": "gradebook.all_items.jobs.draft_item",
    "publish": "gradebook.all_items.jobs.publish_item",
    "check": "scoring.imports.uploads.check_upload",
    "import": "scoring.imports.uploads.import_upload",
    "restore": "mptsite.archives.uploads.restore_upload",
}
MPT_STRESS_TEST = "authoring.editor.stress.stress_test_version"
MPT_WORKER_THREADS = 4
MPT_WORKER_TIMEOUT = configuration.whole_number("MPT_WORKER_TIMEOUT", 45, least=3)
MPT_EMBEDDING_MODEL = env.str("MPT_EMBEDDING_MODEL", "")
MPT_MAX_UPLOAD_BYTES = configuration.whole_number("MPT_MAX_UPLOAD_MB", 2_000) * 1_000_000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
