"""The line commands that need only the View, in a module for each topic. all.py lists the modules.

To add one, write a function `(view, rest) -> VerbResult`, and add a Verb for it to the VERBS at the foot of its topic's
module. `help` lists it from there. character.py is a short example, with an answer, a menu and an act. A command that
needs more than the View, such as chat or a setting, belongs in `mud.host.commands`.
"""
