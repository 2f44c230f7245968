from django.urls import path

from survey.recruiting import pages

urlpatterns = [path("u/<slug:token>/", pages.opt_out, name="opt_out")]
