from django.urls import path

from survey.staff.truth import overview

urlpatterns = [
    path("", overview.overview, name="outlines"),
]
