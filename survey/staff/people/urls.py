from django.urls import path

from survey.staff.people import account, newcomers, teams

urlpatterns = [
    path("teams/", teams.teams, name="teams"),
    path("teams/<int:team>/", teams.one_team, name="team"),
    path("teams/<int:team>/rename/", teams.rename, name="rename_team"),
    path("teams/<int:team>/members/<int:member>/role/", teams.set_role, name="member_role"),
    path("teams/<int:team>/members/<int:member>/remove/", teams.remove, name="remove_member"),
    path("teams/<int:team>/members/<int:member>/link/", teams.renew_link, name="member_link"),
    path("welcome/<uidb64>/<token>/", newcomers.Welcome.as_view(), name="welcome"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:api_token>/revoke/", account.revoke, name="revoke_token"),
]
