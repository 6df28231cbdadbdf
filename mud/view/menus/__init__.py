"""Menus as data. Each is written once, and line mode and the full screen both show it. menu.py has the types.

To add one, write a function from a View to a Menu, and return `ShowMenu(that_function)` from a verb or put it in
another menu's Choice. `skills_menu` in character.py is a short example, and verbs/character.py opens it.
To give it a key in the full screen too, see screen/actions.py.
"""
