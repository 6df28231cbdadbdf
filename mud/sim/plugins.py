"""Finds the plugins that a host names, and has each add itself to a Registry."""

from collections.abc import Callable, Sequence
from typing import Any

from mud.core.errors import MudError, suggest
from mud.core.registry import Registry

PLUGIN_GROUP = "gloamdeep.plugins"

Plugin = str | Callable[[Any], object]  # The name of an installed plugin or, in a test, its `register` function.


def enable_plugins(registry: Registry, plugins: Sequence[Plugin]) -> None:
    """Register the installed plugins in order of name, and then the functions in the order given."""
    for name in sorted({plugin for plugin in plugins if isinstance(plugin, str)}):
        _register(registry, name, _installed(name))
    for register in dict.fromkeys(plugin for plugin in plugins if not isinstance(plugin, str)):
        _register(registry, getattr(register, "__module__", None) or repr(register), register)


def _installed(name: str) -> Callable[[Registry], object]:
    from importlib.metadata import entry_points  # Slow to import, and most starts have no plugin.

    installed = entry_points(group=PLUGIN_GROUP)
    if name not in installed.names:
        remedy = suggest(name, installed.names) or " Install its package with pip, beside gloamdeep."
        raise MudError(f'No plugin named "{name}" is installed.{remedy}')
    return lambda registry: installed[name].load()(registry)


def _register(registry: Registry, name: str, register: Callable[[Registry], object]) -> None:
    registry.plugin = name
    try:
        register(registry)
    except MudError as error:
        raise MudError(f'The plugin "{name}" is refused. {error}') from None
    except (Exception, SystemExit) as error:
        raise MudError(f'The plugin "{name}" failed to start ({error!r}). Update it, or leave it out.') from error
    finally:
        registry.plugin = ""
