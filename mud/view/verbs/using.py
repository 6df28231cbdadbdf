"""The verbs that put an item or a thing to use: drinking, reading, wearing, throwing, pulling a lever.

`use` and `equip` are general. Every other verb fits only what its own word describes, and refuses the rest.
"""

from collections.abc import Callable
from functools import partial

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.rules.items.equipment import Equip, Slot, Unequip
from mud.rules.items.improving import Improve
from mud.rules.items.tools import WorkTool
from mud.rules.items.using import Consumable, Throw, Use
from mud.rules.kinds import Kind
from mud.rules.movement.interact import InteractAnyway
from mud.view.descriptions.rooms import describe_scenery, scenery
from mud.view.knowledge.items import (
    KnownItem,
    inventory_of,
    throwing_ability,
    tool_ability,
    why_not_throwable,
    why_not_workable,
)
from mud.view.knowledge.things import use_prompt, why_used_up
from mud.view.menus.items import aim_throw, default_action, improve_menu, item_picker, show_container, tools_menu
from mud.view.menus.menu import Action, ShowMenu
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.items import find_carried, find_fitting, split_at
from mud.view.parsing.targets import has_whole_words
from mud.view.seen import KnownThing
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

# A pack's own words that a verb also answers to. A winch that is "turned" can be pulled.
_SYNONYMS = {"drink": ("quaff", "sip"), "read": ("study",), "light": ("kindle",), "pull": ("turn", "haul")}
_UNKNOWN = "You neither carry nor know of any"


def _usable(view: View) -> list[KnownItem | KnownThing]:
    """List what `use` could mean, likeliest first: consumables, the rest of the pack, and then what is on the map."""
    items = sorted(inventory_of(view).items, key=lambda item: (not (item.verb or item.tool), item.worn))
    return [*items, *(thing for thing in view.things if thing.section != "item")]


def _own_verb(view: View, found: KnownItem | KnownThing) -> str:
    """Return the word that a pack gives for using something, such as "drink" or "pull", or else nothing."""
    phrase = found.verb if isinstance(found, KnownItem) else use_prompt(view, found)
    return fold(phrase).partition(" ")[0]


def _the(found: KnownItem | KnownThing) -> str:
    return found.look.name if found.look.proper else f"the {found.look.name}"


def _cannot(view: View, verb: str, found: KnownItem | KnownThing) -> str:
    """Return the refusal of a verb that does not fit, with the verb that would."""
    better = _own_verb(view, found)
    if better and better not in _SYNONYMS:
        better = "use"  # A pack's word, such as "rest", may be some other command's name.
    if isinstance(found, KnownItem) and found.gear and not found.worn:
        better = "equip"
    return f"You can't {verb} {_the(found)}." + (f" Try {better}." if better else "")


def _nothing_to(verb: str) -> str:
    return f"You have nothing to {verb}."


def _picker(verb: str, objection: Callable[[KnownItem], str | None], action: Callable[[KnownItem], Action]) -> ShowMenu:
    return item_picker(f"{verb.capitalize()} what?", lambda view, item: None if objection(item) else action(item))


def thing_with_prompt(view: View, phrase: str) -> KnownThing | None:
    """Return the nearest thing whose prompt is this very phrase, such as "make an offering"."""
    return next((thing for thing in view.things if fold(thing.prompt).split() == fold(phrase).split()), None)


def _use_from_menu(view: View, item: KnownItem) -> Action | None:
    return default_action(view, item) if item.verb or item.tool or item.is_bag else None


def _use(view: View, rest: str) -> VerbResult:
    """Do the obvious thing with an item in the pack, or with something on the map."""
    if not rest:
        return item_picker("Use what?", _use_from_menu)

    words, where = split_at(rest, "at", "on")
    if where and (tool := _carried_tool(view, words)):
        return _work(view, tool, where)

    def objection(found: KnownItem | KnownThing) -> str | None:
        if isinstance(found, KnownItem) and found.tool:
            return None
        if isinstance(found, KnownItem) and found.worn:
            return "That is already in use."
        if isinstance(found, KnownThing) and (spent := why_used_up(view, found)):
            return spent
        has_other_use = isinstance(found, KnownItem) and (found.gear or found.is_bag or found.throwable)
        return None if has_other_use or _own_verb(view, found) else f"You can't think what to do with {_the(found)}."

    found = find_fitting(view, rest, _usable(view), objection, _UNKNOWN)
    if isinstance(found, KnownThing):
        return view.approach(found.cell, InteractAnyway(found.id))  # To name a thing is to agree to its price.
    if found.tool:
        return _work(view, found, "")
    if found.gear:
        return Equip(found.id)
    if found.is_bag:
        return show_container(found.id)
    return Use(found.id) if found.verb else _throw(view, found.letter)


def _carried_tool(view: View, words: str) -> KnownItem | None:
    try:
        return find_carried(view, words, lambda item: None if item.tool else "That is not a tool.")
    except Refusal:
        return None


def _work(view: View, tool: KnownItem, where: str) -> WorkTool:
    """Return the command that works a tool, aimed as an ability would be."""
    ability = tool_ability(view, tool)
    if reason := why_not_workable(view, tool):
        raise Refusal(reason)
    if not ability.shape.reach:
        return WorkTool(tool.id)
    if ability.hits == "allies" and not where:
        raise Refusal(f"Where? Name a direction or a place, as in: use {tool.letter} at north")
    target = choose_target(view, ability, where)
    return WorkTool(tool.id, target.cell, target.entity)


def use_by_verb(verb: str, view: View, rest: str) -> VerbResult:
    """Use only an item or a thing whose own word for being used is `verb`."""

    def objection(found: KnownItem | KnownThing) -> str | None:
        if _own_verb(view, found) not in (verb, *_SYNONYMS.get(verb, ())):
            return _cannot(view, verb, found)
        return why_used_up(view, found) if isinstance(found, KnownThing) else None

    if not rest:
        first = next((each for each in _usable(view) if not objection(each)), None)
        if isinstance(first, KnownThing):
            raise Refusal(f"{verb.capitalize()} what? For example: {verb} {first.look.name}")
        if first is None:
            raise Refusal(_nothing_to(verb))
        return _picker(verb, objection, lambda item: Use(item.id))
    found = thing_with_prompt(view, f"{verb} {rest}") or find_fitting(view, rest, _usable(view), objection, _UNKNOWN)
    return view.approach(found.cell, InteractAnyway(found.id)) if isinstance(found, KnownThing) else Use(found.id)


def _read(view: View, rest: str) -> VerbResult:
    """Read an item or a thing, or else scenery, such as a notice."""
    try:
        return use_by_verb("read", view, rest)
    except Refusal:
        for name, text in scenery(view).items():
            if rest and has_whole_words(name, rest):
                return describe_scenery(name, text)
        raise


def verb_from_packs(view: View, word: str) -> Verb | None:
    """Return a verb for a word that is no command, if something at hand is used by that word, as in `sniff salts`."""
    word = fold(word)
    if word and any(_own_verb(view, each) == word for each in _usable(view)):
        return Verb(word, "ITEM | THING", "", partial(use_by_verb, word))
    return None


def why_verb_is_idle(view: View, word: str) -> str | None:
    """Return the refusal for a word that some item of this game is used by, such as `pour` with no can at hand."""
    parts = (kind.part(Consumable) for kind in view.catalog.section(Kind, "item"))
    verbs = {fold(part.verb).partition(" ")[0] for part in parts if part}
    return _nothing_to(fold(word)) if fold(word) in verbs else None


def equip(view: View, rest: str, verb: str = "equip") -> VerbResult:
    """Put gear on. The verb "wield" fits only weapons, "wear" only the rest, and "equip" both."""

    def objection(item: KnownItem) -> str | None:
        if item.gear is None:
            return "That can't be worn or wielded."
        is_weapon = item.gear.attack is not None or view.catalog.get(Slot, item.gear.slot).verb == "wield"
        if verb not in ("equip", "wield" if is_weapon else "wear"):
            return _cannot(view, verb, item)
        return "That is already in use." if item.worn else None

    return (
        Equip(find_carried(view, rest, objection).id) if rest else _picker(verb, objection, lambda item: Equip(item.id))
    )


def unequip(view: View, rest: str) -> VerbResult:
    def objection(item: KnownItem) -> str | None:
        return None if item.worn else "That is not in use."

    if not rest:
        return _picker("put away", objection, lambda item: Unequip(item.id))
    return Unequip(find_carried(view, rest, objection).id)


def _throw(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Throw what?", lambda view, item: aim_throw(view, item) if item.throwable else None)
    words, where = split_at(rest, "at")
    item = find_carried(view, words, partial(why_not_throwable, view))
    target = choose_target(view, throwing_ability(view, item), where)
    return Throw(item.id, target.cell, target.entity)


def _improve(view: View, rest: str) -> VerbResult:
    def objection(item: KnownItem) -> str | None:
        return None if item.improvable else "That is as good as it will get."

    carried = inventory_of(view)
    if not carried.improvements:
        raise Refusal("You have nothing to improve it with.")
    if not rest:
        return ShowMenu(improve_menu)
    worn_first = sorted(carried.items, key=lambda item: not item.worn)
    return Improve(find_fitting(view, rest, worn_first, objection, "You are carrying no").id)


_verb = partial(Verb, topic="items")
_newer_verb = partial(_verb, since=(0, 1, 1))

VERBS = (
    _verb("use", "ITEM [at TARGET] | THING", "Do the obvious thing with an item, or walk to a thing and use it.", _use),
    _newer_verb("tools", "", "List your tools and their charges.", lambda view, rest: ShowMenu(tools_menu)),
    _newer_verb("drink", "ITEM", "Drink something.", partial(use_by_verb, "drink"), ("quaff",)),
    _newer_verb("read", "ITEM", "Read something.", _read),
    _newer_verb("pull", "THING", "Walk up to a lever or the like, and work it.", partial(use_by_verb, "pull")),
    _verb("equip", "ITEM", "Wield or wear something.", equip),
    _newer_verb("wield", "ITEM", "Take up a weapon.", partial(equip, verb="wield")),
    _newer_verb("wear", "ITEM", "Put on something that is worn.", partial(equip, verb="wear")),
    _verb("unequip", "ITEM", "Put a weapon away, or take something off.", unequip, ("remove",)),
    _verb("throw", "ITEM [at TARGET]", "Throw something, at the nearest foe unless told.", _throw),
    _verb("improve", "[ITEM]", "Give an improvement that you have earned to an item.", _improve),
)
