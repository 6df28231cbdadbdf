from mud.tui.watch import Viewer
from mud.view.canvas import BLANK, CHAR_MASK, Canvas
from tests.tui.rig import piloted, sees, shown


class Slides:
    """A film whose frames are numbered, a minute apart."""

    times = tuple(60.0 * n for n in range(11))

    def __len__(self):
        return len(self.times)

    def __getitem__(self, index):
        canvas = Canvas(80, 24)
        canvas.write(0, 0, f"slide {index}.", BLANK & ~CHAR_MASK)
        return canvas


@piloted
async def test_pause_step_speed_and_seek():
    app = Viewer(Slides())
    async with app.run_test(size=(80, 24)) as pilot:
        await sees(app, "slide 0.")
        await pilot.press("right", "right", "left")
        assert "slide 1." in shown(app) and "paused" in shown(app)
        await pilot.press("5")
        assert "slide 5." in shown(app)
        await pilot.press(*["]"] * 5, *["+"] * 5, "space")
        await sees(app, "x32")
        await sees(app, "slide 6.")
        await pilot.click(offset=(79, 23))
        await sees(app, "the end")


@piloted
async def test_an_ascii_locale_gets_only_ascii(monkeypatch):
    class Pictures(Slides):
        def __getitem__(self, index):
            canvas = Canvas(80, 24)
            canvas.write(0, 0, "╭─·≈≡ José 龍.", BLANK & ~CHAR_MASK)
            return canvas

    monkeypatch.setenv("LC_ALL", "C")
    app = Viewer(Pictures())
    async with app.run_test(size=(80, 24)):
        await sees(app, "+-.~- Jose ??.")
        assert shown(app).isascii()
