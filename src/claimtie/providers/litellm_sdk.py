"""Every other provider, through litellm."""

import os
from types import ModuleType

import openai

from claimtie.providers.chat import chat_arguments, chat_reply
from claimtie.providers.wire import REPLAY_URL, Endpoint, fault
from claimtie.schema.model import ModelError, Reply, Request

# Without these, importing litellm fetches files, and loads a .env that an audited folder may hold.
OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
}


def complete(endpoint: Endpoint, request: Request) -> Reply:
    litellm = _litellm()
    if not (endpoint.api_key or endpoint.base_url):
        missing = litellm.validate_environment(endpoint.spec)["missing_keys"]
        if keys := [name for name in missing if name.endswith("_KEY")]:
            raise ModelError(f"{endpoint.spec} needs a key: set {' or '.join(keys)}")
    # A replay takes the plain chat route, since some providers' own routes look for credentials first.
    model = f"hosted_vllm/{endpoint.name}" if endpoint.base_url == REPLAY_URL else endpoint.spec
    try:
        response = litellm.completion(
            model=model,
            api_base=endpoint.base_url,
            api_key=endpoint.api_key,
            timeout=endpoint.timeout,
            max_retries=0,
            drop_params=True,
            **chat_arguments(endpoint, request),
        )
    except openai.APIError as error:
        raise fault(endpoint, error) from error
    return chat_reply(endpoint, response.model_dump(warnings=False))


def _litellm() -> ModuleType:
    os.environ.update(OFFLINE)
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    module: ModuleType = litellm
    return module
