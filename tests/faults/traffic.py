"""Runs in which every server is sound: calm, on a bad network, with two clients, and under a backup."""

from functools import partial

from tests.faults.ledger import audit, stored_steps
from tests.faults.processes import until
from tests.faults.rig import query


def _read_through(hall):
    hall.begin()
    hall.read()
    hall.finish()


def calm(rig, hall, form):
    _read_through(hall)
    assert not hall.ledger.failures, "the run was not calm"
    rig.settle(hall.study)


def lose_replies(rig, hall, form):
    _read_through(hall)
    assert hall.ledger.failures.total() >= 2 * len(hall.ledger.receipts), "some replies were not lost"
    repeats = [reply for reader in hall.readers for reply in reader.wire.replies_to_repeats]
    assert repeats and all("receipt" in reply for reply in repeats), "a repeat got no receipt"


def two_clients(rig, hall, form):
    _read_through(hall)
    assert not hall.ledger.failures, "a race ended in an error"
    assert hall.ledger.outrun == hall.ledger.trials // 2, "each differing pair must have one loser"


def back_up(rig, hall, form):
    file = rig.folder / f"backup-{hall.study}.zip"
    hall.begin()
    hall.read()
    until(lambda: hall.ledger.trials, "a trial")
    before = list(hall.ledger.receipts)
    with rig.inside("back_up_with_a_pause", str(file)) as backup:
        assert backup.stdout.readline() == "paused\n"
        hall.finish()
        backup.communicate("\n")
    assert not hall.ledger.failures, "the backup failed a reader"

    restored = rig.install(rig.folder / f"restored-{hall.study}")
    restored.run("restore", file)
    ask = partial(query, restored)
    wrong = audit(before, ask, hall.study)
    assert not wrong, f"the restored backup is wrong: {wrong}"
    kept, final = stored_steps(ask, hall.study), stored_steps(rig.query, hall.study)
    assert len(kept) < len(final), "no trial was stored during the backup"
    assert all(final[step] == copies for step, copies in kept.items()), "the backup changed an answer"
