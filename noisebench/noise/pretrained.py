"""Loading Hugging Face models for the noises that use one."""

from typing import Any

from noisebench.errors import SetupError, require_extra


def load_pretrained(name: str, model_class: str, reader_class: str) -> tuple[Any, Any]:
    """A model and its tokeniser or processor, by the names of their classes in transformers."""
    require_extra("transformers", "hf", f"The model {name}")
    import transformers

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        model = getattr(transformers, model_class).from_pretrained(
            name, use_safetensors=True, use_kernels=False
        )
        return model.eval(), getattr(transformers, reader_class).from_pretrained(name)
    except (OSError, ValueError) as error:
        raise SetupError(f"Cannot load the model {name}: {str(error).splitlines()[0]}") from error
