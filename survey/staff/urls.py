from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from survey.staff import ai_models, gallery, readings, results, studies, uploads

app_name = "staff"

of_a_study = [
    path("", studies.home, name="home"),
    path("open/", studies.open_study, name="open"),
    path("close/", studies.close_study, name="close"),
    path("links/new/", studies.new_link, name="new_link"),
    path("readings/", readings.readings, name="readings"),
    path("results/", results.report_page, name="results"),
    *(
        path(f"results/{section}/", results.report_page, {"section": section}, name=section)
        for section in ("baseline", "comparisons", "participation", "timing", "calibration")
    ),
    path("results/models/", ai_models.models, name="models"),
    path("results/models/<int:model>/remove/", ai_models.remove, name="remove_model"),
    path("results/mistakes/", gallery.mistakes, name="mistakes"),
    path("results/gallery/", gallery.gallery, name="gallery"),
    path("results/gallery/legend.png", gallery.key, name="legend"),
    path("results/gallery/<int:frame>/", gallery.one_frame, name="overlay_page"),
    path("results/gallery/<int:frame>.<kind>", gallery.picture, name="overlay"),
    path("results/gallery/<int:frame>/spot.jpg", gallery.spot, name="spot"),
    path("results/downloads/", results.downloads, name="downloads"),
    path("results/figures/<slug:name>.svg", results.figure, name="figure"),
    path("uploads/<int:upload>/", uploads.status, name="upload"),
    path("invite/", include("survey.staff.recruiting.urls")),
    path("import/", include("survey.staff.importing.urls")),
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
    path("", include("survey.staff.people.urls")),
    path("studies/<slug:slug>/", include(of_a_study)),
]
