from django.contrib.auth.views import LoginView, LogoutView
from django.urls import URLPattern, URLResolver, include, path

from survey.staff import (
    ai_models,
    design,
    frames,
    gallery,
    home,
    readings,
    results,
    signin,
    studies,
    system,
    uploads,
)

app_name = "staff"

of_a_study: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("pilot/", home.pilot, name="pilot"),
    path("open/", home.open_study, name="open"),
    path("close/", home.close_study, name="close"),
    path("log/", home.audit_log, name="audit"),
    path("upload/", studies.upload_again, name="upload_again"),
    path("copy/", studies.copy, name="copy"),
    path("move/", studies.move, name="move"),
    path("delete/", studies.delete, name="delete"),
    path("frames/", frames.frames, name="frames"),
    path("frames/<int:frame>/", frames.one_frame, name="frame"),
    path("frames/<int:frame>.jpg", frames.picture, name="outlined"),
    path("frames/<int:frame>/blank/", frames.blank, name="blank"),
    path("frames/<int:frame>/mask/", frames.correct_mask, name="mask"),
    path("design/", design.design, name="design"),
    path("design/grouping/", design.grouping, name="grouping"),
    path("design/questions/new/", design.question, name="new_question"),
    path("design/questions/<int:question>/", design.question, name="question"),
    path("design/questions/<int:question>/rearrange/", design.rearrange, name="rearrange"),
    path("readings/", readings.readings, name="readings"),
    path("readings/<int:reading>/", readings.one_reading, name="reading"),
    path("readings/<int:reading>/exclude/", readings.exclude, name="exclude"),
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
    path("retry/", system.retry_results, name="retry"),
    path("freshness/", results.freshness, name="freshness"),
    path("download/<name>", results.download, name="download"),
]

urlpatterns = [
    path("", studies.studies, name="studies"),
    path(
        "login/",
        LoginView.as_view(template_name="staff/login.html", form_class=signin.SignInForm),
        name="login",
    ),
    path("new/", studies.new_study, name="new"),
    path("account/two-step/", signin.two_step, name="two_step"),
    path("health/", system.health, name="health"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("", include("survey.staff.people.urls")),
    path("studies/<slug:slug>/", include(of_a_study)),
]
