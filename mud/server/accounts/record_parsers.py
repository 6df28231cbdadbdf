"""The parser for each section of an account's records, by which a backup is verified."""

from mud.host.plugins.account_data import ACCOUNT_DATA_SECTION, parse_account_data
from mud.host.social.chat import CHAT_SECTION, ChatPreferences
from mud.server.accounts.accounts import parse_account, parse_role
from mud.server.accounts.moderation import Sanction
from mud.server.accounts.profile import ProfileRecord
from mud.store.reconcile.records import NOTICES, parse_notices
from mud.store.verify import RecordParsers

RECORD_PARSERS: RecordParsers = {
    "accounts": parse_account,
    "roles": parse_role,
    "bans": Sanction.model_validate,
    "mutes": Sanction.model_validate,
    "profiles": ProfileRecord.model_validate,
    CHAT_SECTION: ChatPreferences.model_validate,
    ACCOUNT_DATA_SECTION: parse_account_data,
    NOTICES: parse_notices,
}
