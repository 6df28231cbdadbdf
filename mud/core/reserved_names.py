"""The names that release 0.1.0 used, by what they name. A plugin may take none of them.

This list never grows. Any other name was free for plugins then, and stays so: see "Names" in docs/plugins.md.
"""

_NAMES = {
    "component": """
        armed atlas attacking away bereft caster casting choosy claim clock clouds combat container dead delve
        discarded dungeon ending energy experience exploring falling feats fell_alone fires following had health held
        hero hidden hitbox holding hurtbox identity improvements interactable itinerary journal leader letter
        lingering litter lore member memory mind modifiers movement occupied passed place position presence projectile
        purse ready recovery resting retired returning route running sheltered side sightings skills solid spoils
        stack stash statuses stock summoned tags talking terrain thrown travelling used volley wading waymark wired
        workings world worn
    """,
    "command": """
        accept affect answer attack auto_pickup begin buy cast close close_zone conjure drop enter_delve equip
        exchange explore farewell fight follow get grant improve interact join join_party learn leave leave_party move
        open open_delve pass put reopen_zones rest run seek_stairs sell send set_pace stop strike take_stairs throw
        travel unequip use visit wait withdraw
    """,
    "section": """
        ability attack brain class damage dialogue fixture flame gas guise item loot machine monster person quest
        region skill slot stat status tile town vault
    """,
    "shape": "bolt burst cone line self target",
    "kind_part": """
        abilities attack boss coins consume container dialogue energy equip found growth health hidden hitbox hurtbox
        immune kit level lock loot mind price shop side stack stats throw town trap trees triggers unknown use
    """,
    "effect": """
        alarm back cleanse damage die energy exchange experience fall free gas give gold heal home identify ignite
        improve leap loot map narrate protect push recover remote reshape shop split stash status steal strike summon
        tag take unbar uncover vigour whisk
    """,
    "condition": """
        calm carries gold health_below helpless hero in_town marked owns puzzled quest reached status tagged weary
    """,
    "tile_part": "burns gate glow secret tread water",
    "sense": "allies can_attack chance foe health_below home laden lead threatened waited within",
    "behaviour": "attack chase doze evade fear flee guard keep_range lurk patrol return search stalk",
    "goal": "fetch reach rescue slay vanquish",
    "layout": "caves fortress rooms ruins",
    "verb": """
        ! . < > ? a abilities accept again alias around attack autopickup bell buy c cast cc channels chat close d
        delve display down drink drop e east emote equip ex examine exits explore f fight find follow g get give go h
        help hit hurry i ignore improve inventory invite join journal k kill known l learn look m map market n ne
        newbie north northeast northwest nw o offer open pace party password psay pull put quaff quests quit r read
        reader recast remove reply rest run s say score scores se sell shop skills south southeast southwest stash
        status stop sw take talk tell throw trade travel u unalias unequip up use w wait watch wear west where who
        wield x z
    """,
}

GAME_PREFIX = "mud."  # It sets a newer name of the game's apart from a plugin's, which may not start so.


def is_reserved(noun: str, name: str) -> bool:
    """Return whether a name is the game's alone. `noun` is "verb", "component" or the like, or a family's name."""
    return name.startswith(GAME_PREFIX) or name in _NAMES.get(noun, "").split()
