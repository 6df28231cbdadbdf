import pytest

from mud.host.social.chat import chat_of
from mud.rules.scripts.speech import Speak
from tests.places import in_places, where
from tests.stage import Stage

FERRYMAN = """
[person.ferryman]
name = "ferryman"
glyph = "&"

[script.ferry]
on = "say"
thing = "ferryman"
words = ["Crossing", "take me o'er"]
says = "Step in, {hero}."
effects = [{ do = "travel", to = "harbour" }]
"""


def at_the_ferry(picture="#@..f#", toml="", **options):
    return in_places(FERRYMAN + toml, picture=picture, f="ferryman", **options)


def orders(stage):
    taken = []
    stage.host.after_step.append(lambda step: taken.extend(order.command for order in step.changes.orders))
    return taken


@pytest.mark.parametrize("line", ["crossing", "CROSSING!", "A crossing, please.", "Take  me, o\u2019er?"])
@pytest.mark.parametrize("live", [False, True])
def test_a_person_answers_a_word_and_takes_the_speaker_across(line, live):
    stage = at_the_ferry(live=live, shared=live)
    said = stage.do(f"say {line}")
    assert said.splitlines()[:2] == [f'You say, "{line}"', 'The ferryman says, "Step in, Ada."']
    assert where(stage) == ("harbour", 1)


@pytest.mark.parametrize(
    ("picture", "line"),
    [
        ("#@..f#", "say crossings"),
        ("#@..f#", "say take me"),
        ("#@..f#", "emote mutters about a crossing"),
        ("#@.#f#", "say crossing"),
        ("#@.........f#", "say crossing"),
    ],
)
def test_what_no_script_hears_is_not_stepped(picture, line):
    stage = at_the_ferry(picture)
    taken = orders(stage)
    stage.do(line)
    assert taken == []


def test_only_the_packs_own_word_is_recorded():
    stage = at_the_ferry()
    taken = orders(stage)
    stage.do("say my secret is that I fear this CROSSING")
    assert taken == [Speak(("Crossing",))]


def test_a_muted_player_is_not_heard():
    stage = at_the_ferry(live=True, shared=True)
    chat_of(stage.player).admit_message = lambda player: "for an hour"
    assert stage.do("say crossing") == "You are muted for an hour."
    assert where(stage) == ("gloamdeep", 1)


def test_a_bystander_hears_the_answer_and_stays():
    stage = at_the_ferry(live=True, shared=True)
    bob = stage.join("Bob")
    stage.do("say crossing")
    assert 'The ferryman says, "Step in, Ada."' in bob.frontend.said
    assert where(stage, bob) == ("gloamdeep", 1)


def test_a_room_can_listen():
    echo = '[script.echo]\non = "say"\narea = "lanterns_end"\nroom = "square"\nwords = "hello"\ntells = "Lo."'
    stage = Stage(toml=echo)
    assert "Lo." in stage.do("say hello")
    stage.do("go orchard")
    assert "Lo." not in stage.do("say hello")
