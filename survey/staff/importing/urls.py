from django.urls import path

from survey.staff.importing import views

urlpatterns = [
    path("", views.choose, name="import"),
    path("<int:upload>/", views.check, name="import_check"),
    path("<int:upload>/discard/", views.discard, name="import_discard"),
]
