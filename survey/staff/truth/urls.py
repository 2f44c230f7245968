from django.urls import path

from survey.staff.truth import deciding, files, overview, pictures

urlpatterns = [
    path("", overview.overview, name="outlines"),
    path("decide/", overview.decide_many, name="agree_many"),
    path("set-aside/", overview.set_aside, name="set_expert_aside"),
    path("upload/", files.upload, name="upload_outlines"),
    path("masks.zip", files.download, name="masks"),
    path("<int:frame>/", deciding.one_frame, name="agree"),
    path("<int:frame>.jpg", pictures.picture, name="plain_frame"),
    path("<int:frame>.svg", pictures.card, name="expert_lines"),
]
