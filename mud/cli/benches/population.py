"""`mud bench population`: a start and a login on a server with ten times the usual number of players' records.

The large save has 20,000 accounts, each with a hero, 200,000 letters and 20,000 finished runs. The baseline has a tenth
of each. Both have a full notice board and news. The heroes are copies of one new hero, and the runs have no files.

A real `mud serve` is started on each in turn. A start lasts until it says that it is listening. A login is by telnet,
from sending `connect` until the town is described, and leaves out the cost of a real password hash. The first logins
come straight after the start, while the server makes and verifies a backup. The later ones come when that is over,
and `backup` is how long after the launch that was. Each figure is a median, except the slowest of the first logins.
"""

import asyncio
import shutil
import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from mud.cli.benches.rigs.processes import running_mud
from mud.cli.benches.rigs.terminal import ScriptedTerminal
from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.server.post.letters import LETTERS, Letter
from mud.server.post.notices import BOARD, MAX_NOTICES, NEWS, PinnedNotice
from mud.server.solo import ledger
from mud.sim.delves import OpenDelve
from mud.sim.directives import Begin, Join, Leave
from mud.sim.features import load_world
from mud.sim.moving.renaming import renamed_rows
from mud.sim.scopes import hero_scope
from mud.sim.simulation import Simulation
from mud.store import rows
from mud.store.backups import ROUTINE, backups_of
from mud.store.paths import server_save
from mud.store.records import as_json
from mud.store.store import Store

ROUNDS, LOGINS = 3, 10
LETTERS_EACH = 10
BACKUP_SECONDS = 600
_TEXT = "I have left your lamp with the landlord, and owe you for the oil. " * 3


def run(accounts: int = 20_000) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_run(Path(folder), accounts))


async def _run(folder: Path, accounts: int) -> dict[str, object]:
    sizes = {"large": accounts, "baseline": accounts // 10}
    for name, size in sizes.items():
        async with running_mud(*_serve(folder / name)) as (_, port):
            await (await ScriptedTerminal.join(port, "model", full_screen=False)).ask("quit", b"Saved")
        _populate(server_save(folder / name), size)
    seconds: dict[str, dict[str, list[float]]] = {name: {} for name in sizes}
    for _ in range(ROUNDS):
        for name, size in sizes.items():
            async for label, taken in _time_a_start(folder / name, size):
                seconds[name].setdefault(label, []).append(taken)
    figures = {
        name: {f"{label}_ms": round(median(each) * 1000, 1) for label, each in by_label.items()}
        | {"slowest_first_login_ms": round(max(by_label["first_login"]) * 1000, 1)}
        for name, by_label in seconds.items()
    }
    ratios = {
        label.removesuffix("_ms"): round(ms / figures["baseline"][label], 2) for label, ms in figures["large"].items()
    }
    counts = {name: {"accounts": size, "letters": size * LETTERS_EACH, "runs": size} for name, size in sizes.items()}
    return {**{name: counts[name] | figures[name] for name in sizes}, "large_over_baseline": ratios}


def _serve(data: Path) -> tuple[object, ...]:
    return "serve", "--port", 0, "--seed", 1, "--load-test", "--data", data


async def _time_a_start(data: Path, accounts: int) -> AsyncIterator[tuple[str, float]]:
    shutil.rmtree(data / "backups", ignore_errors=True)  # So that one is due.
    names = [f"hero{number * accounts // (2 * LOGINS)}" for number in range(2 * LOGINS)]
    began = time.perf_counter()
    async with running_mud(*_serve(data)) as (_, port):
        yield "start", time.perf_counter() - began
        for name in names[:LOGINS]:
            yield "first_login", await _time_a_login(port, name)
        async with asyncio.timeout(BACKUP_SECONDS):
            while not backups_of(server_save(data), ROUTINE):
                await asyncio.sleep(0.1)
        yield "backup", time.perf_counter() - began
        for name in names[LOGINS:]:
            yield "later_login", await _time_a_login(port, name)


async def _time_a_login(port: int, name: str) -> float:
    terminal = await ScriptedTerminal.open(port, full_screen=False)
    await terminal.expect(b"You will play in lines")
    began = time.perf_counter()
    await terminal.ask(f"connect {name} bench-password", b"Exits:")
    seconds = time.perf_counter() - began
    await terminal.expect(f"You have {LETTERS_EACH} unread letters".encode())
    await terminal.ask("quit", b"Saved")
    terminal.transport.close()
    return seconds


def _populate(save: Path, accounts: int) -> None:
    """Copy the account "model" and its hero, and give each copy letters and a finished run."""
    with closing(sqlite3.connect(save)) as db, db:
        hero = rows.read_scope(db, hero_scope("model"))
        model = db.execute("SELECT section, value FROM records WHERE key = 'model'").fetchall()
        for number in range(accounts):
            name = f"hero{number}"
            rows.replace_scope(db, hero_scope(name), renamed_rows(hero, hero_scope(name), "model", name))
            copies = [(section, name, value.replace('"model"', f'"{name}"')) for section, value in model]
            made = [(section, key, as_json(value)) for section, key, value in _records_of(number, accounts)]
            db.executemany("INSERT INTO records VALUES (?, ?, ?)", [*copies, *made])
        rows.rebuild_progress(db)


def _records_of(number: int, accounts: int) -> Iterator[tuple[str, str, object]]:
    name, now = f"hero{number}", time.time()
    for count in range(1, LETTERS_EACH + 1):
        letter = Letter(sender=f"hero{(number + count) % accounts}", text=_TEXT, when=now)
        yield LETTERS, f"{name}/{count:017}", letter.model_dump()
    for section in (BOARD, NEWS) if number < MAX_NOTICES else ():
        yield (
            section,
            f"{number:017}",
            PinnedNotice(author=name * (section == BOARD), text=_TEXT, when=now).model_dump(),
        )
    finished = ledger.FinishedRun(
        id=f"{number:016x}",
        name=name,
        class_id="warden",
        class_name="warden",
        seed=str(number),
        mode="daily",
        day=f"2020-01-{number % 28 + 1:02}",
        ended=number,
        outcome="died",
        ranked=True,
        score=number % 5000,
    )
    standing = ledger.Standing(name=name).after(finished)
    yield from ((section, key, value) for _, section, key, value in ledger.entry_changes(finished))
    yield ledger.STANDINGS, name, standing.model_dump()
    yield from ((ledger.STREAKS, key, name) for key in standing.streak_keys())


async def fill_with_offline_heroes(save: Path, heroes: int) -> None:
    """Make a save with the accounts and heroes `hero0`, `hero1` and so on. Every tenth has left a delve asleep."""
    store = await Store.open(save, is_server=True)
    host = GameHost(Simulation(*load_world(), isolates_faults=True))
    loop = GameLoop(host, store)
    try:
        host.order("", Begin("1", live=True, shared=True))
        await loop.step()
        for number in range(heroes):
            key = f"hero{number}"
            await store.records.put("accounts", key, {"name": key, "password": "x" * 100})
            delve = [OpenDelve(key, chosen=False)] if number % 10 == 0 else []
            for command in (Join(key, ""), *delve, Leave()):
                host.order(key, command)
                await loop.step()
                await loop.step()  # A traveller arrives in the next.
    finally:
        await store.close()
