from wcwidth import wcwidth

from mud.view.display.columns import char_width


def test_the_characters_that_are_taken_for_narrow_are_so():
    chars = list(map(chr, range(0x3100)))
    assert list(map(char_width, chars)) == list(map(wcwidth, chars))
