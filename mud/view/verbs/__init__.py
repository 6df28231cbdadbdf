"""The line commands that need only the View, in a module for each topic. all.py lists the modules.

To add one:

1. Write a function `(view, rest) -> VerbResult`. character.py is a short example, with an answer, a menu and an act.
2. Add a Verb for it to the VERBS at the foot of its topic's module. `help` lists it from there. Set its `since` to the
   release that it will come out in, or it may take a short form from an older command, as `pulse` would `p` from `put`.
3. Run `python -m tests.host.commands.test_line_manual`, which rewrites the tables in docs/commands.md.

A command that needs more than the View, such as chat or a setting, belongs in `mud.host.commands`.
"""
