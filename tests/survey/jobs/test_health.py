from datetime import timedelta

from django.utils import timezone

from survey.jobs.health import beat
from survey.jobs.models import Heartbeat, Job


def test_the_endpoint_and_the_admin_show_each_problem(db, client, admin_client):
    def problems():
        reply = client.get("/health/")
        assert reply.status_code == (503 if reply.json()["problems"] else 200)
        return reply.json()["problems"]

    beat()
    assert problems() == []
    long_ago = timezone.now() - timedelta(minutes=10)
    Heartbeat.objects.update(at=long_ago)
    Job.objects.create(kind="analyse", subject=1, not_before=long_ago)
    Job.objects.create(kind="analyse", subject=2, failed=True, attempts=5, error="Out of memory")
    assert problems() == ["dead worker", "backlog", "failed jobs"]
    assert client.get("/health/web/").status_code == 200
    assert "worker is not running" in admin_client.get("/admin/").text
    assert "Out of memory" in admin_client.get("/admin/health/").text
    admin_client.post("/admin/health/")
    assert not Job.objects.filter(failed=True).exists()
