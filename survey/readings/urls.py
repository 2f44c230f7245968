from django.urls import URLPattern, path

from survey.readings import (
    api,
    images,
    logos,
    pages,
    prompting,
    remembering,
    teaching,
    thanks,
    videos,
    waiting,
)

app_name = "reader"


def _clip(route: str, find: videos.Finder) -> list[URLPattern]:
    return [path(route, videos.video, {"find": find}), path(f"{route}/times", videos.times, {"find": find})]


urlpatterns = [
    path("r/", pages.next_reader, name="next"),
    path("r/<slug:token>/", pages.page, name="page"),
    path("r/<slug:token>/practice/<int:index>", images.practice),
    path("r/<slug:token>/frames/<int:position>", images.frame),
    path("r/<slug:token>/frames/<int:first>-<int:last>", images.frames),
    *_clip("r/<slug:token>/practice/<int:position>/clip", videos.for_practice),
    *_clip("r/<slug:token>/clips/<int:position>", videos.at_position),
    *_clip("r/<slug:token>/feedback/<int:position>/clip", teaching.taught),
    path("r/<slug:token>/prompts/<int:position>", prompting.prompts),
    path("r/<slug:token>/feedback/<int:position>", teaching.feedback),
    path("r/<slug:token>/feedback/<int:position>/frame", teaching.frame),
    path("r/<slug:token>/calendar.ics", waiting.calendar),
    path("r/<slug:token>/skip-wait", api.skip_wait),
    path("r/<slug:token>/remember", remembering.remember),
    path("r/<slug:token>/start", api.start),
    path("r/<slug:token>/resume", api.resume),
    path("r/<slug:token>/sitting", api.browser),
    path("r/<slug:token>/calibration", api.calibration),
    path("r/<slug:token>/unfinished", api.unfinished),
    path("r/<slug:token>/trial", api.trial),
    path("r/<slug:token>/answers", api.answers),
    path("r/<slug:token>/thanks", thanks.thanks),
    path("r/<slug:token>/withdraw", pages.withdraw),
    path("o/<slug:token>/", pages.open_page, name="open"),
    path("o/<slug:token>/start", api.start_open),
    path("c/<slug:token>/", pages.calibration_page, name="calibration"),
    path("c/<slug:token>/calibration", api.calibration_alone),
    path("cards/<int:index>", images.card),
    path("logos/<str:name>", logos.logo, name="logo"),
]
