"""Previewing and sending mail, and following it."""

from collections import Counter
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from survey.jobs.models import Job
from survey.readings.models import Invitation
from survey.recruiting import emails, mailings, round_notices
from survey.recruiting.models import (
    FAILED,
    MAY_HAVE_ARRIVED,
    NOTICES,
    PENDING,
    Contact,
    Delivery,
    Kind,
    Mailing,
)
from survey.recruiting.optouts import opt_out_path
from survey.staff.access import editor_view
from survey.staff.recruiting.base import invite_page, site_url
from survey.studies.languages import tickable_languages
from survey.studies.models import Study
from survey.teams.accounts import reply_address

PAGE = 50
HIDDEN = "x" * 12


def _history(study: Study) -> list[Mailing]:
    states: dict[str, Any] = {
        "sent": [Delivery.State.SENT],
        "skipped": [Delivery.State.SKIPPED],
        "pending": PENDING,
        "failed": FAILED,
    }
    counts = {name: Count("deliveries", Q(deliveries__state__in=among)) for name, among in states.items()}
    return list(study.mailings.annotate(total=Count("deliveries"), **counts).order_by("-id"))


@editor_view
def mail(request: HttpRequest, study: Study) -> HttpResponse:
    by_hand = [Kind.FEEDBACK] if study.feedback_released_at else [Kind.INVITATION, Kind.REMINDER]
    stuck = Job.objects.filter(kind=mailings.MAIL, subject__in=study.mailings.values("id")).exclude(error="")
    return invite_page(
        request,
        study,
        "mail",
        "mail",
        contacts=study.contacts.count(),
        due={kind: mailings.recipients(study, kind).count() for kind in by_hand},
        mailings=_history(study),
        per_minute=settings.MAIL_PER_MINUTE,
        troubles={
            job.subject: {"reason": job.error.partition(": ")[2], "given_up": job.failed} for job in stuck
        },
    )


def _samples(draft: Mailing) -> list[dict[str, Any]]:
    """Each language's message as its first recipient gets it, but with links that lead nowhere."""
    due = mailings.recipients(draft.study, draft.kind)
    counts: Counter[str] = Counter()
    firsts: dict[str, int] = {}
    wishes = due.values_list(emails.language_for(draft.kind)).annotate(Count("id"), Min("contact"))
    for wish, count, first in wishes:
        language = emails.texts_for(draft, wish)["language"]
        counts[language] += count
        firsts[language] = min(first, firsts.get(language, first))
    samples, names = [], tickable_languages(draft.study)
    for language in (words["language"] for words in draft.texts):
        # The language in which someone read is stored with their answers, so it is shown with no name.
        real = (
            None if draft.kind in NOTICES else draft.study.contacts.filter(id=firsts.get(language, 0)).first()
        )
        contact = Contact(name=real.name if real else "", fingerprint=HIDDEN)
        contact.invitation = Invitation(token=HIDDEN)
        email = emails.build_email(draft, contact, language)
        email.body = email.body.replace(opt_out_path(draft.study_id, HIDDEN), f"/u/{HIDDEN}/")
        samples.append(
            {
                "code": language,
                "language": names[language],
                "count": counts[language],
                "to": real and real.email,
                "email": email,
            }
        )
    return samples


@editor_view
def preview(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    if kind == Kind.ROUND:
        draft = round_notices.draft(study)
    else:
        draft = emails.draft(study, kind, site_url(request), reply_address(request.user))
    if request.method == "POST" and kind != Kind.ROUND:
        mailings.send(draft, request.POST.get("stamp", "").replace("\0", ""), request.user)
        messages.success(request, f"The {draft.noun}s are on their way. You can leave this page.")
        return redirect("staff:mail", study.slug)
    samples = _samples(draft)
    return invite_page(
        request,
        study,
        "preview",
        "mail",
        kind=kind,
        address=draft.site,
        draft=draft,
        samples=samples,
        count=sum(sample["count"] for sample in samples),
        stamp=mailings.stamp(draft),
        obstacle=mailings.obstacle(study, kind),
        sender=settings.DEFAULT_FROM_EMAIL if settings.CAN_MAIL else "",
        last=study.mailings.filter(kind=kind, deliveries__state__in=MAY_HAVE_ARRIVED).last(),
        per_minute=settings.MAIL_PER_MINUTE,
    )


@editor_view
def failures(request: HttpRequest, study: Study, mailing: int) -> HttpResponse:
    found = get_object_or_404(study.mailings, id=mailing)
    failed = found.deliveries.filter(state__in=FAILED).select_related("invitation__contact").order_by("id")
    page = Paginator(failed, PAGE).get_page(request.GET.get("page"))
    return invite_page(request, study, "failures", "mail", mailing=found, page=page)


@editor_view
@require_POST
def stop_or_retry(request: HttpRequest, study: Study, mailing: int) -> HttpResponse:
    found = get_object_or_404(study.mailings, id=mailing)
    if "stop" in request.POST:
        mailings.stop(found, request.user)
        messages.success(request, "Sending is stopped.")
    elif mailings.resume(found, request.user, failed_too="failed" in request.POST):
        messages.success(request, "Trying again. Anyone who has had this or a newer message is left out.")
    else:
        messages.info(request, "Nothing was sent: everyone has had this or a newer message, or soon will.")
    return redirect("staff:mail", study.slug)
