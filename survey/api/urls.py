from django.urls import URLPattern, URLResolver, include, path, re_path

from survey.api import ai_models, base, results, studies

of_a_study = [
    path("", studies.OneStudy.as_view(), name="study"),
    path("results/", results.Overview.as_view(), name="results"),
    path("results/<slug:table>/", results.Table.as_view(), name="table"),
    path("files/<str:name>", results.File.as_view(), name="file"),
    path("models/", ai_models.Models.as_view(), name="models"),
    path("uploads/<int:upload>/", ai_models.UploadStatus.as_view(), name="upload"),
]

version_1: list[URLPattern | URLResolver] = [
    path("schema/", base.Schema.as_view(), name="schema"),
    path("studies/", studies.Studies.as_view(), name="studies"),
    path("studies/<slug:slug>/", include(of_a_study)),
    re_path("", base.Unknown.as_view()),
]

urlpatterns = [path("api/v1/", include((version_1, "api")))]
