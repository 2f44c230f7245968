from django.urls import path

from survey.staff.languages import views

urlpatterns = [
    path("", views.overview, name="languages"),
    path("<slug:code>/", views.translate, name="translate"),
    path("<slug:code>/sheet.xlsx", views.download, name="translation_sheet"),
    path("<slug:code>/upload/", views.upload, name="upload_translation"),
    path("<slug:code>/remove/", views.remove, name="remove_language"),
]
