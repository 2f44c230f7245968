"""Signing in and out, a team's members, and Django's own admin."""

from django.contrib.auth.models import Group, User
from django.contrib.contenttypes.models import ContentType
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from benchmarks.growth.meter import undone
from benchmarks.growth.walk import Walk
from survey.jobs.health import beat
from survey.jobs.models import Job
from survey.staff.people.newcomers import welcome_path

PASSWORD = "a long enough phrase"
NEW = dict.fromkeys(["new_password1", "new_password2"], PASSWORD)


def members(walk: Walk) -> None:
    team = f"/admin/teams/{walk.team.id}/"
    for name in ("leaver", "newcomer"):
        walk.submit(team, "username", {"username": name})
    leaver, newcomer = walk.team.memberships.exclude(user=walk.root).order_by("id")
    walk.post(f"{team}members/{leaver.id}/remove/")
    walk.post(f"{team}members/{newcomer.id}/link/")
    form = walk.client.get(welcome_path(User.objects.get(username="newcomer"))).url
    walk.submit(form, "new_password1", NEW)
    walk.post("/admin/account/", {"old_password": PASSWORD, **NEW})
    walk.post("/admin/logout/")
    walk.post("/admin/login/", {"username": "newcomer", "password": PASSWORD})
    walk.get("/admin/account/two-step/")
    walk.post("/admin/account/two-step/", {"code": f"{totp(TOTPDevice.objects.get().bin_key):06}"})


def system(walk: Walk) -> None:
    root, site = walk.root, "/admin/system/"
    root.set_password(PASSWORD)
    root.save()
    walk.sign_in()
    group, device = Group.objects.create(name="A group"), TOTPDevice.objects.create(user=root, name="A phone")
    walk.ask(walk.study, site)
    for listing, row in (("auth/user", root), ("auth/group", group), ("otp_totp/totpdevice", device)):
        walk.get(f"{site}{listing}/{row.pk}/", answers=302)
        chosen = {"action": "delete_selected", "_selected_action": row.pk}
        walk.post(f"{site}{listing}/", chosen, answers=200)
    for secret in ("config", "qrcode"):
        walk.get(f"{site}otp_totp/totpdevice/{device.pk}/{secret}/", answers=403)
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    walk.submit(f"{site}auth/user/add/", "username", {"username": "another", **passwords})
    walk.submit(f"{site}otp_totp/totpdevice/add/", "user", {"user": root.pk, "name": "Another"})
    walk.get(f"{site}autocomplete/?app_label=otp_totp&model_name=totpdevice&field_name=user")
    kind = ContentType.objects.get_for_model(walk.study.channels.model)
    walk.get(f"{site}r/{kind.id}/{walk.study.channels.earliest('id').id}/", answers=302)
    walk.get(f"{site}login/", answers=302)
    for unknown in (f"{site}unknown/", "/api/v1/unknown/"):
        walk.get(unknown, answers=404)
    Job.objects.all().delete()
    beat()
    walk.get("/health/")
    with undone():
        walk.post(f"{site}password_change/", {"old_password": PASSWORD, **NEW})
    walk.sign_in()
    walk.submit(f"{site}auth/user/{root.pk}/password/", "password1", passwords)
    walk.post(f"{site}logout/")
