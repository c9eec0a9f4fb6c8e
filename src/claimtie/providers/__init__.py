"""Models behind one interface. A role needs no more than this:

    with providers.session(ModelOptions(record=..., replay=..., max_cost=...)) as session:
        model = providers.open_model(spec, session, "refiner")
        outcome = agents.loop.ask(model, "refiner", prompts.render("refiner", ...), Edits)

A replay needs no key, network or spec: pass None. In tests, `scripted.ScriptedModel` stands in.
"""

from claimtie.providers.sessions import Session, session
from claimtie.providers.specs import check_spec, open_model, why_unavailable

__all__ = ["Session", "check_spec", "open_model", "session", "why_unavailable"]
