from django.urls import path

from survey.staff.clips import player

urlpatterns = [
    path("<int:frame>.mp4", player.video, name="clip_video"),
    path("<int:frame>.json", player.clip_outlines, name="clip_outlines"),
]
