import pytest

from mud.lint import contexts, scripts, sources, wiring
from mud.lint.sites import Sites
from tests.stage import world

CHECKS = (scripts.dead_scripts, scripts.broken_rounds, scripts.missing_flags)
OLDER_CHECKS = (contexts.useless_effects, wiring.loose_wires, sources.missing_tags)
SAY = '[script.a]\non = "say"\nwords = "go"\n'


def findings(toml):
    sites = Sites(world(toml)[1])
    return [finding.message for check in CHECKS + OLDER_CHECKS for finding in check(sites)]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (SAY, "does nothing"),
        (SAY + 'tells = "Hi."\nrefusal = "No."', "no `when`"),
        (SAY + 'thing = "ringer"\narea = "gloamdeep"\nsays = "Hi."', '"ringer" is in "lanterns_end"'),
        ('[script.a]\non = "use"\nthing = "goblin"\ntells = "Hi."', "has no `use`"),
        ('[script.a]\non = "give"\nthing = "dart"\nitem = "net"', "is given things"),
        (SAY + 'effects = ["shop"]', "a script that has a `thing`"),
        (SAY + 'thing = "ringer"\neffects = ["shop"]', '"ringer" has no `shop`'),
        (SAY + 'tells = "{world.bells}"', """nothing sets the world's "bells\""""),
        (
            SAY + 'when = [{ is = "flag", name = "x" }]\neffects = [{ do = "flag", name = "x", to = false }]',
            "nothing sets",
        ),
        (
            SAY + 'when = [{ is = "flag", name = "x" }]\neffects = [{ do = "flag", name = "x", world = true }]',
            "`world`",
        ),
        ('[person.reeve]\nround.spots = ["hall", "sqare"]', 'Did you mean "square"'),
        ('[monster.guard]\ninherit = "goblin"\nround.spots = ["hall", "square"]', "does not fight"),
    ],
)
def test_what_could_never_work_is_reported(toml, message):
    [finding] = findings(toml)
    assert message in finding


@pytest.mark.parametrize(
    "toml",
    [
        "",
        SAY + 'thing = "chandler"\neffects = ["shop"]',
        SAY + 'thing = "lever"\neffects = [{ do = "remote", effects = ["unbar"] }]',
        SAY + 'tells = "{hero.n}"\neffects = [{ do = "counter", name = "n" }]',
    ],
)
def test_what_works_is_not(toml):
    assert findings(toml) == []
