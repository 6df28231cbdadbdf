"""The work of refusing a pack is bounded, however wrong it is. `mud bench packs` has the times."""

import difflib
import unicodedata
from unittest import mock

from mud.core.errors import suggest


def test_thousands_of_misspelt_ids_cost_a_bounded_number_of_comparisons(shelf):
    text = "".join(f"bird.swift_{n} = {{ name = 'a', fears.swfit_{n} = 1 }}\n" for n in range(2000))
    with mock.patch("difflib.get_close_matches", wraps=difflib.get_close_matches) as compare:
        told = shelf.problems(text)
    assert told[0].endswith('unknown beast "swfit_0". Did you mean "swift_0"?')
    assert sum(len(call.args[1]) for call in compare.call_args_list) < 20_000


def test_the_nearest_of_thousands_of_names_is_still_found():
    assert suggest("stone_golme_1234", [f"stone_golem_{n}" for n in range(5000)]) == ' Did you mean "stone_golem_1234"?'


def test_a_parent_full_of_faults_is_not_checked_again_for_every_heir(shelf):
    parent = "[bird.parent]\n" + "".join(f"key{n} = 1\n" for n in range(1000))
    told = shelf.problems(parent + "".join(f"[bird.b{n}]\ninherit = 'parent'\nname = 'b'\n" for n in range(1000)))
    assert sum("unknown key" in line for line in told) == 50
    assert sum("found the same problems again" in line for line in told) == 1


def test_a_pile_of_combining_marks_is_refused_before_it_is_composed(shelf):
    with mock.patch("unicodedata.normalize", wraps=unicodedata.normalize) as compose:
        told = shelf.problems("[bird.a]\nname = 'a" + "\u0301\u0316" * 120_000 + "'")
    assert told == ["/pack1/a.toml:2: a letter may carry 500 combining marks at most; type this text again"]
    assert max(len(call.args[1]) for call in compose.call_args_list) < 1000


def test_long_text_in_a_script_that_uses_marks_is_accepted(shelf):
    note = "नमस्ते" * 300
    assert shelf.beast("a", f"[bird.a]\nname = 'a'\nnote = '{note}'").note == note
