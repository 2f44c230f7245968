"""Settings. Each one that an operator may change comes from the environment: see docs/commands.md."""

from pathlib import Path
from urllib.parse import urlsplit

import environ

from survey import datafolder

env = environ.Env()

DATA_DIR = datafolder.location()
FRONTEND = Path(__file__).resolve().parent.parent / "frontend"

DEBUG = False
SECRET_KEY = env.str("POLYPSPOT_SECRET", "") or datafolder.secret(DATA_DIR)
PUBLIC_URL = env.str("POLYPSPOT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("POLYPSPOT_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
# Browsers ignore this header over plain HTTP, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if PUBLIC_URL.startswith("https:") else None

INSTALLED_APPS = [
    "survey",
    "survey.jobs",
    "survey.teams",
    "survey.studies",
    "survey.readings",
    "survey.results",
    "survey.recruiting",
    "survey.api",
    "drf_spectacular",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "survey.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "survey.middleware.content_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "survey.urls"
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
            ],
            "builtins": ["django.templatetags.static", "survey.filters"],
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
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = DATA_DIR / "broker.sqlite3"
CELERY_BROKER_URL = env.str("REDIS_URL", "") or f"sqla+sqlite:///{BROKER_FILE}"

# What does each kind of job. It gets the subject's id, and must be safe to run twice.
JOBS = {
    "analyse": "survey.results.publishing.refresh_job",
    "blank": "survey.studies.blanking.blank_job",
    "frames": "survey.studies.importing.import_job",
    "mail": "survey.recruiting.mailing.mail_job",
    "readings": "survey.qualtrics.jobs.import_job",
    "model": "survey.results.ai_models.import_job",
}

# What every sweep does first.
CHORES = ["survey.readings.closing.close_due_studies"]

# An upload holds a file open for each of its files, and systems allow about a thousand.
DATA_UPLOAD_MAX_NUMBER_FILES = 800
MEDIA_ROOT = DATA_DIR / "files"
STATIC_URL = "/static/"
STATICFILES_DIRS = [FRONTEND / "static"]
WHITENOISE_USE_FINDERS = True
# File names carry no version, so browsers must ask each time or mix two releases' scripts.
WHITENOISE_MAX_AGE = 0

LOGIN_URL = "staff:login"
LOGIN_REDIRECT_URL = "staff:studies"
LOGOUT_REDIRECT_URL = "staff:login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]

# Without EMAIL_URL nothing is mailed, and the admin offers the links as a download.
CAN_MAIL = bool(env.str("EMAIL_URL", ""))
if CAN_MAIL:
    vars().update(env.email_url("EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("POLYPSPOT_MAIL_FROM")
EMAIL_TIMEOUT = 30

TIME_ZONE = env.str("POLYPSPOT_TIME_ZONE", "UTC")
LANGUAGE_CODE = "en"

# A reader's link is the only credential: no cookie can expire, and no address is throttled.
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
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
        "plain": {"()": "survey.logs.WithoutTokens", "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
