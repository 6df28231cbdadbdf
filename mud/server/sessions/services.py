"""The parts of a server that every session uses."""

from dataclasses import dataclass

from mud.host.game_host import GameHost
from mud.host.social.chat import ChatService
from mud.server.accounts.account_data import AccountDataRecords
from mud.server.accounts.accounts import Accounts
from mud.server.accounts.authenticator import Authenticator
from mud.server.accounts.moderation import Moderation
from mud.server.cluster.cluster import Cluster
from mud.server.cluster.peers import Peers
from mud.server.frontend.frames import FrameScheduler
from mud.server.monitoring.status import ServerStatus
from mud.server.post.service import PostService
from mud.server.settings import Settings
from mud.server.solo.switcher import RunSwitcher
from mud.server.talk.service import Talk
from mud.server.tasks import BackgroundTasks


@dataclass(frozen=True)
class SessionServices:
    """The parts of the `Server` that its sessions use, so that they need not know the server itself."""

    settings: Settings
    host: GameHost
    chat: ChatService
    accounts: Accounts
    account_data: AccountDataRecords
    authenticator: Authenticator
    moderation: Moderation
    frames: FrameScheduler
    status: ServerStatus
    tasks: BackgroundTasks
    peers: Peers
    talk: Talk
    cluster: Cluster
    post: PostService
    runs: RunSwitcher
