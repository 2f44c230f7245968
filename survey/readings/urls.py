from django.urls import path

from survey.readings import api, views

app_name = "reader"

urlpatterns = [
    path("r/<slug:token>/", views.page, name="page"),
    path("r/<slug:token>/practice", views.practice),
    path("r/<slug:token>/frames/<int:position>", views.frame),
    path("r/<slug:token>/start", api.start),
    path("r/<slug:token>/resume", api.resume),
    path("r/<slug:token>/sitting", api.sitting),
    path("r/<slug:token>/calibration", api.calibration),
    path("r/<slug:token>/unfinished", api.unfinished),
    path("r/<slug:token>/trial", api.trial),
    path("c/<slug:token>/", views.calibration_page, name="calibration"),
    path("c/<slug:token>/calibration", api.calibration_alone),
    path("cards/<int:index>", views.card),
]
