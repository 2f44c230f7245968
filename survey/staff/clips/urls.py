from django.urls import path

from survey.staff.clips import lesions, outlining, player

urlpatterns = [
    path("<int:frame>.mp4", player.video, name="clip_video"),
    path("<int:frame>.json", player.clip_outlines, name="clip_outlines"),
    path("<int:frame>/lesions/", lesions.change, name="clip_lesions"),
    path("<int:frame>/outline/", outlining.page, name="outline_clip"),
    path("<int:frame>/outline/draft", outlining.draft, name="clip_draft"),
    path("<int:frame>/outline/preview", outlining.preview, name="clip_preview"),
    path("<int:frame>/outline/save", outlining.save, name="clip_save"),
]
