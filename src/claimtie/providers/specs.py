"""From a SPEC to a model."""

import os
from collections.abc import Collection
from importlib import import_module
from urllib.parse import urlsplit

from claimtie.providers.catalogue import traits_of
from claimtie.providers.clients import locate
from claimtie.providers.families import UNKNOWN, family_of
from claimtie.providers.managed import Managed
from claimtie.providers.manual import Manual
from claimtie.providers.scripted import LIVING, ScriptedModel
from claimtie.providers.sessions import Session
from claimtie.providers.wire import REPLAY_URL, SERVICES, Endpoint
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import (
    CHARS_PER_TOKEN,
    Model,
    ModelError,
    ModelsConfig,
    ModelSettings,
    ReplayError,
    Reply,
    Request,
    Traits,
)
from claimtie.store.folders import state_dir

CLIENTS = ("codex", "claude")


def open_model(spec: str | None, session: Session, role: str, avoid: Collection[str | None] = ()) -> Model:
    """The model that `spec` names, to play `role`. Nothing is sent until it is asked.

    `auto` picks an available model whose family differs from those of the models named in `avoid`. In
    a replay, None and `auto` stand for whoever played the role. Raises ModelError if `auto` finds none.
    """
    if session.played:
        recorded = session.specs(role)
        spec = recorded[0] if recorded and spec in (None, "auto") else spec
        if spec is None or spec not in session.played.traits:
            held = f"only by {', '.join(recorded)}" if recorded else "none at all"
            raise ReplayError(
                f"{session.options.replay} holds no {role} calls by {spec or 'any model'}: {held}"
            )
    elif spec == "auto":
        spec = _pick(session, role, avoid)
    if spec is None:
        raise ClaimtieError(f"name a model as the {role}: auto, manual, codex, claude or PROVIDER/MODEL")
    check_spec(spec)
    settings = _settings(spec, session.config)
    traits = session.played.traits[spec] if session.played else _traits(spec, settings)
    session.cast(role, spec, traits)
    provider = spec.partition("/")[0]
    over_http = provider not in ("manual", "scripted", *CLIENTS)
    return Managed(_backend(spec, traits, settings, session), session, settings, over_http)


def check_spec(spec: str) -> None:
    provider, slash, name = spec.partition("/")
    if not (provider and name if slash else spec in ("auto", "manual", *CLIENTS)) or name.startswith("-"):
        raise ClaimtieError(
            f"{spec!r} names no model: use none, auto, manual, codex, claude or PROVIDER/MODEL, "
            "such as openai/gpt-5.5"
        )


def why_unavailable(spec: str, config: ModelsConfig) -> str | None:
    """What plainly stands in the way of using `spec`, found without calling it."""
    provider = spec.partition("/")[0]
    if provider in CLIENTS:
        return None if locate(provider) else f"`{provider}` is not on PATH"
    variable = _key_variable(spec, _settings(spec, config))
    return f"{variable} is not set" if variable and not os.environ.get(variable) else None


def _pick(session: Session, role: str, avoid: Collection[str | None]) -> str:
    taken = {family_of(model) for model in avoid} | {UNKNOWN}
    obstacles = []
    for spec in session.config.auto:
        family = family_of(spec)
        obstacle = f"its family is {family}" if family in taken else why_unavailable(spec, session.config)
        if obstacle is None:
            session.notice(f"auto picked {spec} as the {role}")
            return spec
        obstacles.append(f"{spec}: {obstacle}")
    raise ModelError(f"auto found no {role} of another family ({'; '.join(obstacles)})")


def _settings(spec: str, config: ModelsConfig) -> ModelSettings:
    settings = config.settings.get(spec, ModelSettings())
    provider = spec.partition("/")[0]
    if provider in SERVICES and not settings.base_url:
        return settings.model_copy(
            update={"base_url": os.environ.get(f"{provider.upper()}_BASE_URL") or None}
        )
    return settings


def _own_service(spec: str, settings: ModelSettings) -> bool:
    host = SERVICES.get(spec.partition("/")[0])
    return host is not None and (not settings.base_url or urlsplit(settings.base_url).hostname == host)


def _key_variable(spec: str, settings: ModelSettings) -> str | None:
    """The variable that must be set. A compatible endpoint may need none, and litellm knows its own."""
    return settings.api_key_env or (
        f"{spec.partition('/')[0].upper()}_API_KEY" if _own_service(spec, settings) else None
    )


def _key(spec: str, settings: ModelSettings, config: ModelsConfig) -> str | None:
    """A service's usual key goes to an endpoint of one model's own only if its settings say so."""
    provider = spec.partition("/")[0]
    variable = _key_variable(spec, settings)
    if not variable and provider in SERVICES and not config.settings.get(spec, ModelSettings()).base_url:
        variable = f"{provider.upper()}_API_KEY"
    return os.environ.get(variable) if variable else None


def _traits(spec: str, settings: ModelSettings) -> Traits:
    provider = spec.partition("/")[0]
    if provider == "manual":
        size = {"max_chars": settings.context_tokens * CHARS_PER_TOKEN} if settings.context_tokens else {}
        return Traits(tools="none", by_hand=True).model_copy(update=size)
    if provider in CLIENTS:
        return Traits(tools="own", reasons=True)
    return LIVING[spec].traits if spec in LIVING else traits_of(spec, settings, _own_service(spec, settings))


def _backend(spec: str, traits: Traits, settings: ModelSettings, session: Session) -> Model:
    provider, _, name = spec.partition("/")
    if provider == "manual":
        return Manual(spec, traits, session.options.manual_dir or state_dir() / "manual")
    if provider == "scripted":
        stand_in = LIVING.get(spec) or ScriptedModel([], traits=traits)
        stand_in.spec = spec
        return stand_in
    endpoint = Endpoint(
        spec=spec,
        traits=traits,
        name=name,
        effort=session.effort,
        timeout=session.config.timeout,
        base_url=REPLAY_URL if session.played else settings.base_url,
        api_key="replay" if session.played else _key(spec, settings, session.config),
        key_variable=_key_variable(spec, settings),
    )
    module = (
        f"{provider}_cli" if provider in CLIENTS else f"{provider if provider in SERVICES else 'litellm'}_sdk"
    )
    return _Adapter(endpoint, module)


class _Adapter:
    """Imports its SDK at the first call that neither the journal nor a stored reply answers."""

    def __init__(self, endpoint: Endpoint, module: str) -> None:
        self.spec, self.traits = endpoint.spec, endpoint.traits
        self._endpoint, self._module = endpoint, module

    def complete(self, request: Request) -> Reply:
        if self._endpoint.key_variable and not self._endpoint.api_key:
            raise ModelError(f"{self.spec} needs a key: set {self._endpoint.key_variable}")
        adapter = import_module(f"claimtie.providers.{self._module}")
        try:
            reply: Reply = adapter.complete(self._endpoint, request)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            # The SDKs hand on whatever a server sends with status 200, be it a proxy's login page.
            raise ModelError(
                f"{self.spec} sent something that is not a model's reply ({error!r:.200})"
            ) from error
        return reply
