from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from survey.staff import readings, results, studies

app_name = "staff"

of_a_study = [
    path("", studies.home, name="home"),
    path("open/", studies.open_study, name="open"),
    path("close/", studies.close_study, name="close"),
    path("links/new/", studies.new_link, name="new_link"),
    path("readings/", readings.readings, name="readings"),
    path("baseline/", results.baseline, name="baseline"),
    path("calibration/", results.calibration, name="calibration"),
    path("freshness/", results.freshness, name="freshness"),
    path("download/<name>", results.download, name="download"),
]

urlpatterns = [
    path("", studies.studies, name="studies"),
    path(
        "login/",
        LoginView.as_view(template_name="staff/login.html", form_class=AdminAuthenticationForm),
        name="login",
    ),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("studies/<slug:slug>/", include(of_a_study)),
]
