from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView

admin.site.site_header = admin.site.site_title = "Polypspot"
admin.site.index_title = "Accounts and background work"
admin.site.site_url = "/admin/"

urlpatterns = [
    path("", TemplateView.as_view(template_name="home.html")),
    path("", include("survey.readings.urls")),
    path("", include("survey.recruiting.urls")),
    path("", include("survey.api.urls")),
    path("admin/system/", admin.site.urls),
    path("admin/", include("survey.staff.urls")),
]
