"""The tab's first page: every link that the study has."""

from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse

from survey.readings.exclusions import complete_readers
from survey.readings.inviting import MAX_AT_ONCE
from survey.readings.monitoring import by_channel
from survey.readings.open_links import capped
from survey.readings.screening import screened_out
from survey.recruiting.contacts import personal_links, usable_links
from survey.recruiting.models import Delivery
from survey.staff.access import editor_view
from survey.staff.recruiting.base import invite_page
from survey.staff.recruiting.fields import links_context
from survey.studies.models import Study

PAGE = 20


@editor_view
def recruit(request: HttpRequest, study: Study) -> HttpResponse:
    mail = Delivery.objects.filter(invitation=OuterRef("id")).exclude(state=Delivery.State.SKIPPED)
    listed = personal_links(study).select_related("contact", "erasure").order_by("-created_at", "-id")
    # A search is posted, to keep names out of the browser's history and a proxy's log.
    if sought := request.POST.get("find", "").replace("\0", "").strip()[:300]:
        token = sought.partition("/r/")[2].partition("/")[0]
        listed = listed.filter(
            Q(contact__email__icontains=sought) | Q(contact__name__icontains=sought) | Q(token=token)
        )
    listed = listed.annotate(mail=Subquery(mail.order_by("-id").values("state")[:1]))
    return invite_page(
        request,
        study,
        "links",
        "recruit",
        channels=study.channels.order_by("revoked", "-id"),
        capped=set(capped(study.channels.all())),
        started=by_channel(study.readings.all()),
        complete=by_channel(complete_readers(study)),
        withdrawn=dict(
            study.invitations.exclude(withdrawn_at=None)
            .values_list("channel")
            .annotate(Count("id"))
            .order_by()
        ),
        screened_out=dict(screened_out(study).values_list("channel").annotate(Count("id")).order_by()),
        page=Paginator(listed, PAGE).get_page(1 if sought else request.GET.get("page")),
        sought=sought,
        any_screened_out=screened_out(study).filter(channel=None).exists(),
        contacts=study.contacts.count(),
        usable=usable_links(study).aggregate(named=Count("contact"), spare=Count("id", Q(contact=None))),
        most=MAX_AT_ONCE,
        **links_context(study),
    )
