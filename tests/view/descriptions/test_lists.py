from mud.view.descriptions.lists import numbered_names


def test_a_repeated_name_is_numbered_unless_it_starts_with_a_count():
    assert numbered_names(["rat", "2 darts", "rat", "2 darts"]) == ["rat", "2 darts", "2.rat", "2 darts"]
