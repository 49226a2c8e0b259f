"""A mypy plugin: the arguments of `Frozen.but` must be fields of that Struct, with their types."""

from collections.abc import Callable

from mypy.expandtype import expand_type_by_instance
from mypy.nodes import ARG_NAMED_OPT, ARG_STAR2, CallExpr
from mypy.plugin import MethodSigContext, Plugin
from mypy.types import CallableType, FunctionLike, Instance, get_proper_type

FROZEN = "fraylog_server.engine.values.Frozen"


def _signature(context: MethodSigContext) -> FunctionLike:
    """That of the Struct's constructor, with each argument optional and named."""
    owner, call = get_proper_type(context.type), context.context
    unpacks = isinstance(call, CallExpr) and ARG_STAR2 in call.arg_kinds
    if unpacks or not isinstance(owner, Instance) or not owner.type.has_base(FROZEN):
        return context.default_signature
    constructor = owner.type.get_method("__init__")
    if not constructor or not isinstance(constructor.type, CallableType):
        return context.default_signature
    types = [expand_type_by_instance(each, owner) for each in constructor.type.arg_types[1:]]
    return context.default_signature.copy_modified(
        arg_types=types,
        arg_kinds=[ARG_NAMED_OPT] * len(types),
        arg_names=constructor.type.arg_names[1:],
    )


class CheckBut(Plugin):
    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], FunctionLike] | None:
        return _signature if fullname.endswith(".but") else None


def plugin(version: str) -> type[Plugin]:
    return CheckBut
