from django.urls import path

from survey.staff.cutting import views

urlpatterns = [
    path("", views.cutting, name="cutting"),
    path("<int:procedure>/", views.one_procedure, name="procedure"),
    path("<int:procedure>.mp4", views.preview, name="procedure_preview"),
    path("<int:procedure>/status/", views.status, name="procedure_status"),
    path("<int:procedure>/cut/", views.cut, name="cut"),
    path("<int:procedure>/case/", views.set_case, name="procedure_case"),
    path("<int:procedure>/erase/", views.erase, name="erase_procedure"),
]
