"""Prints the public Python names of whichever Fraylog is on the path, with their parameters."""

import importlib.util
import inspect
import json
import pkgutil

PACKAGES = ("fraylog_client", "fraylog_eventlog", "fraylog_server.engine", "fraylog_server.kit")


def public_modules():
    for name in PACKAGES:
        if importlib.util.find_spec(name):
            package = importlib.import_module(name)
            yield package
            for each in pkgutil.walk_packages(package.__path__, f"{name}."):
                yield importlib.import_module(each.name)


def parameters(value):
    """Each one's name, kind, and whether it is required."""
    try:
        found = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return []
    return [[each.name, each.kind.name, each.default is each.empty] for each in found]


def names_in(module):
    for name, value in vars(module).items():
        is_imported = callable(value) and getattr(value, "__module__", "") != module.__name__
        if name.startswith("_") or inspect.ismodule(value):
            continue
        yield name, value, is_imported and not hasattr(module, "__path__")
        for member in dir(value) if inspect.isclass(value) else ():
            if not member.startswith("_"):
                yield f"{name}.{member}", getattr(value, member, None), is_imported


if __name__ == "__main__":
    names = {
        f"{module.__name__}:{name}": {"imported": imported, "parameters": parameters(value)}
        for module in public_modules()
        for name, value, imported in names_in(module)
    }
    print(json.dumps(names))
