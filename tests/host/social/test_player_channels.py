import pytest

from mud.core.errors import Refusal
from mud.host.social.player_channels import (
    MAX_CHANNELS,
    MAX_JOINED,
    MAX_NAMES,
    MAX_OWNED,
    ChannelRequest,
    PlayerChannel,
    change_channel,
    create_channel,
)


def channel(name="guild", owner="Ada", *others, **fields):
    members = {each.lower(): each for each in (owner, *others)}
    return PlayerChannel(name=name, owner=owner.lower(), created=0, members=members, **fields)


def many(count, *members):
    return [channel(f"c{number}", *members) for number in range(count)]


@pytest.mark.parametrize(
    ("name", "existing", "reason"),
    [
        ("a]b", [], "2 to 15 letters"),
        ("announcement", [], "is taken"),
        ("guild", [channel()], "is taken"),
        ("guild", many(MAX_CHANNELS, "Zed"), f"has {MAX_CHANNELS} channels"),
        ("guild", many(MAX_OWNED, "Bo"), f"owns {MAX_OWNED}"),
        ("guild", many(MAX_JOINED, "Zed", "Bo"), f"are on {MAX_JOINED}"),
    ],
)
def test_what_cannot_be_made(name, existing, reason):
    with pytest.raises(Refusal, match=reason):
        create_channel(ChannelRequest("Bo", "create", name), existing)


@pytest.mark.parametrize(
    ("before", "player", "action", "text", "reason"),
    [
        (channel("guild", *(f"P{number}" for number in range(MAX_NAMES))), "Bo", "join", "", f"{MAX_NAMES} members"),
        (channel("guild", "Ada", "Bo"), "Ada", "leave", "", "You own guild"),
        (channel("guild", "Ada", "Bo"), "Bo", "close", "", "Only Ada"),
        (channel(), "Ada", "ban", "Ada", "owner can't be banned"),
        (channel(), "Ada", "give", "Bo", "Bo is not on guild"),
        (channel("guild", "Ada", "Zed"), "Ada", "give", "Zed", f"Zed owns {MAX_OWNED}"),
    ],
)
def test_what_cannot_be_changed(before, player, action, text, reason):
    with pytest.raises(Refusal, match=reason):
        change_channel(before, ChannelRequest(player, action, "guild", text), many(MAX_OWNED, "Zed"))


def test_a_channel_follows_a_rename_and_outlives_its_owner_but_not_its_last_member():
    guild = channel("guild", "Ada", "Bo", "Cy", banned={"di": "Di"})
    assert guild.with_name_changed("ada", "Eve") == channel("guild", "Eve", "Bo", "Cy", banned={"di": "Di"})
    assert guild.with_name_changed("di", "Eve").banned == {"eve": "Eve"}
    assert guild.with_name_changed("ada", None).owner == "bo"
    assert channel().with_name_changed("ada", None) is None
    assert change_channel(channel(), ChannelRequest("Ada", "leave", "guild"), []) is None
