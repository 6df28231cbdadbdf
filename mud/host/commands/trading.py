"""Giving and trading. A trade is only talk until both sides have confirmed the same terms."""

from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary, ref

from mud.core.errors import Refusal
from mud.host.player import PAUSED, Host, HostCommand, Player
from mud.host.social.chat import chat_of, notify, on_a_server
from mud.rules.items.identification import partial_stack_name
from mud.rules.multiplayer.trading import ExchangeGoods, Goods, OfferedStack, check_exchange, check_goods
from mud.rules.perception.sight import sees
from mud.view.knowledge.items import inventory_of
from mud.view.verb import VerbResult
from mud.view.verbs.items import find_carried, split_count
from mud.view.view import View


@dataclass
class TradeOffer:
    partner: "ref[Player]"  # Not the name, so that a trade ends with either login.
    goods: Goods = field(default_factory=Goods)
    accepted: Goods | None = None  # The partner's goods, as they stood when this side confirmed.
    shown: Goods | None = None  # The partner's goods, as this side last asked to see them or confirmed them.


def _offers(host: Host) -> WeakKeyDictionary[Player, TradeOffer]:
    return WeakKeyDictionary()


def _own_view(player: Player) -> View:
    if not (here := player.host.sim.find_hero(player.key)):
        raise Refusal("You are between places.")
    return View(*here)


def _beside(player: Player, other: Player) -> View:
    """The other's view, if they can deal with one another."""
    view, theirs = _own_view(player), player.host.sim.find_hero(other.key)
    if other is player or not theirs or theirs[0] is not view.zone or not sees(view.zone, view.hero, theirs[1]):
        raise Refusal(f"You can't see {other.name} from here." if other is not player else "That is you.")
    if chat_of(player).ignores(other, player):
        raise Refusal(f"{other.name} wants nothing from you.")
    return View(*theirs)


def _with(view: View, goods: Goods, words: str) -> Goods:
    count, words = split_count(words.strip())
    if not words or (words.casefold() == "gold" and count is None):
        raise Refusal("Name an item, or an amount of gold.")
    if words.casefold() == "gold":
        goods = Goods(goods.lots, count or inventory_of(view).gold)
        if goods.gold > inventory_of(view).gold:
            raise Refusal(f"You have only {inventory_of(view).gold} gold.")
    else:
        item = find_carried(view, words, lambda item: not item.worn)
        if item.worn:
            raise Refusal(f"Your {item.look.name} is in use. Put it away first.")
        lots = [lot for lot in goods.lots if lot.item != item.id]
        check_goods(view.zone, view.hero, Goods(tuple(lots)))
        goods = Goods(
            (*lots, OfferedStack(item.id, 1 if count is None else min(item.count, count or item.count))), goods.gold
        )
    check_goods(view.zone, view.hero, goods)
    return goods


def _spell(view: View, goods: Goods) -> str:
    """As this hero knows the things, whatever their owner knows."""
    names = [partial_stack_name(view.zone, view.hero, lot.item, lot.count) for lot in goods.lots]
    return ", ".join(names + [f"{goods.gold} gold"] * bool(goods.gold)) or "nothing"


def _give(player: Player, rest: str) -> ExchangeGoods:
    what, _, name = rest.rpartition(" to " if " to " in rest else " ")
    if not what:
        raise Refusal("Give what to whom? As in: give 2 darts to NAME, or give 10 gold to NAME.")
    theirs = _beside(player, chat_of(player).find_player(name))
    return ExchangeGoods(theirs.hero, _with(_own_view(player), Goods(), what), Goods())


def _partner(player: Player) -> Player | None:
    """Whom it has asked to trade, if they are still here."""
    mine = player.host.service(_offers).get(player)
    partner = mine.partner() if mine else None
    return partner if partner and player.host.players.get(partner.key) is partner else None


def _deal(player: Player) -> tuple[TradeOffer, Player, TradeOffer]:
    offers, partner = player.host.service(_offers), _partner(player)
    if not partner or _partner(partner) is not player:
        raise Refusal("You are not trading. Both of you must say: trade NAME")
    _beside(player, partner)
    return offers[player], partner, offers[partner]


def _terms(player: Player) -> str:
    mine, partner, theirs = _deal(player)
    view, mine.shown = _own_view(player), theirs.goods
    return f"You offer {_spell(view, mine.goods)}. {partner.name} offers {_spell(view, theirs.goods)}."


def _trade(player: Player, rest: str) -> str:
    offers = player.host.service(_offers)
    if not rest:
        return _terms(player)
    old = _partner(player)
    if rest.casefold() == "cancel":
        if old and _partner(old) is player:
            del offers[old]
            notify(old, f"{player.name} calls off the trade.")
        offers.pop(player, None)
        return "You are not trading."
    partner = chat_of(player).find_player(rest)
    _beside(player, partner)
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
    mine, partner, theirs = _deal(player)
    mine.goods = Goods() if rest.casefold() == "nothing" else _with(_own_view(player), mine.goods, rest)
    mine.accepted = theirs.accepted = None
    notify(partner, f"{player.name} now offers {_spell(_own_view(partner), mine.goods)}.")
    return _terms(player)


def _accept(player: Player, rest: str) -> VerbResult:
    if player.paused:
        raise Refusal(PAUSED)
    mine, partner, theirs = _deal(player)
    # An offer can change while `accept` is on its way, so a change must be seen in answer to one's own command.
    if mine.shown != theirs.goods:
        return f"{_terms(player)} If that suits you, accept again."
    news, mine.accepted = mine.accepted != theirs.goods, theirs.goods
    if theirs.accepted != mine.goods:
        if news:
            notify(partner, f"{player.name} accepts. To agree: accept")
        return f"You accept, and wait for {partner.name}."
    view, deal = _own_view(player), ExchangeGoods(_beside(player, partner).hero, mine.goods, theirs.goods)
    try:
        check_exchange(view.zone, view.hero, deal)
    except Refusal as refusal:
        mine.accepted = theirs.accepted = None
        notify(partner, hitch := f"{refusal} Change the offers, and accept again.")
        raise Refusal(hitch) from None
    offers = player.host.service(_offers)
    del offers[player], offers[partner]
    return deal


_matter = partial(HostCommand, topic="company", offered=on_a_server)

VERBS = (
    HostCommand("give", "[N] ITEM to NAME", "Give an item, or N gold, to a hero in sight.", _give, topic="company"),
    _matter("trade", "[NAME | cancel]", "Begin a trade with a hero in sight, or see its terms.", _trade),
    _matter("offer", "[N] ITEM | N gold | nothing", "Add to your side of a trade.", _offer),
    _matter("accept", "", "Confirm a trade. It happens once you both have.", _accept),
)
