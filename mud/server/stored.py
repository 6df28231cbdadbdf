"""Every section of records that a server stores. A feature that adds one lists it here.

Backups are verified by this list, an account is renamed or deleted by it, and docs/staff.md is checked against it.
"""

from pydantic import TypeAdapter

from mud.host.plugins.account_data import ACCOUNT_DATA_SECTION, parse_account_data
from mud.server.accounts.accounts import parse_account, parse_role
from mud.server.accounts.history import HISTORY, MAX_ENTRIES, NOTES, HistoryEntry
from mud.server.accounts.moderation import Sanction
from mud.server.accounts.name_changes import NAME_CHANGES, parse_name_change
from mud.server.accounts.profile import ProfileRecord
from mud.server.accounts.saved_hero import rewrite_parcel, rewrite_set_aside
from mud.server.accounts.stored_section import StoredSection, rename_signature, renaming
from mud.server.accounts.tokens import TOKENS, parse_tokens
from mud.server.cluster.hero_store import parse_trail
from mud.server.cluster.placement import HOMES
from mud.server.cluster.realm_list import REALM_STATES, parse_state
from mud.server.cluster.trails import OUTBOX, PARCELS, TRAILS, Parcel
from mud.server.post.sections import POST_SECTIONS
from mud.server.solo.sections import SOLO_SECTIONS
from mud.server.talk.service import TALK_SECTIONS
from mud.store.reconcile.records import NOTICES, SET_ASIDE, parse_notices
from mud.store.verify import RecordParsers

SECTIONS = (
    StoredSection("accounts", parse_account, "The name, and a hash of the password.", rewrite=renaming("name")),
    StoredSection("addresses", TypeAdapter(list[str]).validate_python, "The last four addresses logged in from."),
    StoredSection(
        TOKENS,
        parse_tokens,
        "A hash and a date for each of up to eight browsers that are logged in.",
        "Until a logout or a ban. One that is over 30 days old goes at the next login.",
    ),
    StoredSection("roles", parse_role, "The role, if it is not player."),
    StoredSection(
        "bans",
        Sanction.model_validate,
        "A ban: by whom, why and until when.",
        "Until it is lifted or runs out.",
        rewrite=rename_signature,
    ),
    StoredSection(
        "mutes",
        Sanction.model_validate,
        "A mute, likewise.",
        "Until it is lifted or runs out.",
        rewrite=rename_signature,
    ),
    StoredSection(
        HISTORY,
        HistoryEntry.model_validate,
        "Each ban, mute, kick, new role, password reset, rename and closed report: by whom, when and why.",
        f"Until there are {MAX_ENTRIES} later ones.",
        keyed_by="account/...",
        rewrite=rename_signature,
    ),
    StoredSection(
        NOTES,
        HistoryEntry.model_validate,
        "What admins have noted, by whom and when.",
        "Until an admin removes it.",
        keyed_by="account/...",
        rewrite=rename_signature,
    ),
    *POST_SECTIONS,
    StoredSection("profiles", ProfileRecord.model_validate, "The class, display, encoding, keys, aliases and prompt."),
    StoredSection(ACCOUNT_DATA_SECTION, parse_account_data, "What the host's plugins keep with the account."),
    *TALK_SECTIONS,
    StoredSection(HOMES, int, "Which realm holds the hero."),
    StoredSection(TRAILS, parse_trail, "How often the hero has moved, and where to.", save="each realm"),
    StoredSection(
        PARCELS,
        Parcel.model_validate,
        "The hero as it last left that realm.",
        save="each realm",
        rewrite=rewrite_parcel,
    ),
    StoredSection(OUTBOX, bool, "That the hero is on its way.", "Until it arrives.", save="each realm"),
    StoredSection(
        SET_ASIDE,
        dict,
        "What the hero had that changed packs no longer allow.",
        "Until the packs allow it again.",
        keyed_by="other",
        save="each realm",
        rewrite=rewrite_set_aside,
    ),
    StoredSection(
        NAME_CHANGES,
        parse_name_change,
        "The old name and the new, during a rename or a deletion.",
        "Until every realm has done its part.",
        keyed_by="other",
    ),
    StoredSection(REALM_STATES, parse_state, keyed_by="other"),
    StoredSection(
        NOTICES, parse_notices, "What changed packs did to the hero.", "Until the next login.", save="each realm"
    ),
    *SOLO_SECTIONS,
)

RECORD_PARSERS: RecordParsers = {section.name: section.parse for section in SECTIONS}
