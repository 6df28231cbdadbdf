from mud.tui.replay_viewer import ReplayViewer
from mud.view.display.canvas import Canvas
from mud.view.display.cells import BLANK, CHAR_MASK
from tests.tui.harness import piloted, screen_text, wait_for_text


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
    app = ReplayViewer(Slides())
    async with app.run_test(size=(80, 24)) as pilot:
        await wait_for_text(app, "slide 0.")
        await pilot.press("right", "right", "left")
        assert "slide 1." in screen_text(app) and "paused" in screen_text(app)
        await pilot.press("5")
        assert "slide 5." in screen_text(app)
        await pilot.press(*["]"] * 5, *["+"] * 5, "space")
        await wait_for_text(app, "x32")
        await wait_for_text(app, "slide 6.")
        await pilot.click(offset=(79, 23))
        await wait_for_text(app, "the end")


@piloted
async def test_an_ascii_locale_gets_only_ascii(monkeypatch):
    class Pictures(Slides):
        def __getitem__(self, index):
            canvas = Canvas(80, 24)
            canvas.write(0, 0, "╭─·≈≡ José 龍.", BLANK & ~CHAR_MASK)
            return canvas

    monkeypatch.setenv("LC_ALL", "C")
    app = ReplayViewer(Pictures())
    async with app.run_test(size=(80, 24)):
        await wait_for_text(app, "+-.~- Jose ??.")
        assert screen_text(app).isascii()
