import asyncio

import pytest

from mud.core import rate_limits
from mud.core.errors import MudError
from mud.core.rate_limits import Backoff, KeyedRateLimiter, RateLimiter, address_group
from mud.host.social.names import check_name
from mud.server.accounts.accounts import Accounts, Role
from mud.server.accounts.authenticator import Authenticator, WrongPassword
from mud.server.accounts.moderation import Moderation
from mud.server.settings import Limits, Settings
from mud.store.paths import server_save
from mud.store.store import Store
from tests.support import mud

HOME, AWAY = "192.0.2.1", "192.0.2.2"  # Only ever keys; nothing connects to them.


@pytest.fixture
def run(tmp_path):
    def run(scenario, cheap=True, **settings):
        async def opened():
            store = await Store.open(server_save(tmp_path))
            try:
                accounts = Accounts(store.records, cheap=cheap)
                moderation = Moderation(accounts)
                await scenario(accounts, moderation, Authenticator(accounts, moderation, Settings(**settings)))
            finally:
                await store.close()

        asyncio.run(opened())

    return run


@pytest.mark.parametrize("name", ["José", "bot007", "O'Neil", "李雷", "Дарья", "प्रिया"])
def test_good_names(name):
    assert check_name(name) == name


@pytest.mark.parametrize(
    "name", ["x", "x" * 21, "7up", "a b", "a\x1bb", "Аda", "Ada\u3164", "Ada\ufe0f", "YOU", "[b]x"]
)
def test_bad_names(name):
    with pytest.raises(MudError):
        check_name(name)


def test_a_name_is_taken_in_every_case_and_form_even_in_a_race(run):
    async def scenario(accounts, moderation, authenticator):
        tries = [accounts.create(name, "open sesame") for name in ["José", "JOSE\u0301", "ｊｏｓé"]]
        made = await asyncio.gather(*tries, return_exceptions=True)
        assert ["is taken" in str(result) for result in made] == [False, True, True]
        assert (await authenticator.login("jose\u0301", "open sesame", HOME)).name == "José"

    run(scenario)


def test_a_password_is_kept_as_argon2_hashed_off_the_loop_and_never_logged(run, tmp_path, caplog):
    async def scenario(accounts, moderation, authenticator):
        await authenticator.register("Ada", "open sesame", HOME)
        hashing, turns = asyncio.create_task(accounts._hash("open sesame")), 0
        while not hashing.done():
            turns += 1
            await asyncio.sleep(0)
        assert turns > 3
        assert (await accounts.get("ada")).password_hash.startswith("$argon2id$v=19$m=19456")
        for name, password in [("Ada", "wrong sesame"), ("sesame", "Ada")]:
            with pytest.raises(MudError):
                await authenticator.login(name, password, HOME)

    caplog.set_level("INFO")
    run(scenario, cheap=False)
    assert "wrong password for Ada" in caplog.text
    assert "sesame" not in caplog.text
    assert b"sesame" not in server_save(tmp_path).read_bytes()


def test_guessing_is_slowed_by_address_and_account_but_not_for_the_owner(run, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(round(seconds))

    async def scenario(accounts, moderation, authenticator):
        await authenticator.register("Ada", "open sesame", HOME)
        monkeypatch.setattr(asyncio, "sleep", sleep)
        for address in [AWAY] * 10 + ["192.0.2.3"]:
            with pytest.raises(WrongPassword):
                await authenticator.login("Ada", "a guess", address)
        await authenticator.login("Ada", "open sesame", HOME)
        await authenticator.login("Ada", "open sesame", AWAY)

    monkeypatch.setattr("mud.server.accounts.authenticator.time", type("Clock", (), {"monotonic": lambda: 100.0}))
    run(scenario)
    assert waits == [0, 0, 0, 0, 1, 2, 4, 8, 10, 10, 4, 0, 10]


def test_new_accounts_are_limited_and_a_mistake_does_not_count(run):
    async def scenario(accounts, moderation, authenticator):
        with pytest.raises(MudError, match="8 to 200"):
            await authenticator.register("Ada", "short", HOME)
        await authenticator.register("Ada", "open sesame", HOME)
        with pytest.raises(MudError, match="Too many"):
            await authenticator.register("Bob", "open sesame", HOME)
        await authenticator.register("Bob", "open sesame", AWAY)
        with pytest.raises(MudError, match="Too many"):
            await authenticator.register("Cyd", "open sesame", "192.0.2.3")

    run(scenario, limits=Limits(new_accounts_per_address_per_hour=1, new_accounts_per_hour=2))


def test_the_shell_changes_accounts_beside_a_running_server(run, tmp_path):
    def shell(*words, stdin=""):
        return mud("account", *words, "--data", tmp_path, input=stdin, PYTHONIOENCODING="ascii")

    async def scenario(accounts, moderation, authenticator):
        await authenticator.register("Ada", "open sesame", HOME)
        await moderation.refresh()
        assert moderation.role("Ada") is Role.PLAYER
        assert shell("role", "ada", "admin").stdout == "Ada now has the role admin.\n"
        assert shell("password", "ada", stdin="new sesame\n").returncode == 0
        await authenticator.login("Ada", "new sesame", HOME)
        assert moderation.role("ADA") is Role.ADMIN
        shell("ban", "Ada", "2h", "spam")
        with pytest.raises(MudError, match=r"banned until 2.*: spam"):
            await authenticator.login("Ada", "new sesame", HOME)
        await authenticator.register("José", "open sesame", HOME)
        assert "Jos?" in shell("list").stdout
        missing = shell("password", "Eve")
        assert (missing.returncode, missing.stderr) == (1, 'There is no account named "Eve".\n')

    run(scenario)
    assert (tmp_path / "staff.log").read_text().count("from the shell") == 3


def test_a_reason_that_could_not_be_read_is_refused(run):
    async def scenario(accounts, moderation, authenticator):
        with pytest.raises(MudError, match="could not be read"):
            await moderation.impose("bans", "192.0.2.1", "2h caf\udce9", "the host")
        assert moderation.find("bans", "192.0.2.1") is None

    run(scenario)


def test_a_ban_on_an_address_covers_its_neighbourhood_and_ends(run):
    async def scenario(accounts, moderation, authenticator):
        await moderation.impose("bans", "2001:db8::1", "flooding", "Ada")
        await moderation.impose("bans", AWAY, "0m", "Ada")
        assert moderation.find("bans", address_group("2001:db8::2")).reason == "flooding"
        assert not moderation.find("bans", AWAY)
        await moderation.lift("bans", "2001:db8::/64")
        assert moderation.sanctions["bans"] == {}

    run(scenario)
    assert address_group(f"::ffff:{HOME}") == HOME


def test_rates_refill_and_failures_are_forgotten():
    bucket, backoff = RateLimiter(rate=2, burst=3), Backoff(10)
    assert [bucket.take(now) for now in (5, 5, 5, 5, 5.4, 5.5)] == [True, True, True, False, False, True]
    for _ in range(5):
        backoff.fail("a", 0)
    assert (backoff.wait("a", 0.5), backoff.wait("b", 0.5)) == (1.5, 0)
    backoff.fail("a", 1000)
    assert backoff.wait("a", 1000) == 0


def test_what_is_kept_by_address_is_bounded(monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_KEYS", 2)
    quota = KeyedRateLimiter(1, 3600)
    assert [quota.take(key, 1) for key in "abbca"] == [True, True, False, True, True]
