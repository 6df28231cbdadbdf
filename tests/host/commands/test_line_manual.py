"""The manual lists the commands as they are defined."""

from pathlib import Path

from mud.host.commands.help import topics
from mud.host.commands.standard import STANDARD_VERBS

MANUAL = Path(__file__).parents[3] / "docs" / "commands.md"


def tables():
    text = ""
    for topic, verbs in topics(STANDARD_VERBS).items():
        text += f"\n### {topic.capitalize()}\n\n| Command | Short | Does |\n|---|---|---|\n"
        for verb in verbs:
            usage = f"{verb.name} {verb.usage}".strip().replace("|", "\\|")
            text += f"| `{usage}` | {' '.join(f'`{alias}`' for alias in verb.aliases)} | {verb.help} |\n"
    return text


def test_the_manual_lists_every_command():
    manual = MANUAL.read_text(encoding="utf-8")
    assert manual[manual.index("\n### ") :] == tables(), "run: python -m tests.host.commands.test_line_manual"


if __name__ == "__main__":
    MANUAL.write_text(MANUAL.read_text(encoding="utf-8").partition("\n### ")[0] + tables(), encoding="utf-8")
