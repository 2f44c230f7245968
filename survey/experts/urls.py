from django.urls import path

from survey.experts import views

app_name = "experts"

urlpatterns = [
    path("e/<slug:token>/", views.page, name="page"),
    path("e/<slug:token>/frames", views.frames),
    path("e/<slug:token>/frames/<slug:neutral>", views.save),
    path("e/<slug:token>/frames/<slug:neutral>.jpg", views.picture),
]
