import pytest

from mud.server.solo.archive import Archive
from mud.server.solo.filming import FilmJob, film_run
from tests.server.solo.rig import world


@pytest.fixture(autouse=True)
def film_in_this_process(request, monkeypatch):
    """Spares each finished run the start of a process, unless the test asks for `real_filming`."""

    async def film(archive, run_id):
        files = archive.files
        parts = {"recording": files.part(run_id, "rec"), "story": files.part(run_id, "story")}
        film_run(FilmJob(save=files.save(run_id), worlds=[], plugins=[], **parts), *world())

    if "real_filming" not in request.fixturenames:
        monkeypatch.setattr(Archive, "_film", film)


@pytest.fixture
def real_filming():
    pass
