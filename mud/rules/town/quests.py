"""Quests, and each hero's journal of them. A party shares the credit for a kill or a rescue."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Name, Text
from mud.core.component import Count, Entity, Ref, component
from mud.core.naming import known_as
from mud.rules.areas import Area
from mud.rules.belongings import destroy
from mud.rules.combat.health import Died
from mud.rules.effects.base import Condition, Effect, Impact, affect
from mud.rules.effects.motion import Summoned
from mud.rules.habitat import TownPart
from mud.rules.heroes import heroes
from mud.rules.items.stacks import Claim
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.links import is_cut_off
from mud.rules.progression.credit import CREDIT_SHARERS, credited_heroes
from mud.rules.reports import tell
from mud.rules.sides import maker_of
from mud.rules.space import Position
from mud.rules.town.dialogue import dialogue_of
from mud.rules.town.goals import QUEST_SPAWN, Fetch, Goal, Rescue, Slay, placed_of_kind
from mud.rules.zone import Zone

QuestId = Annotated[str, Ref("quest")]
QuestStage = Literal["locked", "open", "under way", "finished", "done"]  # "finished" has yet to be handed in.


@known_as("quest")
class Quest(Definition):
    """A task that a person offers, with its goal, its words and its rewards."""

    name: Name
    """Its title in the journal."""
    giver: Annotated[str, Ref("person")]
    """Who offers it, and takes it when it is finished."""
    after: tuple[QuestId, ...] = ()
    """What must have been handed in before it is offered."""
    goal: Goal
    """What it asks for."""
    offer: Text
    """What the giver says in asking."""
    reminder: Text
    """What the giver says while it is under way."""
    thanks: Text
    """What the giver says when it is handed in."""
    rewards: tuple[Effect, ...] = ()
    """Applied to the hero who hands it in."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        giver = catalog.get(Kind, self.giver)
        drawn = any(entry.kind == giver.id for area in catalog.all(Area).values() for entry in area.legend.values())
        if not (giver.part(TownPart) or drawn) or not dialogue_of(catalog, giver):
            yield ("giver",), f'"{giver.id}" needs both `town` and `dialogue` to give a quest'
        before = list(self.after)
        for id in before:
            before += [earlier for earlier in catalog.get(Quest, id).after if earlier not in before]
        if self.id in before:
            yield ("after",), "it comes after itself, so it would never be offered"
        if isinstance(self.goal, Rescue):
            talk = dialogue_of(catalog, catalog.get(Kind, self.goal.person))
            replies = [reply for node in talk.nodes.values() for reply in node.replies] if talk else []
            if not any(isinstance(effect, FreeCaptive) for reply in replies for effect in reply.effects):
                yield (
                    ("goal", "person"),
                    f'"{self.goal.person}" needs a dialogue in which a reply has the effect "free"',
                )


@component
class JournalEntry:
    """A hero's progress in one quest."""

    quest: QuestId
    tally: Count = 0  # Kills or rescues so far.
    announced: bool = False  # The hero has been told that it is finished.
    done: bool = False  # It has been handed in.


@component(name="journal")
class Journal:
    """The quests that a hero has taken."""

    entries: tuple[JournalEntry, ...] = ()


def journal(zone: Zone, hero: Entity) -> list[tuple[Quest, JournalEntry]]:
    """Return the hero's quests with their entries, in the order in which they were taken."""
    kept = zone.get(hero, Journal)
    return [(zone.catalog.get(Quest, entry.quest), entry) for entry in kept.entries] if kept else []


def _save_entry(zone: Zone, hero: Entity, entry: JournalEntry) -> None:
    """Add an entry to the hero's journal, or replace the one for the same quest."""
    entries = {quest.id: old for quest, old in journal(zone, hero)} | {entry.quest: entry}
    zone.set(hero, Journal(tuple(entries.values())))


def _missing(zone: Zone, hero: Entity, quest: Quest, entry: JournalEntry) -> int:
    """Return how many more kills, items or the like the quest needs; 0 once it is finished."""
    have, need = quest.goal.progress(zone, hero, entry.tally)
    return 0 if entry.done else max(0, need - have)


def _under_way(zone: Zone, hero: Entity) -> list[tuple[Quest, JournalEntry]]:
    return [(quest, entry) for quest, entry in journal(zone, hero) if _missing(zone, hero, quest, entry)]


def quest_stage(zone: Zone, hero: Entity, quest: Quest) -> QuestStage:
    entries = {each.id: entry for each, entry in journal(zone, hero)}
    if entry := entries.get(quest.id):
        if entry.done:
            return "done"
        return "under way" if _missing(zone, hero, quest, entry) else "finished"
    is_due = all(id in entries and entries[id].done for id in quest.after)
    area = quest.goal.floor(zone.catalog).area
    return "open" if is_due and not is_cut_off(zone.catalog, zone.place.seed, area) else "locked"


def most_pressing_quest(zone: Zone, hero: Entity, giver: str) -> Quest | None:
    """Return the quest that a giver brings up: a finished one, else one under way, else a new one."""
    own = [quest for quest in zone.catalog.all(Quest).values() if quest.giver == giver]
    for stage in ("finished", "under way", "open"):
        for quest in own:
            if quest_stage(zone, hero, quest) == stage:
                return quest
    return None


def start_quest(zone: Zone, hero: Entity, quest: Quest) -> None:
    _save_entry(zone, hero, JournalEntry(quest.id))
    tell(zone, hero, f"New quest, {quest.name}. {quest.goal.task(zone.catalog)}.", "good")


def hand_in(zone: Zone, hero: Entity, quest: Quest) -> None:
    """Complete a finished quest: take what was asked for, and give the rewards."""
    quest.goal.hand_in(zone, hero)
    _save_entry(zone, hero, JournalEntry(quest.id, done=True))
    tell(zone, hero, f"Quest complete: {quest.name}.", "good")
    affect(zone, quest.rewards, maker_of(zone, hero), hero)


def update_quests(zone: Zone, hero: Entity) -> None:
    """Tell a hero which quests are newly finished, and spawn this floor's targets for the rest."""
    if not zone.has(hero, Position):
        return
    for quest, entry in journal(zone, hero):
        if missing := _missing(zone, hero, quest, entry):
            if quest.goal.is_here(zone):
                quest.goal.spawn_targets(zone, hero, missing)
        elif not entry.done and not entry.announced:
            _save_entry(zone, hero, replace(entry, announced=True))
            tell(zone, hero, f"{quest.name}: done. Return to {zone.catalog.get(Kind, quest.giver).name}.", "good")


def update_all_quests(zone: Zone, _: object) -> None:
    for hero in zone.entities.query(Journal):
        update_quests(zone, hero)


def announce_quest_floor(zone: Zone, hero: Entity) -> None:
    update_quests(zone, hero)
    for quest, _ in _under_way(zone, hero):
        if quest.goal.is_here(zone):
            tell(zone, hero, f"{quest.name}: this is the floor. {quest.goal.task(zone.catalog)}.", "warning")


def count_kill(zone: Zone, death: Died) -> None:
    """Count a death toward the `slay` quests of each hero who shares the credit."""
    if not (dead := zone.get(death.actor, Identity)):
        return
    for hero in credited_heroes(zone, death):
        for quest, entry in _under_way(zone, hero):
            if isinstance(quest.goal, Slay) and quest.goal.monster == dead.kind:
                _save_entry(zone, hero, replace(entry, tally=entry.tally + 1))


def quest_targets(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the creatures and things on this floor that the hero's unfinished quests ask it to find."""
    goals = [quest.goal for quest, _ in _under_way(zone, hero) if quest.goal.is_here(zone)]
    return [target for goal in goals for target in goal.targets(zone, hero)]


def is_target_of_other_quest(zone: Zone, victim: Entity, hero: Entity) -> bool:
    """Return whether a monster was made for a quest that this hero is not on. Another takes its place at once."""
    if not zone.entities.has_tag(victim, QUEST_SPAWN):
        return False
    wanted = [quest.goal.monster for quest, _ in _under_way(zone, hero) if isinstance(quest.goal, Slay)]
    return zone.need(victim, Identity).kind not in wanted


def is_quest_target(zone: Zone, monster: Entity) -> bool:
    """Return whether a hero on this floor has a quest to slay this monster here."""
    if not (seekers := zone.table(Journal).keys() & heroes(zone)):
        return False
    goals = [quest.goal for hero in seekers for quest, _ in _under_way(zone, hero)]
    kinds = [goal.monster for goal in goals if isinstance(goal, Slay) and goal.is_here(zone)]
    return zone.need(monster, Identity).kind in kinds and not zone.has(monster, Summoned)


def remove_quest_items(zone: Zone, hero: Entity) -> None:
    """Remove a departing hero's quest items from a server's floor. They are spawned again on the hero's return."""
    if not zone.place.shared:
        return
    wanted = [quest.goal.item for quest, _ in journal(zone, hero) if isinstance(quest.goal, Fetch)]
    for kind in wanted:
        for item in placed_of_kind(zone, kind):
            if zone.get(item, Claim) == Claim(hero, None):
                destroy(zone, item)


class FreeCaptive(Effect):
    """An effect that frees the person spoken to, who goes home unless another hero here has yet to find them."""

    key = "free"

    def apply(self, zone: Zone, impact: Impact) -> None:
        if not (captive := zone.get(impact.thing, Identity)):
            return

        def seeking(hero: Entity) -> list[JournalEntry]:
            goals = ((quest.goal, entry) for quest, entry in _under_way(zone, hero))
            return [entry for goal, entry in goals if isinstance(goal, Rescue) and goal.person == captive.kind]

        sharers = [other for answer in zone.registry.answers(CREDIT_SHARERS) for other in answer(zone, impact.target)]
        for hero in (impact.target, *sharers):
            for entry in seeking(hero):
                _save_entry(zone, hero, replace(entry, tally=1))
            update_quests(zone, hero)
        if not any(seeking(hero) for hero in heroes(zone)):
            destroy(zone, impact.thing)


class AtStage(Condition):
    """A condition: the hero is at this stage of a quest. One that is "finished" has yet to be handed in."""

    key = "quest"
    quest: QuestId
    """Which quest."""
    stage: QuestStage = "done"
    """How far."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return quest_stage(zone, subject, zone.catalog.get(Quest, self.quest)) == self.stage
