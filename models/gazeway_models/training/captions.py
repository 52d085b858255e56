"""Stores the vectors of the behaviours' captions. It downloads all 813 MB of SigLIP.

python -m gazeway_models.training.captions
"""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from sentencepiece import SentencePieceProcessor

from gazeway_models.vision import catalog
from gazeway_models.vision.behaviours import BEHAVIOURS
from gazeway_models.vision.behaviours.captions import VECTORS, Caption, key_of
from gazeway_models.vision.convert.from_siglip import TOKENS, embed_texts


def in_use() -> list[Caption]:
    contrasts = (contrast for each in BEHAVIOURS.values() for contrast in each.contrasts)
    return sorted({caption for contrast in contrasts for caption in contrast.yes + contrast.no})


def store() -> None:
    file = catalog.SIGLIP.hub
    assert file
    weights, vocabulary = (
        hf_hub_download(file.repository, name, revision=file.revision, token=False)
        for name in ("model.safetensors", "spiece.model")
    )
    words, captions = SentencePieceProcessor(model_file=vocabulary), in_use()
    texts = (text for caption in captions for text in caption)
    ids = np.array([(words.encode(text) + [words.eos_id()] * TOKENS)[:TOKENS] for text in texts])
    vectors = embed_texts(Path(weights), ids)
    means = vectors.reshape(len(captions), -1, vectors.shape[1]).mean(1).astype(np.float16)
    save_file(dict(zip(map(key_of, captions), means, strict=True)), VECTORS)
    VECTORS.chmod(0o644)


if __name__ == "__main__":
    store()
