"""Commands for giving and trading. A trade becomes an order only once both sides have accepted the same terms."""

from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary, ref

from mud.core.component import NOBODY, Entity
from mud.core.errors import Refusal
from mud.core.text import fold
from mud.grid.geometry import squared_distance
from mud.grid.sight import MAX_SIGHT
from mud.host.player import PAUSED, Host, HostCommand, Player
from mud.host.social.chat import chat_of, notify, on_a_server
from mud.host.social.presence import player_in_this_realm
from mud.rules.campaign import format_money, game_words
from mud.rules.items.identification import partial_stack_name
from mud.rules.kinds import kind_of
from mud.rules.multiplayer.trading import ExchangeGoods, Goods, OfferedStack, check_exchange, check_goods
from mud.rules.perception.sight import look_of, sees
from mud.rules.scripts.giving import GiveToThing
from mud.rules.space import Position, near
from mud.rules.zone import Zone
from mud.view.knowledge.items import inventory_of
from mud.view.parsing.items import find_carried, split_count, why_not_spare
from mud.view.parsing.targets import pick_by_name
from mud.view.verb import VerbResult
from mud.view.view import View

_TAKERS = ("person", "monster", "fixture")


@dataclass
class TradeOffer:
    """One player's side of a trade."""

    partner: "ref[Player]"  # Not the name, so that a trade ends with either login.
    goods: Goods = field(default_factory=Goods)
    accepted: Goods | None = None  # The partner's goods, as they stood when this side confirmed.
    shown: Goods | None = None  # The partner's goods, as this side last asked to see them or confirmed them.


def _open_offers(host: Host) -> WeakKeyDictionary[Player, TradeOffer]:
    """Make the host's table of offers, by the player who makes each."""
    return WeakKeyDictionary()


def _locate(player: Player) -> tuple[Zone, Entity]:
    if not (here := player.host.sim.find_hero(player.key)):
        raise Refusal("You are between places.")
    return here


def _partner_in_sight(player: Player, other: Player) -> Entity:
    """Return the other player's hero, or refuse if the two can't trade."""
    zone, hero = _locate(player)
    theirs = player.host.sim.find_hero(other.key)
    if other is player or not theirs or theirs[0] is not zone or not sees(zone, hero, theirs[1]):
        raise Refusal(f"You can't see {other.name} from here." if other is not player else "That is you.")
    if chat_of(player).ignores(other, player):
        raise Refusal(f"{other.name} wants nothing from you.")
    return theirs[1]


def _add_to_goods(player: Player, goods: Goods, words: str) -> Goods:
    """Return the goods with what `words` names added: so many of an item, or so much gold."""
    zone, hero = _locate(player)
    view = View(zone, hero, player.listed)
    count, words = split_count(words.strip())
    money = game_words(view.catalog).money
    is_money = words.casefold() in (money.casefold(), "money")
    if not words or (is_money and count is None):
        raise Refusal(f"Name an item, or an amount of {money}.")
    if is_money:
        goods = Goods(goods.lots, count or inventory_of(view).gold)
        if goods.gold > inventory_of(view).gold:
            raise Refusal(f"You have only {inventory_of(view).gold} {money}.")
    else:
        item = find_carried(view, words, why_not_spare)
        lots = [lot for lot in goods.lots if lot.item != item.id]
        check_goods(zone, hero, Goods(tuple(lots)))
        offered = 1 if count is None else min(item.count, count or item.count)  # A count of 0 means all.
        goods = Goods((*lots, OfferedStack(item.id, offered)), goods.gold)
    check_goods(zone, hero, goods)
    return goods


def _describe_goods(player: Player, goods: Goods) -> str:
    """Name goods as this player's hero knows them, whatever their owner knows."""
    zone, hero = _locate(player)
    names = [partial_stack_name(zone, hero, lot.item, lot.count) for lot in goods.lots]
    if goods.gold:
        names.append(format_money(zone.catalog, goods.gold))
    return ", ".join(names) or "nothing"


def _give(player: Player, rest: str) -> ExchangeGoods | GiveToThing:
    what, _, name = rest.rpartition(" to " if " to " in rest else " ")
    if not what:
        money = format_money(player.host.sim.catalog, 10)
        raise Refusal(f"Give what to whom? As in: give 2 ITEM to NAME, or give {money} to NAME.")
    try:
        receiver = _partner_in_sight(player, chat_of(player).find_player(name))
    except Refusal:
        if fold(name) in player.host.players or not (thing := _thing_in_sight(player, name)):
            raise
        goods, (count, _) = _add_to_goods(player, Goods(), what), split_count(what.strip())
        return GiveToThing(thing, goods.lots[0].item if goods.lots else NOBODY, count or 0)
    return ExchangeGoods(receiver, _add_to_goods(player, Goods(), what), Goods())


def _thing_in_sight(player: Player, name: str) -> Entity:
    """Return the nearest person, monster or fixture in sight that has this name, or NOBODY."""
    zone, hero = _locate(player)
    here = zone.need(hero, Position).cell
    others = (each for each in near(zone, here, MAX_SIGHT) if (kind := kind_of(zone, each)) and kind.section in _TAKERS)
    seen = [each for each in others if sees(zone, hero, each)]
    seen.sort(key=lambda each: squared_distance(here, zone.need(each, Position).cell))
    try:
        return pick_by_name(name, seen, lambda each: look_of(zone, hero, each).name)
    except Refusal:
        return NOBODY


def _partner(player: Player) -> Player | None:
    """Return whom a player has asked to trade, if they are still online."""
    mine = player.host.service(_open_offers).get(player)
    partner = mine.partner() if mine else None
    return partner if partner and player.host.players.get(partner.key) is partner else None


def _current_trade(player: Player) -> tuple[TradeOffer, Player, TradeOffer]:
    """Return the player's offer, the partner and the partner's offer. Refuse if there is no trade."""
    offers, partner = player.host.service(_open_offers), _partner(player)
    if not partner or _partner(partner) is not player:
        raise Refusal("You are not trading. Both of you must say: trade NAME")
    _partner_in_sight(player, partner)
    return offers[player], partner, offers[partner]


def _show_terms(player: Player) -> str:
    """Describe both sides of the trade, and note that the player has seen them."""
    mine, partner, theirs = _current_trade(player)
    mine.shown = theirs.goods
    given, taken = _describe_goods(player, mine.goods), _describe_goods(player, theirs.goods)
    return f"You offer {given}. {partner.name} offers {taken}."


def _trade(player: Player, rest: str) -> str:
    """Ask someone to trade, agree to, call it off, or show the terms."""
    offers = player.host.service(_open_offers)
    if not rest:
        return _show_terms(player)
    old = _partner(player)
    if rest.casefold() == "cancel":
        if old and _partner(old) is player:
            del offers[old]
            notify(old, f"{player.name} calls off the trade.")
        offers.pop(player, None)
        return "You are not trading."
    partner = player_in_this_realm(player, rest)
    _partner_in_sight(player, partner)
    if old is partner and _partner(partner) is not player:
        return f"You have asked {partner.name} already."
    if old is not partner:
        offers[player] = TradeOffer(ref(partner))
        if _partner(partner) is not player:
            notify(partner, f"{player.name} wants to trade. To begin: trade {player.name}")
            return f"You ask {partner.name} to trade."
        offers[partner].accepted = None
        notify(partner, f"{player.name} will trade. Use offer, then accept.")
    return "Use offer, then accept. To stop: trade cancel"


def _offer(player: Player, rest: str) -> str:
    mine, partner, theirs = _current_trade(player)
    mine.goods = Goods() if rest.casefold() == "nothing" else _add_to_goods(player, mine.goods, rest)
    mine.accepted = theirs.accepted = None
    notify(partner, f"{player.name} now offers {_describe_goods(partner, mine.goods)}.")
    return _show_terms(player)


def _accept(player: Player, rest: str) -> VerbResult:
    """Accept the terms. Return the order to exchange the goods, if the partner has accepted them too."""
    if player.paused:
        raise Refusal(PAUSED)
    mine, partner, theirs = _current_trade(player)
    # An offer can change while `accept` is on its way, so a change must be seen in answer to one's own command.
    if mine.shown != theirs.goods:
        return f"{_show_terms(player)} If that suits you, accept again."
    is_new = mine.accepted != theirs.goods
    mine.accepted = theirs.goods
    if theirs.accepted != mine.goods:
        if is_new:
            notify(partner, f"{player.name} accepts. To agree: accept")
        return f"You accept, and wait for {partner.name}."
    deal = ExchangeGoods(_partner_in_sight(player, partner), mine.goods, theirs.goods)
    try:
        check_exchange(*_locate(player), deal)
    except Refusal as refusal:
        mine.accepted = theirs.accepted = None
        problem = f"{refusal} Change the offers, and accept again."
        notify(partner, problem)
        raise Refusal(problem) from None
    offers = player.host.service(_open_offers)
    del offers[player], offers[partner]
    return deal


_company_command = partial(HostCommand, topic="company", offered=on_a_server)

VERBS = (
    HostCommand("give", "[N] ITEM to NAME", "Give an item, or N money, to someone in sight.", _give, topic="company"),
    _company_command("trade", "[NAME | cancel]", "Begin a trade with a hero in sight, or see its terms.", _trade),
    _company_command("offer", "[N] ITEM | N money | nothing", "Add to your side of a trade.", _offer),
    _company_command("accept", "", "Confirm a trade. It happens once you both have.", _accept),
)
