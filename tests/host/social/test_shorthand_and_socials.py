import pytest

from mud.core.errors import MudError
from mud.host.social.chat import ChatService
from mud.sim.features import load_world
from tests.host.social.test_playing_together import say
from tests.stage import Stage


@pytest.fixture
def hall():
    stage = Stage("#@..d#", '[social.res]\nalone = "rests\u00a0{0} on %s."', live=True, shared=True)
    stage.bo = stage.join("Bo")
    stage.bo.frontend.said.clear()
    return stage


@pytest.mark.parametrize(
    ("typed", "heard"),
    [
        ("'hello; north", 'Ada says, "hello; north"'),
        ("' hello", 'Ada says, "hello"'),
        ("\u2019hello", 'Ada says, "hello"'),
        ("where;'it's me", 'Ada says, "it\'s me"'),
        (":waves; smiles", "* Ada waves; smiles"),
        (":'s lamp dies", "* Ada's lamp dies"),
        ("WAVE", "* Ada waves."),
        ("wave to b;where", "* Ada waves to Bo."),
        ("hug dummy", "* Ada hugs the dummy."),
        ("social res", "* Ada rests {0} on %s."),
        ("hi there", 'Ada says, "well met there"'),
        ("nod", "* Ada shakes her head"),
    ],
)
def test_short_ways_to_talk(hall, typed, heard):
    hall.player.preferences.aliases |= {"hi": "'well met", "nod": ":shakes her head"}
    say(hall, hall.player, typed)
    assert hall.bo.frontend.said == [heard]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [("'", "Say what?"), ("hug", "Whom?"), ("yawn bo", "with no name"), ("wave zed", 'You see no "zed"'), ("res", "")],
)
def test_what_cannot_be_said_is_explained_and_a_command_keeps_its_short_form(hall, typed, answer):
    assert answer in say(hall, hall.player, typed)
    assert not [line for line in hall.bo.frontend.said if line.startswith(("*", "Ada says"))]


def test_socials_obey_ignore_and_mutes_and_history_shows_a_visit(hall):
    say(hall, hall.player, "tell bo one")
    say(hall, hall.bo, "reply two")
    say(hall, hall.player, "chat three")
    both = '(just now) Ada tells you, "one"\n(just now) You tell Ada, "two"'
    assert say(hall, hall.bo, "history tell") == both
    assert say(hall, hall.join("Cy"), "history").endswith("(just now) [chat] Ada: three")
    say(hall, hall.bo, "ignore ada")
    say(hall, hall.player, "wave bo")
    assert hall.bo.frontend.said[-1] == "You now ignore Ada."
    assert say(hall, hall.bo, "history chat") == "There are no lines to show for chat."
    hall.host.service(ChatService).admit_message = lambda player: "until lifted"
    assert say(hall, hall.player, "wave") == "You are muted until lifted."


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ('[social.high-five]\nalone = "x"', "2 to 20 letters"),
        ("[social.shush]", "give `alone`, `at`, or both"),
        ('[social.shush]\nat = "shushes."', "must say who is meant"),
        ('[social.shush]\nalone = "$actor shushes."', "actor means nothing here"),
        ('[social.shush]\nalone = "shushes.\\nBo says hi"', "one line"),
    ],
)
def test_a_faulty_social_is_refused(table, fault):
    with pytest.raises(MudError, match=fault):
        load_world(text=table)
