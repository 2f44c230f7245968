"""Settings. Each one that an operator may change comes from the environment: see docs/commands.md."""

from datetime import timedelta
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

import django
import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from survey.site import datafolder, paths

env = environ.Env()

DATA_DIR = datafolder.location()
FRONTEND = paths.FRONTEND

DEBUG = False
SECRET_KEY = env.str("POLYPSPOT_SECRET", "") or datafolder.secret(DATA_DIR)
PUBLIC_URL = env.str("POLYPSPOT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("POLYPSPOT_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Browsers ignore this header over plain HTTP, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if PUBLIC_URL.startswith("https:") else None

INSTALLED_APPS = [
    "survey",
    "survey.jobs",
    "survey.teams",
    "survey.studies",
    "survey.integrity",
    "survey.readings",
    "survey.ai",
    "survey.experts",
    "survey.cutting",
    "survey.results",
    "survey.baselines",
    "survey.recruiting",
    "survey.feedback",
    "survey.api",
    "survey.staff",
    "drf_spectacular",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "survey.site.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "survey.site.middleware.content_policy",
    "survey.site.middleware.no_nul",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.common.CommonMiddleware",
    # Readers' requests go no further down this list.
    "survey.site.middleware.reader_routes",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "survey.site.middleware.size_limit",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "survey.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FRONTEND / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "survey.staff.system.health_context",
            ],
            "builtins": ["django.templatetags.static", "survey.site.filters"],
        },
    }
]

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "polypspot.sqlite3"}}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Writers queue instead of failing, and a commit is on disk before its receipt is sent.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Without fullfsync, macOS leaves a commit in the drive's cache.
        "init_command": "PRAGMA fullfsync=ON; PRAGMA synchronous=FULL; PRAGMA journal_mode=WAL; "
        "PRAGMA secure_delete=ON",
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = DATA_DIR / "broker.sqlite3"
CELERY_BROKER_URL = env.str("REDIS_URL", "") or f"sqla+sqlite:///{BROKER_FILE}"

# What does each kind of job. It gets the subject's id, and must be safe to run twice.
JOBS = {
    "analyse": "survey.results.computing.scores_job",
    "statistics": "survey.results.computing.statistics_job",
    **dict.fromkeys(["report", "download", "quiet report"], "survey.results.computing.report_job"),
    "blank": "survey.studies.blanking.blank_job",
    "frames": "survey.studies.importing.import_job",
    "outlines": "survey.studies.outline_uploads.import_job",
    "preview": "survey.cutting.procedures.preview_job",
    "cut": "survey.cutting.making.cut_job",
    "mail": "survey.recruiting.sending.mail_job",
    "feedback": "survey.feedback.computing.feedback_job",
    "publish": "survey.baselines.publishing.publish_job",
    "rank": "survey.baselines.leaderboard.rank_job",
    "submission": "survey.baselines.submissions.submission_job",
    "readings": "survey.imports.jobs.import_job",
    **dict.fromkeys(["model", "network"], "survey.ai.uploads.import_job"),
}

# A worker runs up to `concurrency` jobs of a queue at once, each in a process. The other options are in
# survey/jobs/worker.py. The last queue takes every other kind. Give work that takes hours a queue of its own.
JOB_QUEUES = {
    "scores": {
        "kinds": ["analyse"],
        "concurrency": 2,
        "niceness": 10,
        "idle_seconds": 86_400,
        "throttled": True,
    },
    "mail": {"kinds": ["mail"], "concurrency": 2},
    "downloads": {"kinds": ["download"], "concurrency": 2, "niceness": 12},
    "statistics": {"kinds": ["statistics", "feedback"], "concurrency": 2, "niceness": 15},
    "reports": {"kinds": ["report"], "concurrency": 2},
    "quiet reports": {"kinds": ["quiet report"], "concurrency": 1},
    "baselines": {"kinds": ["publish", "rank"], "concurrency": 2},
    # Blanking clips encodes them again, which may take hours.
    "blanking": {"kinds": ["blank"], "concurrency": 2},
    # Apart from the researchers' uploads, which outside teams must not hold up.
    "submissions": {"kinds": ["submission"], "concurrency": 1},
    # A network may run for hours.
    "networks": {"kinds": ["network"], "concurrency": 1},
    "previews": {"kinds": ["preview"], "concurrency": 1},
    "uploads": {"kinds": [], "concurrency": 3, "niceness": 15},
}

# The worker runs these every 5 to 10 s.
PERIODIC_TASKS = [
    "survey.readings.auto_closing.close_due_studies",
    "survey.results.scheduling.retry_failed",
    "survey.results.scheduling.report_quiet_studies",
    "survey.results.freshness.include_idle_trials",
    "survey.recruiting.round_notices.queue_due",
    "survey.feedback.computing.keep_current",
    "survey.readings.pilots.end_lapsed",
    "survey.imports.qualtrics.drafts.expire",
    "survey.studies.upload_questions.expire",
    "survey.integrity.files.watch",
]

# An upload holds a file open for each of its files, and systems allow about a thousand.
DATA_UPLOAD_MAX_NUMBER_FILES = 800
# Checking a Qualtrics export sends two fields for each frame.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
MAX_UPLOAD_BYTES = 50 * 10**9
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "survey.studies.storage.DurableFiles"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("POLYPSPOT_S3_BUCKET", ""):
    # The address and keys come from the usual AWS_ variables. Files are never public: we serve them.
    # A file that is read goes to disk past this size. By default, a whole video would be held in memory.
    _s3 = {"bucket_name": bucket, "max_memory_size": 10**7}
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _s3}
STATICFILES_DIRS = [FRONTEND / "static"]
# Any change moves every file, so browsers can keep them for good and never mix two releases' scripts.
_static = b"".join(file.read_bytes() for file in sorted((FRONTEND / "static").rglob("*.*")))
STATIC_URL = f"/static/{sha256(_static + django.get_version().encode()).hexdigest()[:12]}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

LOGIN_URL = "staff:login"
LOGIN_REDIRECT_URL = "staff:studies"
LOGOUT_REDIRECT_URL = "staff:login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_CLIENT_IP_CALLABLE = "survey.staff.signin.no_address"
AXES_LOCKOUT_TEMPLATE = "staff/locked.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
AXES_SENSITIVE_PARAMETERS = ["code"]
# It asks for locking by address too, which would shut out a whole hospital.
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
OTP_TOTP_ISSUER = "Polypspot"
OTP_ADMIN_HIDE_SENSITIVE_DATA = True
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]

# Without EMAIL_URL nothing is mailed, and the admin offers the links as a download.
CAN_MAIL = bool(env.str("EMAIL_URL", ""))
if CAN_MAIL:
    vars().update(_mail := env.email_url("EMAIL_URL"))
    if _mail["EMAIL_BACKEND"] == "django.core.mail.backends.smtp.EmailBackend":
        EMAIL_BACKEND = "survey.recruiting.smtp.EmailBackend"
    DEFAULT_FROM_EMAIL = env.str("POLYPSPOT_MAIL_FROM")
EMAIL_TIMEOUT = 30
# Exchange Online's limit.
_pace = env.str("POLYPSPOT_MAIL_PER_MINUTE", "") or "30"
if not (_pace.isdecimal() and (MAIL_PER_MINUTE := int(_pace))):
    raise ImproperlyConfigured(f'POLYPSPOT_MAIL_PER_MINUTE is "{_pace}". Give a whole number above 0.')

TIME_ZONE = env.str("POLYPSPOT_TIME_ZONE", "UTC")
LANGUAGE_CODE = "en"
LOCALE_PATHS = [FRONTEND / "locale"]

# A reader's link is the only credential: no cookie can expire, and no address is throttled.
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "UNICODE_JSON": False,  # A refusal may quote a lone surrogate, which UTF-8 cannot hold.
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Polypspot",
    "VERSION": "1",
    "SERVE_URLCONF": "survey.api.urls",
    "COMPONENT_SPLIT_REQUEST": True,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "survey.site.logs.WithoutTokens", "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        # The sender is told which limit it passed, and the operator has nothing to do.
        **{
            f"django.security.{name}": {"level": "CRITICAL"}
            for name in ("TooManyFilesSent", "TooManyFieldsSent", "RequestDataTooBig")
        },
    },
}
