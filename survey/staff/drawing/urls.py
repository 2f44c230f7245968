from django.urls import path

from survey.staff.drawing import bare_frames, corrections, experts

urlpatterns = [
    path("draw/", bare_frames.page, name="draw_all"),
    path("draw/frames", bare_frames.frames, name="draw_all_frames"),
    path("draw/<int:frame>", bare_frames.save, name="draw_all_save"),
    path("frames/<int:frame>/draw/", corrections.page, name="draw"),
    path("frames/<int:frame>/draw/frames", corrections.frames, name="draw_frames"),
    path("frames/<int:frame>/draw/save", corrections.save, name="draw_save"),
    path("experts/", experts.experts, name="experts"),
    path("experts/<int:expert>/revoke/", experts.revoke, name="revoke_expert"),
    path("experts/<int:expert>/renew/", experts.renew, name="renew_expert"),
]
